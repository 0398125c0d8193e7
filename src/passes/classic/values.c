/* A key is a list of words: the operation, and then the operands' numbers. */
#include "passes/classic/values.h"

#include "ir/edit.h"
#include "ir/likeness.h"
#include "ir/memory.h"
#include "support/hash.h"

enum { LABEL_WORDS = 3, DETAIL_BITS = 8 };

bool value_is_expression(LLVMValueRef instruction) {
    return instruction_is_pure(instruction) || LLVMIsABinaryOperator(instruction) ||
           LLVMIsAUnaryOperator(instruction) || instruction_is_plain_load(instruction) ||
           call_is_pure(instruction);
}

LLVMValueRef value_number(Naming naming, LLVMValueRef value) {
    LLVMValueRef number = naming.numbers ? g_hash_table_lookup(naming.numbers, value) : NULL;
    return number ? number : value;
}

static const void *context_of(Naming naming, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMGetElementPtr:
        return LLVMGetGEPSourceElementType(instruction);
    case LLVMPHI:
        return LLVMGetInstructionParent(instruction);
    case LLVMLoad:
        return naming.versions ? g_hash_table_lookup(naming.versions, instruction) : NULL;
    default:
        return NULL;
    }
}

static void write_label(Naming naming, LLVMValueRef instruction, uintptr_t *words) {
    uintptr_t detail = LLVMGetInstructionOpcode(instruction);
    detail = detail << DETAIL_BITS | LLVMGetICmpPredicate(instruction);
    detail = detail << DETAIL_BITS | LLVMGetFCmpPredicate(instruction);
    detail = detail << DETAIL_BITS |
             (LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0);
    words[0] = detail << (2 * DETAIL_BITS) ^ operand_count(instruction);
    words[1] = (uintptr_t)LLVMTypeOf(instruction);
    words[2] = (uintptr_t)context_of(naming, instruction);
}

GBytes *value_label(Naming naming, LLVMValueRef instruction) {
    uintptr_t words[LABEL_WORDS];
    write_label(naming, instruction, words);
    return g_bytes_new(words, sizeof words);
}

static bool commutes(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
    return opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMAnd || opcode == LLVMOr ||
           opcode == LLVMXor || opcode == LLVMFAdd || opcode == LLVMFMul ||
           predicate == LLVMIntEQ || predicate == LLVMIntNE;
}

GBytes *value_key(Naming naming, LLVMValueRef instruction) {
    unsigned count = operand_count(instruction);
    uintptr_t *words = g_new(uintptr_t, LABEL_WORDS + count);
    uintptr_t *operands = words + LABEL_WORDS;
    write_label(naming, instruction, words);
    /* Phis of one block may list its predecessors in different orders. */
    LLVMValueRef model = LLVMIsAPHINode(instruction)
                             ? LLVMGetFirstInstruction(LLVMGetInstructionParent(instruction))
                             : NULL;
    for (unsigned i = 0; i < count; i++)
        operands[i] = (uintptr_t)value_number(
            naming, model ? phi_value(instruction, LLVMGetIncomingBlock(model, i))
                          : LLVMGetOperand(instruction, i));
    if (count == 2 && operands[0] > operands[1] && commutes(instruction)) {
        uintptr_t first = operands[0];
        operands[0] = operands[1];
        operands[1] = first;
    }
    return g_bytes_new_take(words, (LABEL_WORDS + count) * sizeof *words);
}

static guint hash_key(const void *key) {
    gsize size;
    const void *words = g_bytes_get_data((GBytes *)key, &size);
    return (guint)hash_bytes(0, words, size);
}

