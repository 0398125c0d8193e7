/* Cooper, Simpson and Vick, "Operator Strength Reduction". An induction variable is a cycle of phis
 * and of additions of region constants, which exist before the cycle's header. An operation on one
 * and a region constant becomes a new cycle. The old cycles are left for dead code elimination. */
#include "ir/components.h"
#include "ir/edit.h"
#include "passes/classic/values.h"
#include "passes/step.h"

#include <llvm-c/Target.h>

/* Each reduction copies a whole cycle, by recursion. So there are limits: to a cycle's members, to
 * the values made in one function, and to the operations that a sign extension passes through. */
enum { LARGEST_CYCLE = 256, MOST_MADE = 10000, DEEPEST_WIDENING = 16 };

typedef struct {
    unsigned header;
    bool never_wraps; /* Every addition in it is `nsw`. */
} Cycle;

/* LLVMAdd, LLVMSub or LLVMMul by `constant`; LLVMSExt to the type of `constant`; or
 * LLVMGetElementPtr, which adds bytes to the pointer `constant`. */
typedef struct {
    LLVMOpcode opcode;
    LLVMValueRef constant;
} Operation;

typedef struct {
    const Flow *flow;
    LLVMValueRef function;
    GHashTable *cycles;    /* A member of an integer induction variable, to its Cycle. */
    GHashTable *reduced;   /* A candidate, to the member that will replace it. */
    GHashTable *made;      /* An operation on a member, to the new member. */
    GHashTable **hoisted;  /* By header: a value table of what was put above it. */
    GPtrArray *candidates; /* The keys of `reduced`, in order. */
} Reducer;

static bool is_region_constant(const Flow *flow, LLVMValueRef value, unsigned header) {
    if (!LLVMIsAInstruction(value))
        return !LLVMIsUndef(value);
    unsigned place = flow_place(flow, LLVMGetInstructionParent(value));
    return !LLVMIsATerminatorInst(value) && place != header && place_dominates(flow, place, header);
}

static Cycle *cycle_of(const Reducer *reducer, LLVMValueRef value) {
    return g_hash_table_lookup(reducer->cycles, value);
}

static void enrol(const Reducer *reducer, LLVMValueRef member, Cycle cycle) {
    g_hash_table_insert(reducer->cycles, member, g_memdup2(&cycle, sizeof cycle));
}

static bool steps_by_constants(const Flow *flow, LLVMValueRef member, GHashTable *members,
                               unsigned header) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(member);
    unsigned inside = 0;
    for (unsigned i = 0; i < operand_count(member); i++) {
        if (g_hash_table_contains(members, LLVMGetOperand(member, i)))
            inside |= i == 0 ? 1 : 2;
        else if (!is_region_constant(flow, LLVMGetOperand(member, i), header))
            return false;
    }
    return place_dominates(flow, header, flow_place(flow, LLVMGetInstructionParent(member))) &&
           (opcode == LLVMPHI || (opcode == LLVMAdd && inside != 3) ||
            (opcode == LLVMSub && inside == 1));
}

static void classify(const Reducer *reducer, LLVMValueRef *members, unsigned count) {
    g_autoptr(GHashTable) set = g_hash_table_new(NULL, NULL);
    Cycle cycle = {G_MAXUINT, true};
    for (unsigned i = 0; i < count; i++) {
        g_hash_table_add(set, members[i]);
        cycle.header =
            MIN(cycle.header, flow_place(reducer->flow, LLVMGetInstructionParent(members[i])));
    }
    for (unsigned i = 0; i < count; i++) {
        if (LLVMGetTypeKind(LLVMTypeOf(members[i])) != LLVMIntegerTypeKind ||
            !steps_by_constants(reducer->flow, members[i], set, cycle.header))
            return;
        cycle.never_wraps &= LLVMIsAPHINode(members[i]) || LLVMGetNSW(members[i]);
    }
    for (unsigned i = 0; i < count; i++)
        enrol(reducer, members[i], cycle);
}

/* It inserts where every region constant of the header is at hand. */
static LLVMBuilderRef builder_above(const Reducer *reducer, unsigned header) {
    const Flow *flow = reducer->flow;
    return builder_before(LLVMGetBasicBlockTerminator(flow_block(flow, flow->dominators[header])));
}

