/* A block adds its price as it begins. One that calls nothing, and whose successors have no other
 * way in, leaves that to them, which saves about half of the additions. */
#include "objective/counting.h"

#include "ir/edit.h"
#include "objective/risc.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    LLVMValueRef address;
    LLVMTypeRef type;
    bool is_atomic;
} Counter;

static void add(LLVMBuilderRef builder, Counter counter, LLVMValueRef amount) {
    if (counter.is_atomic)
        LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, counter.address, amount,
                           LLVMAtomicOrderingMonotonic, false);
    else
        LLVMBuildStore(builder,
                       LLVMBuildAdd(builder,
                                    LLVMBuildLoad2(builder, counter.type, counter.address, ""),
                                    amount, ""),
                       counter.address);
}

static LLVMValueRef number(Counter counter, uint64_t value) {
    return LLVMConstInt(counter.type, value, false);
}

/* What a block owes: to add itself, and on each edge into it. */
typedef struct {
    uint64_t own;
    bool passes_on;
} Debt;

static bool may_pass_on(const Flow *flow, unsigned place) {
    FOR_EACH_LINK (next, flow->successors, place)
        if (links_count(flow->predecessors, next) > 1)
            return false;
    FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place))
        if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction))
            return false;
    return block_is_redirectable(flow_block(flow, place));
}

/* The moves on an edge go to whichever end has no other edge; else they are left in `moves`. */
static Debt *find_debts(const Flow *flow, unsigned *moves) {
    Debt *debts = g_new0(Debt, flow->blocks->len);
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        Debt *debt = &debts[place];
        debt->own += risc_block(flow_block(flow, place));
        debt->passes_on = may_pass_on(flow, place);
        FOR_EACH_LINK (next, flow->successors, place) {
            unsigned price = risc_edge(flow, place, next);
            if (links_count(flow->predecessors, next) == 1)
                debts[next].own = price + (debt->passes_on ? debt->own : 0);
            else if (links_count(flow->successors, place) == 1)
                debt->own += price;
            else
                moves[next_at] = price;
        }
    }
    return debts;
}

static unsigned moves_on(const Flow *flow, const unsigned *moves, unsigned from, unsigned to) {
    FOR_EACH_LINK (next, flow->successors, from)
        if (next == to)
            return moves[next_at];
    return 0;
}

static LLVMValueRef amount_for(const Flow *flow, Counter counter, const unsigned *moves,
                               unsigned place, uint64_t own) {
    bool varies = false;
    FOR_EACH_LINK (from, flow->predecessors, place)
        varies |= moves_on(flow, moves, from, place) > 0;
    if (!varies)
        return own ? number(counter, own) : NULL;
    LLVMValueRef phi = phi_new(flow_block(flow, place), counter.type);
    FOR_EACH_LINK (from, flow->predecessors, place)
        phi_add(phi, number(counter, own + moves_on(flow, moves, from, place)),
                flow_block(flow, from));
    return phi;
}

/* A back end drops an unused call that seems to write nothing. */
static void count_calls(LLVMBasicBlockRef block, Counter counter) {
    FOR_EACH_INSTRUCTION (call, block) {
        if ((LLVMIsACallInst(call) || LLVMIsAInvokeInst(call)) && !LLVMIsAIntrinsicInst(call))
            LLVMRemoveCallSiteEnumAttribute(call, FUNCTION_INDEX, attribute_kind("memory"));
        if (!risc_bulk(call))
            continue;
        g_auto(LLVMBuilderRef) builder = builder_before(call);
        LLVMValueRef bytes =
            LLVMBuildIntCast2(builder, LLVMGetOperand(call, RISC_LENGTH), counter.type, false, "");
        LLVMValueRef words =
            LLVMBuildUDiv(builder, LLVMBuildAdd(builder, bytes, number(counter, RISC_WORD - 1), ""),
                          number(counter, RISC_WORD), "");
        add(builder, counter, LLVMBuildMul(builder, words, number(counter, risc_bulk(call)), ""));
    }
}

static void count_function(LLVMValueRef function, Counter counter) {
    g_autoptr(Flow) flow = flow_prune(function);
    g_autofree unsigned *moves = g_new0(unsigned, flow->successors.starts[flow->blocks->len] + 1);
    g_autofree Debt *debts = find_debts(flow, moves);
    for (unsigned place = 0; place < flow->blocks->len; place++) {
        LLVMValueRef amount =
            amount_for(flow, counter, moves, place, debts[place].passes_on ? 0 : debts[place].own);
        count_calls(flow_block(flow, place), counter);
        if (amount) {
            g_auto(LLVMBuilderRef) builder = builder_before(block_body(flow_block(flow, place)));
            add(builder, counter, amount);
        }
    }
}

static LLVMValueRef call_library(LLVMBuilderRef builder, LLVMModuleRef module, const char *name,
                                 LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
    enum { MOST_ARGUMENTS = 6 };
    LLVMTypeRef types[MOST_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, g_str_equal(name, "open"));
    /* The unit's own function of that name, if it is private, gives way. */
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    function = function ? function : LLVMGetNamedGlobal(module, name);
    if (function && global_is_local(function)) {
        g_autofree char *other = g_strconcat(name, ".own", NULL);
        LLVMSetValueName2(g_steal_pointer(&function), other, strlen(other));
    }
    return LLVMBuildCall2(builder, type, function ? function : LLVMAddFunction(module, name, type),
                          arguments, count, "");
}

