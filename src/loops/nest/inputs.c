/* A load from a fixed address counts as fixed unless the nest plainly stores there. If it does so
 * under another name, the test for overlap finds out. */
#include "loops/nest/inputs.h"

#include "ir/edit.h"

#include <llvm-c/Target.h>

enum { MOST_INPUTS = 64 };

LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

unsigned argument_count(LLVMValueRef value) {
    return LLVMIsACallInst(value) ? LLVMGetNumArgOperands(value) : operand_count(value);
}

LLVMTypeRef access_type(LLVMValueRef access) {
    return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

int64_t access_bytes(LLVMValueRef access) {
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(access)));
    return (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(module), access_type(access));
}

LLVMValueRef pointer_origin(LLVMValueRef pointer) {
    return opcode_of(pointer) == LLVMGetElementPtr ? pointer_origin(LLVMGetOperand(pointer, 0))
                                                   : pointer;
}

static bool is_restricted(LLVMValueRef pointer) {
    LLVMValueRef function = LLVMIsAArgument(pointer) ? LLVMGetParamParent(pointer) : NULL;
    for (unsigned i = 0; function && i < LLVMCountParams(function); i++)
        if (LLVMGetParam(function, i) == pointer)
            return LLVMGetEnumAttributeAtIndex(function, i + 1, attribute_kind("noalias"));
    return false;
}

bool pointer_is_variable(LLVMValueRef pointer) {
    return LLVMIsAAllocaInst(pointer) ||
           (LLVMIsAGlobalVariable(pointer) && LLVMGetLinkage(pointer) != LLVMExternalWeakLinkage);
}

bool origins_are_distinct(LLVMValueRef a, LLVMValueRef b) {
    return a != b && ((pointer_is_variable(a) && pointer_is_variable(b)) ||
                      (is_restricted(a) && (pointer_is_variable(b) || LLVMIsAArgument(b))) ||
                      (is_restricted(b) && (pointer_is_variable(a) || LLVMIsAArgument(a))));
}

bool value_may_trap(LLVMValueRef instruction) {
    if (!LLVMIsABinaryOperator(instruction) || instruction_is_pure(instruction))
        return LLVMIsALoadInst(instruction);
    return !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) ||
           LLVMConstIntGetSExtValue(LLVMGetOperand(instruction, 1)) <= 0;
}

/* The flags that can make it poison. One value stands in for all that are alike, also where it is
 * not computed itself, so it must promise no more than they do. */
static unsigned promises_of(LLVMValueRef value) {
    switch (opcode_of(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        return (unsigned)(2 * LLVMGetNSW(value) + LLVMGetNUW(value));
    case LLVMLShr:
    case LLVMAShr:
    case LLVMUDiv:
    case LLVMSDiv:
        return (unsigned)LLVMGetExact(value);
    case LLVMOr:
        return (unsigned)LLVMGetIsDisjoint(value);
    case LLVMZExt:
    case LLVMUIToFP:
        return (unsigned)LLVMGetNNeg(value);
    case LLVMICmp:
        return (unsigned)LLVMGetICmpSameSign(value);
    case LLVMGetElementPtr:
        return LLVMGEPGetNoWrapFlags(value);
    default:
        return LLVMCanValueUseFastMathFlags(value) ? LLVMGetFastMathFlags(value) : 0;
    }
}

static Hash computation_of(const Nest *nest, LLVMValueRef value) {
    if (!nest_home(nest, value) || LLVMIsAPHINode(value))
        return GPOINTER_TO_SIZE(value);
    Hash hash = GPOINTER_TO_SIZE(g_hash_table_lookup(nest->computations, value));
    if (hash)
        return hash;
    const uint64_t facts[] = {
        opcode_of(value),
        promises_of(value),
        GPOINTER_TO_SIZE(LLVMTypeOf(value)),
        LLVMGetICmpPredicate(value),
        LLVMGetFCmpPredicate(value),
        LLVMIsAGetElementPtrInst(value) ? GPOINTER_TO_SIZE(LLVMGetGEPSourceElementType(value)) : 0};
    hash = hash_bytes(0, facts, sizeof facts);
    for (unsigned i = 0; i < operand_count(value); i++)
        hash = hash_number(hash, computation_of(nest, LLVMGetOperand(value, i)));
    g_hash_table_insert(nest->computations, value, GSIZE_TO_POINTER(hash));
    return hash;
}

bool values_are_alike(const Nest *nest, LLVMValueRef a, LLVMValueRef b) {
    return computation_of(nest, a) == computation_of(nest, b);
}

static LLVMValueRef first_origin(const Nest *nest, LLVMValueRef pointer) {
    pointer = pointer_origin(pointer);
    const Level *level = nest_level_of_phi(nest, pointer);
    return level ? first_origin(nest, phi_value(pointer, level->preheader)) : pointer;
}

static bool is_stored_to(const Nest *nest, LLVMValueRef load) {
    FOR_EACH_ITEM (const Block, block, nest->blocks)
        FOR_EACH_INSTRUCTION (store, block->block)
            if (LLVMIsAStoreInst(store) &&
                LLVMTypeOf(LLVMGetOperand(store, 0)) == LLVMTypeOf(load) &&
                values_are_alike(nest, first_origin(nest, LLVMGetOperand(store, 1)),
                                 first_origin(nest, LLVMGetOperand(load, 0))))
                return true;
    return false;
}

static Nature remember(const Nest *nest, LLVMValueRef value, Nature nature) {
    g_hash_table_insert(nest->natures, value, GUINT_TO_POINTER(nature));
    return nature;
}

/* Unlike nature_of, it never looks through a phi. */
static bool is_fixed(const Nest *nest, LLVMValueRef value) {
    if (!nest_home(nest, value))
        return true;
    if (g_hash_table_contains(nest->natures, value))
        return GPOINTER_TO_UINT(g_hash_table_lookup(nest->natures, value)) == NATURE_FIXED;
    if (LLVMIsAPHINode(value) || call_is_root(value) || g_hash_table_contains(nest->varying, value))
        return false;
    bool is_so = !LLVMIsALoadInst(value) || !is_stored_to(nest, value);
    for (unsigned i = 0; is_so && i < argument_count(value); i++)
        is_so = is_fixed(nest, LLVMGetOperand(value, i));
    if (is_so)
        remember(nest, value, NATURE_FIXED);
    else
        g_hash_table_add(nest->varying, value);
    return is_so;
}

LLVMValueRef increment_operand(const Nest *nest, LLVMValueRef value) {
    LLVMOpcode opcode = nest_home(nest, value) ? opcode_of(value) : 0;
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr)
        return NULL;
    unsigned own = opcode == LLVMAdd && is_fixed(nest, LLVMGetOperand(value, 0));
    for (unsigned i = 0; i < operand_count(value); i++)
        if (i != own && !is_fixed(nest, LLVMGetOperand(value, i)))
            return NULL;
    return LLVMGetOperand(value, own);
}