static LLVMValueRef build_bytes_on(LLVMBuilderRef builder, LLVMValueRef pointer,
                                   LLVMValueRef bytes) {
    return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(value_context(pointer)), pointer, &bytes, 1,
                         "");
}

/* Equal region constants must be one value, or each would get a cycle of its own. */
static LLVMValueRef share(const Reducer *reducer, unsigned header, LLVMValueRef fresh) {
    if (LLVMIsAConstant(fresh))
        return fresh;
    if (!reducer->hoisted[header])
        reducer->hoisted[header] = value_table_new();
    g_autoptr(GBytes) key = value_key((Naming){}, fresh);
    LLVMValueRef earlier = g_hash_table_lookup(reducer->hoisted[header], key);
    if (earlier)
        LLVMInstructionEraseFromParent(fresh);
    else
        g_hash_table_insert(reducer->hoisted[header], g_steal_pointer(&key), fresh);
    return earlier ? earlier : fresh;
}

static LLVMValueRef apply(const Reducer *reducer, unsigned header, Operation operation,
                          LLVMValueRef constant) {
    g_auto(LLVMBuilderRef) builder = builder_above(reducer, header);
    if (operation.opcode == LLVMSExt)
        return share(reducer, header,
                     LLVMBuildSExt(builder, constant, LLVMTypeOf(operation.constant), ""));
    return share(reducer, header,
                 operation.opcode == LLVMGetElementPtr
                     ? build_bytes_on(builder, operation.constant, constant)
                     : LLVMBuildBinOp(builder, operation.opcode, constant, operation.constant, ""));
}

static GBytes *key_of(Operation operation, LLVMValueRef member) {
    const uintptr_t words[] = {operation.opcode, (uintptr_t)operation.constant, (uintptr_t)member};
    return g_bytes_new(words, sizeof words);
}

static LLVMValueRef remember(const Reducer *reducer, Operation operation, LLVMValueRef member,
                             LLVMValueRef made) {
    g_hash_table_insert(reducer->made, key_of(operation, member), made);
    if (operation.opcode != LLVMGetElementPtr)
        enrol(reducer, made,
              (Cycle){cycle_of(reducer, member)->header, operation.opcode == LLVMSExt});
    return made;
}

static LLVMValueRef reduce(const Reducer *reducer, Operation operation, LLVMValueRef member);

/* A member of another cycle that is a region constant of this one counts as a constant. */
static bool is_fellow(const Reducer *reducer, LLVMValueRef value, unsigned header) {
    return cycle_of(reducer, value) && cycle_of(reducer, value)->header == header;
}

static LLVMValueRef reduce_phi(const Reducer *reducer, Operation operation, LLVMValueRef phi) {
    unsigned header = cycle_of(reducer, phi)->header;
    LLVMValueRef made = phi_new(LLVMGetInstructionParent(phi), LLVMTypeOf(operation.constant));
    remember(reducer, operation, phi, made);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef input = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        unsigned first = 0;
        while (LLVMGetIncomingValue(phi, first) != input)
            first++;
        if (first < i)
            input = LLVMGetIncomingValue(made, first);
        else
            input = is_fellow(reducer, input, header) ? reduce(reducer, operation, input)
                                                      : apply(reducer, header, operation, input);
        LLVMAddIncoming(made, &input, &from, 1);
    }
    return made;
}

/* The new additions wrap, as one that the program never made may overflow. */
static LLVMValueRef reduce_step(const Reducer *reducer, Operation operation, LLVMValueRef member) {
    unsigned header = cycle_of(reducer, member)->header;
    unsigned side = !is_fellow(reducer, LLVMGetOperand(member, 0), header);
    LLVMValueRef before = reduce(reducer, operation, LLVMGetOperand(member, side));
    g_autoptr(GBytes) key = key_of(operation, member);
    if (g_hash_table_contains(reducer->made, key))
        return g_hash_table_lookup(reducer->made, key);
    LLVMValueRef step = LLVMGetOperand(member, 1 - side);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(member);
    if (operation.opcode == LLVMMul || operation.opcode == LLVMSExt)
        step = apply(reducer, header, operation, step);
    else if (operation.opcode == LLVMGetElementPtr && opcode == LLVMSub)
        step =
            apply(reducer, header, (Operation){LLVMMul, LLVMConstAllOnes(LLVMTypeOf(step))}, step);
    g_auto(LLVMBuilderRef) builder = builder_before(member);
    return remember(reducer, operation, member,
                    operation.opcode == LLVMGetElementPtr
                        ? build_bytes_on(builder, before, step)
                        : LLVMBuildBinOp(builder, opcode, before, step, ""));
}