/* Without the file, `mmap` fails and leaves the counters as they are. The constants are the same on
 * every Linux. */
static void build_mapping(LLVMBuilderRef builder, LLVMValueRef start, LLVMValueRef counters,
                          uint64_t size, unsigned unit) {
    LLVMModuleRef module = LLVMGetGlobalParent(start);
    LLVMTypeRef integer = LLVMInt32TypeInContext(value_context(start));
    LLVMTypeRef pointer = LLVMTypeOf(counters);
    LLVMTypeRef word = word_type(start);
    LLVMValueRef variable = LLVMBuildGlobalString(builder, COUNTS_VARIABLE, "");
    LLVMValueRef path = call_library(builder, module, "getenv", pointer, &variable, 1);
    path = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, path, ""),
                           LLVMBuildGlobalString(builder, "", ""), path, "");
    LLVMValueRef file =
        call_library(builder, module, "open", integer,
                     (LLVMValueRef[]){path, LLVMConstInt(integer, O_RDWR, false)}, 2);
    LLVMValueRef mapping[] = {counters,
                              LLVMConstInt(word, size, false),
                              LLVMConstInt(integer, PROT_READ | PROT_WRITE, false),
                              LLVMConstInt(integer, MAP_SHARED | MAP_FIXED, false),
                              file,
                              LLVMConstInt(word, (uint64_t)unit * COUNTS_STRIDE, false)};
    call_library(builder, module, "mmap", pointer, mapping, G_N_ELEMENTS(mapping));
    call_library(builder, module, "close", integer, &file, 1);
}

static int compare_priorities(const void *a, const void *b) {
    return (int)LLVMConstIntGetZExtValue(LLVMGetOperand(*(const LLVMValueRef *)a, 0)) -
           (int)LLVMConstIntGetZExtValue(LLVMGetOperand(*(const LLVMValueRef *)b, 0));
}

static void call_constructors(LLVMBuilderRef builder, LLVMValueRef start) {
    LLVMValueRef list = LLVMGetNamedGlobal(LLVMGetGlobalParent(start), "llvm.global_ctors");
    if (!list)
        return;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (unsigned i = 0; i < operand_count(LLVMGetInitializer(list)); i++)
        g_ptr_array_add(entries, LLVMGetOperand(LLVMGetInitializer(list), i));
    g_ptr_array_sort(entries, compare_priorities);
    for (unsigned i = 0; i < entries->len; i++)
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(start), LLVMGetOperand(entries->pdata[i], 1),
                       NULL, 0, "");
    LLVMDeleteGlobal(list);
}

static void run_first(LLVMValueRef start) {
    LLVMValueRef entry = LLVMAddGlobal(LLVMGetGlobalParent(start), LLVMTypeOf(start), "hone.first");
    LLVMSetInitializer(entry, start);
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    LLVMSetSection(entry, ".init_array.00000");
    LLVMSetLinkage(start, LLVMInternalLinkage);
}

static void add_start(LLVMModuleRef module, Counting counting, Counter loads, uint64_t size) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    g_autofree char *name = g_strdup_printf(COUNTING_START, counting.unit);
    LLVMValueRef start = LLVMAddFunction(
        module, name, LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, start, ""));
    build_mapping(builder, start, loads.address, size, counting.unit);
    add(builder, loads, number(loads, 1));
    if (counting.for_loader)
        call_constructors(builder, start);
    else
        run_first(start);
    LLVMBuildRetVoid(builder);
}

Words *counting_add(LLVMModuleRef module, Counting counting) {
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    FOR_EACH_FUNCTION (function, module) {
        if (!LLVMGetIntrinsicID(function))
            attribute_remove(function, "memory");
        if (!LLVMIsDeclaration(function) && !attribute_has(function, "naked"))
            g_ptr_array_add(functions, function);
    }
    uint64_t page = (uint64_t)getpagesize();
    uint64_t size = (sizeof(uint64_t) * (functions->len + 1) + page - 1) / page * page;
    LLVMTypeRef type = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
    LLVMTypeRef array = LLVMArrayType2(type, size / sizeof(uint64_t));
    LLVMValueRef counters = LLVMAddGlobal(module, array, "hone.counters");
    LLVMSetInitializer(counters, LLVMConstNull(array));
    LLVMSetLinkage(counters, LLVMInternalLinkage);
    LLVMSetAlignment(counters, (unsigned)page);

    Words *names = words_new();
    for (unsigned i = 0; i < functions->len; i++) {
        LLVMValueRef slot = LLVMConstInt(type, i + 1, false);
        words_add(names, value_name(functions->pdata[i]));
        count_function(functions->pdata[i], (Counter){LLVMConstGEP2(type, counters, &slot, 1), type,
                                                      counting.is_atomic});
    }
    add_start(module, counting, (Counter){counters, type, counting.is_atomic}, size);
    return names;
}