static bool steps_evenly(const Nest *nest, LLVMValueRef phi) {
    const Level *level = nest_level_of_phi(nest, phi);
    LLVMValueRef next = level ? phi_value(phi, level->latch) : NULL;
    while (next && next != phi) {
        const Level *inner = nest_level_of_phi(nest, next);
        next = !inner ? increment_operand(nest, next)
               : inner->outer == level && inner->exiting != inner->latch && steps_evenly(nest, next)
                   ? phi_value(next, inner->preheader)
                   : NULL;
    }
    return next != NULL;
}

bool phi_is_counter(const Nest *nest, LLVMValueRef phi) {
    return steps_evenly(nest, phi) &&
           nature_of(nest, phi_value(phi, nest_level_of_phi(nest, phi)->preheader)) != NATURE_DATA;
}

/* Or by blocks that have no domains yet, which comes to the same. */
static bool is_chosen_by_data(const Nest *nest, LLVMValueRef phi) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const Block *from = nest_block(nest, LLVMGetIncomingBlock(phi, i));
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(from->block);
        if (from->is_conditional || !from->domain.raw ||
            (LLVMIsConditional(exit) && nature_of(nest, LLVMGetCondition(exit)) == NATURE_DATA))
            return true;
    }
    return false;
}

static Nature find_nature(const Nest *nest, LLVMValueRef value) {
    if (nest_level_of_phi(nest, value))
        return phi_is_counter(nest, value) ? NATURE_COUNTED : NATURE_DATA;
    if (LLVMIsALoadInst(value) || LLVMCanValueUseFastMathFlags(value) ||
        (LLVMIsAPHINode(value) && is_chosen_by_data(nest, value)))
        return NATURE_DATA;
    for (unsigned i = 0; i < argument_count(value); i++)
        if (nature_of(nest, LLVMGetOperand(value, i)) == NATURE_DATA)
            return NATURE_DATA;
    return NATURE_COUNTED;
}

Nature nature_of(const Nest *nest, LLVMValueRef value) {
    if (is_fixed(nest, value))
        return NATURE_FIXED;
    Nature known = GPOINTER_TO_UINT(g_hash_table_lookup(nest->natures, value));
    return known ? known : remember(nest, value, find_nature(nest, value));
}

bool value_is_at_hand(const Nest *nest, LLVMValueRef value, const Level *place) {
    Nature nature = nature_of(nest, value);
    return nature == NATURE_FIXED ||
           (nature == NATURE_COUNTED && level_holds(nest_level(nest, value), place));
}

const Input *input_find(const Nest *nest, Input like) {
    FOR_EACH_ITEM (const Input, input, nest->inputs)
        if (input->kind == like.kind && input->divisor == like.divisor &&
            values_are_alike(nest, input->value, like.value))
            return input;
    return NULL;
}

const Input *input_take(Nest *nest, Input like) {
    const Input *known = input_find(nest, like);
    bool is_size = like.kind == INPUT_SIZE || like.kind == INPUT_FLAG;
    if (known)
        return known;
    if (nest->inputs->len == MOST_INPUTS || (is_size && nest->sizes == MOST_SIZES)) {
        nest_decline(nest, "it depends on too many values from outside");
        return NULL;
    }
    like.number = nest->inputs->len;
    like.symbol = is_size ? FIRST_SIZE + nest->sizes++ : 0;
    g_ptr_array_add(nest->inputs, realm_copy(nest->realm, &like, sizeof like));
    return nest->inputs->pdata[like.number];
}

const Input *input_of_symbol(const Nest *nest, unsigned symbol) {
    FOR_EACH_ITEM (const Input, input, nest->inputs)
        if (input->symbol == symbol)
            return input;
    g_assert_not_reached();
}