static LLVMValueRef reduce(const Reducer *reducer, Operation operation, LLVMValueRef member) {
    g_autoptr(GBytes) key = key_of(operation, member);
    LLVMValueRef made = g_hash_table_lookup(reducer->made, key);
    return made ? made
                : (LLVMIsAPHINode(member) ? reduce_phi : reduce_step)(reducer, operation, member);
}

/* The member of an integer cycle that a value is or will be, or NULL. */
static LLVMValueRef member_for(const Reducer *reducer, LLVMValueRef value) {
    LLVMValueRef member = value_number((Naming){reducer->reduced}, value);
    return cycle_of(reducer, member) ? member : NULL;
}

/* Reads an instruction as an operation on an induction variable, and gives that operand. */
static LLVMValueRef read_arithmetic(const Reducer *reducer, LLVMValueRef instruction,
                                    Operation *operation) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool commutes = opcode == LLVMAdd || opcode == LLVMMul;
    unsigned sides = commutes ? 2 : opcode == LLVMSub || opcode == LLVMShl;
    for (unsigned side = 0; side < sides; side++) {
        LLVMValueRef member = member_for(reducer, LLVMGetOperand(instruction, side));
        *operation = (Operation){opcode, LLVMGetOperand(instruction, 1 - side)};
        if (!member || !is_region_constant(reducer->flow, operation->constant,
                                           cycle_of(reducer, member)->header))
            continue;
        if (opcode == LLVMShl)
            *operation =
                (Operation){LLVMMul, apply(reducer, cycle_of(reducer, member)->header, *operation,
                                           LLVMConstInt(LLVMTypeOf(member), 1, false))};
        return LLVMGetOperand(instruction, side);
    }
    return NULL;
}

/* Sign extension passes through arithmetic that cannot overflow. NULL if the value is not such. */
static LLVMValueRef widen(const Reducer *reducer, LLVMValueRef value, LLVMTypeRef type,
                          unsigned depth) {
    Operation extension = {LLVMSExt, LLVMConstNull(type)};
    const Cycle *cycle = cycle_of(reducer, value);
    if (cycle)
        return cycle->never_wraps ? reduce(reducer, extension, value) : NULL;
    Operation operation;
    LLVMValueRef operand = member_for(reducer, value) && LLVMIsABinaryOperator(value) &&
                                   LLVMGetInstructionOpcode(value) != LLVMShl && LLVMGetNSW(value)
                               ? read_arithmetic(reducer, value, &operation)
                               : NULL;
    LLVMValueRef wide =
        operand && depth < DEEPEST_WIDENING ? widen(reducer, operand, type, depth + 1) : NULL;
    if (!wide)
        return NULL;
    operation.constant =
        apply(reducer, cycle_of(reducer, wide)->header, extension, operation.constant);
    return reduce(reducer, operation, wide);
}

/* Bytes between the elements that this operand of an address selects; 0 if they are fields. */
static uint64_t stride_of(const Reducer *reducer, LLVMValueRef address, unsigned operand) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    for (unsigned i = 2; i <= operand; i++) {
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind && i < operand)
            type = LLVMStructGetTypeAtIndex(
                type, (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(address, i)));
        else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
            type = LLVMGetElementType(type);
        else
            return 0;
    }
    return LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind
               ? 0
               : LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(reducer->function)),
                                   type);
}

