/* A constructor maps the unit's stretch of the file over an array of whole pages. */
#include "ir/counters.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char ARRAY[] = "hone.counters";

void counter_add(LLVMBuilderRef builder, Counter counter, LLVMValueRef amount) {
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

/* Passes and back ends drop an unused call that seems to write nothing. */
GPtrArray *counters_prepare(LLVMModuleRef module) {
    GPtrArray *functions = g_ptr_array_new();
    FOR_EACH_FUNCTION (function, module) {
        if (!LLVMGetIntrinsicID(function))
            attribute_remove(function, "memory");
        if (!LLVMIsDeclaration(function) && !attribute_has(function, "naked"))
            g_ptr_array_add(functions, function);
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTRUCTION (call, block)
                if ((LLVMIsACallInst(call) || LLVMIsAInvokeInst(call)) &&
                    !LLVMIsAIntrinsicInst(call))
                    LLVMRemoveCallSiteEnumAttribute(call, FUNCTION_INDEX, attribute_kind("memory"));
    }
    return functions;
}

LLVMValueRef counters_new(LLVMModuleRef module, size_t count) {
    size_t page = (size_t)getpagesize() / sizeof(uint64_t);
    LLVMTypeRef array = LLVMArrayType2(LLVMInt64TypeInContext(LLVMGetModuleContext(module)),
                                       (count + page - 1) / page * page);
    LLVMValueRef counters = LLVMAddGlobal(module, array, ARRAY);
    LLVMSetInitializer(counters, LLVMConstNull(array));
    LLVMSetAlignment(counters, (unsigned)getpagesize());
    return counters;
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

void counters_map(LLVMModuleRef module, Counting counting) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef counters = LLVMGetNamedGlobal(module, ARRAY);
    LLVMSetLinkage(counters, LLVMInternalLinkage);
    g_autofree char *name = g_strdup_printf(COUNTING_START, counting.unit);
    LLVMValueRef start = LLVMAddFunction(
        module, name, LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, start, ""));
    build_mapping(builder, start, counters,
                  sizeof(uint64_t) * LLVMGetArrayLength2(LLVMGlobalGetValueType(counters)),
                  counting.unit);
    Counter loads = {counters, LLVMInt64TypeInContext(context), counting.is_atomic};
    counter_add(builder, loads, LLVMConstInt(loads.type, 1, false));
    if (counting.for_loader)
        call_constructors(builder, start);
    else
        run_first(start);
    LLVMBuildRetVoid(builder);
}