GHashTable *value_table_new(void) {
    return g_hash_table_new_full(hash_key, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

static bool is_integer(LLVMValueRef value, unsigned number) {
    return LLVMIsAConstantInt(value) && value == LLVMConstInt(LLVMTypeOf(value), number, false);
}

static LLVMValueRef find_identity(LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
    switch (opcode) {
    case LLVMMul:
        return is_integer(b, 1) ? a : is_integer(b, 0) ? b : NULL;
    case LLVMAnd:
        return is_integer(b, 0) || a == b ? b : NULL;
    case LLVMSub:
    case LLVMXor:
        return a == b ? LLVMConstNull(LLVMTypeOf(a)) : is_integer(b, 0) ? a : NULL;
    case LLVMAdd:
    case LLVMOr:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return is_integer(b, 0) ? a : NULL;
    default:
        return NULL;
    }
}

/* A builder folds any operation on constant integers, so it needs no place to insert. */
static LLVMValueRef fold(LLVMValueRef expression, LLVMValueRef a, LLVMValueRef b) {
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(value_context(a));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(expression);
    if (LLVMIsACastInst(expression))
        return LLVMBuildCast(builder, opcode, a, LLVMTypeOf(expression), "");
    return opcode == LLVMICmp ? LLVMBuildICmp(builder, LLVMGetICmpPredicate(expression), a, b, "")
                              : LLVMBuildBinOp(builder, opcode, a, b, "");
}

LLVMValueRef value_simplify(Naming naming, LLVMValueRef expression) {
    LLVMValueRef a = value_number(naming, LLVMGetOperand(expression, 0));
    LLVMValueRef b =
        operand_count(expression) > 1 ? value_number(naming, LLVMGetOperand(expression, 1)) : a;
    if (LLVMIsASelectInst(expression) && LLVMIsAConstantInt(a))
        return LLVMIsNull(a) ? value_number(naming, LLVMGetOperand(expression, 2)) : b;
    if (LLVMGetTypeKind(LLVMTypeOf(expression)) != LLVMIntegerTypeKind ||
        LLVMIsACallInst(expression) || LLVMIsALoadInst(expression) || LLVMIsASelectInst(expression))
        return NULL;
    if (LLVMIsAConstantInt(a) && LLVMIsAConstantInt(b))
        return fold(expression, a, b);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(expression);
    return LLVMIsAConstantInt(a) && commutes(expression) ? find_identity(opcode, b, a)
                                                         : find_identity(opcode, a, b);
}

/* A phi can carry any member of a class to where it stands for any other, so all of them share. */
static void share_promises(const GPtrArray *members) {
    LLVMValueRef number = members->pdata[0];
    for (unsigned round = 0; round < 2; round++) {
        for (unsigned i = 1; i < members->len; i++) {
            LLVMValueRef member = members->pdata[i];
            if (LLVMIsAPHINode(member) && LLVMCanValueUseFastMathFlags(member))
                LLVMSetFastMathFlags(member, LLVMFastMathNone);
            if (LLVMGetInstructionOpcode(member) == LLVMGetInstructionOpcode(number))
                instruction_share_promises(round ? member : number, round ? number : member);
        }
    }
}

/* Each number that is not alone to its class, which it heads. */
static GHashTable *find_classes(GHashTable *numbers) {
    GHashTable *classes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, numbers);
    for (void *value, *number; g_hash_table_iter_next(&iterator, &value, &number);) {
        if (value == number || !LLVMIsAInstruction(number))
            continue;
        GPtrArray *members = g_hash_table_lookup(classes, number);
        if (!members) {
            g_hash_table_insert(classes, number, members = g_ptr_array_new());
            g_ptr_array_add(members, number);
        }
        g_ptr_array_add(members, value);
    }
    return classes;
}

/* `leaders` holds the last leader, if there has been one. If that is not above it, it leads. */
static LLVMValueRef find_leader(const Flow *flow, GPtrArray *leaders, LLVMValueRef member) {
    if (leaders->len == 0 || !flow_dominates(flow, LLVMGetInstructionParent(leaders->pdata[0]),
                                             LLVMGetInstructionParent(member))) {
        g_ptr_array_set_size(leaders, 0);
        g_ptr_array_add(leaders, member);
    }
    return leaders->pdata[0];
}

void values_merge(const Flow *flow, GHashTable *numbers, bool erases) {
    g_autoptr(GHashTable) classes = find_classes(numbers);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, classes);
    for (void *members; g_hash_table_iter_next(&iterator, NULL, &members);) {
        share_promises(members);
        g_ptr_array_set_size(members, 0);
    }
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    g_autofree unsigned *places = flow_preorder(flow);
    for (unsigned rank = 0; rank < flow->blocks->len; rank++) {
        FOR_EACH_INSTRUCTION (instruction, flow_block(flow, places[rank])) {
            LLVMValueRef number = value_number((Naming){numbers}, instruction);
            GPtrArray *leaders = g_hash_table_lookup(classes, number);
            LLVMValueRef leader = leaders ? find_leader(flow, leaders, instruction) : number;
            if (leader == instruction)
                continue;
            LLVMReplaceAllUsesWith(instruction, leader);
            g_ptr_array_add(unused, instruction);
        }
    }
    for (unsigned i = 0; erases && i < unused->len; i++)
        LLVMInstructionEraseFromParent(unused->pdata[i]);
}