static LLVMValueRef reduce_index(const Reducer *reducer, LLVMValueRef address, unsigned operand) {
    LLVMValueRef member = member_for(reducer, LLVMGetOperand(address, operand));
    uint64_t stride = member ? stride_of(reducer, address, operand) : 0;
    LLVMTypeRef word = word_type(reducer->function);
    if (!stride || LLVMTypeOf(member) != word ||
        LLVMTypeOf(address) != LLVMPointerTypeInContext(value_context(address), 0))
        return NULL;
    unsigned header = cycle_of(reducer, member)->header;
    for (unsigned i = 0; i < operand_count(address); i++)
        if (i != operand && !is_region_constant(reducer->flow, LLVMGetOperand(address, i), header))
            return NULL;
    LLVMValueRef base = LLVMGetOperand(address, 0);
    if (operand_count(address) > 2) {
        g_auto(LLVMBuilderRef) builder = builder_above(reducer, header);
        LLVMInsertIntoBuilder(builder, base = LLVMInstructionClone(address));
        LLVMSetOperand(base, operand, LLVMConstNull(word));
        LLVMGEPSetNoWrapFlags(base, 0);
        base = share(reducer, header, base);
    }
    if (stride > 1)
        member = reduce(reducer, (Operation){LLVMMul, LLVMConstInt(word, stride, false)}, member);
    return reduce(reducer, (Operation){LLVMGetElementPtr, base}, member);
}

static LLVMValueRef reduce_candidate(const Reducer *reducer, LLVMValueRef instruction) {
    if (LLVMIsASExtInst(instruction) || (LLVMIsAZExtInst(instruction) && LLVMGetNNeg(instruction)))
        return widen(reducer, LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction), 0);
    LLVMValueRef made = NULL;
    for (unsigned i = 1; LLVMIsAGetElementPtrInst(instruction) && i < operand_count(instruction);
         i++)
        made = made ? made : reduce_index(reducer, instruction, i);
    Operation operation;
    LLVMValueRef operand = read_arithmetic(reducer, instruction, &operation);
    return operand ? reduce(reducer, operation, member_for(reducer, operand)) : made;
}

static void visit(LLVMValueRef *members, unsigned count, void *data) {
    const Reducer *reducer = data;
    if (count > 1 && count <= LARGEST_CYCLE)
        classify(reducer, members, count);
    for (unsigned i = 0; i < count && g_hash_table_size(reducer->made) < MOST_MADE; i++) {
        LLVMValueRef made =
            cycle_of(reducer, members[i]) ? NULL : reduce_candidate(reducer, members[i]);
        if (made) {
            g_hash_table_insert(reducer->reduced, members[i], made);
            g_ptr_array_add(reducer->candidates, members[i]);
        }
    }
}

/* Linear function test replacement, but only by a wider copy: a scaled bound could overflow. */
static void replace_test(const Reducer *reducer, LLVMValueRef test) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    if (!predicate || (predicate >= LLVMIntUGT && predicate <= LLVMIntULE))
        return;
    Operation extension = {LLVMSExt, LLVMConstNull(word_type(reducer->function))};
    g_autoptr(GBytes) key = key_of(extension, LLVMGetOperand(test, 0));
    LLVMValueRef wide = g_hash_table_lookup(reducer->made, key);
    LLVMValueRef bound = LLVMGetOperand(test, 1);
    if (wide && is_region_constant(reducer->flow, bound, cycle_of(reducer, wide)->header)) {
        LLVMSetOperand(test, 0, wide);
        LLVMSetOperand(test, 1, apply(reducer, cycle_of(reducer, wide)->header, extension, bound));
    }
}

static void run(LLVMValueRef function, const uint8_t *, const Target *) {
    g_autoptr(Flow) flow = flow_prune(function);
    g_autoptr(GHashTable) cycles = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) reduced = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) made = value_table_new();
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_autofree GHashTable **hoisted = g_new0(GHashTable *, flow->blocks->len);
    Reducer reducer = {flow, function, cycles, reduced, made, hoisted, candidates};
    components_visit(flow, NULL, visit, &reducer);
    for (unsigned place = 0; place < flow->blocks->len; place++)
        FOR_EACH_INSTRUCTION (instruction, flow_block(flow, place))
            replace_test(&reducer, instruction);
    for (unsigned place = 0; place < flow->blocks->len; place++)
        g_clear_pointer(&hoisted[place], g_hash_table_unref);
    for (unsigned i = 0; i < candidates->len; i++)
        instruction_replace(candidates->pdata[i],
                            g_hash_table_lookup(reduced, candidates->pdata[i]));
}

const Step step_strength = {"strength", "Operator strength reduction", .run_function = run,
                            .letter = 't', .constraint = "adce after strength"};
