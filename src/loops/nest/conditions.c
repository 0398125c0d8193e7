/* A condition that does not change in the nest is a flag, however it is computed. */
#include "loops/nest/conditions.h"

#include "loops/nest/inputs.h"
#include "loops/nest/numbers.h"

const Set *numbers_compare(Nest *nest, const Number *a, const Number *b, int64_t sign,
                           int64_t least) {
    const Number *difference = number_combine(nest, a, -1, b);
    if (!difference || difference->base)
        return NULL;
    Set holds = set_none(nest->universe);
    FOR_EACH_ITEM (const Case, one, difference->cases) {
        Affine form;
        if (!polynomial_to_affine(&one->value, &form))
            return NULL;
        holds = set_or(holds,
                       sign ? set_where(one->where, affine_plus(affine_scale(sign, form), -least))
                            : set_where_zero(one->where, form));
    }
    return set_stored(holds);
}

static const Set *test_numbers(Nest *nest, LLVMValueRef test) {
    static const struct {
        int sign, least;
    } RELATIONS[] = {{1, 1}, {1, 0}, {-1, 1}, {-1, 0}};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_signed = predicate <= LLVMIntNE || predicate >= LLVMIntSGT;
    const Number *a = number_read(nest, test, 0, is_signed),
                 *b = number_read(nest, test, 1, is_signed);
    if (predicate > LLVMIntNE) {
        size_t relation = (predicate - LLVMIntUGT) % G_N_ELEMENTS(RELATIONS);
        return numbers_compare(nest, a, b, RELATIONS[relation].sign, RELATIONS[relation].least);
    }
    const Set *equal = numbers_compare(nest, a, b, 0, 0);
    return equal && predicate == LLVMIntNE ? set_stored(set_minus(nest->universe, *equal)) : equal;
}

static const Set *test_phi(Nest *nest, LLVMValueRef phi) {
    Set holds = set_none(nest->universe);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const Set *one = condition_of(nest, LLVMGetIncomingValue(phi, i), nest_level(nest, phi));
        if (!one || nest_level_of_phi(nest, phi))
            return NULL;
        const Block *from = nest_block(nest, LLVMGetIncomingBlock(phi, i));
        holds =
            set_or(holds, set_and(*one, edge_domain(nest, from, LLVMGetInstructionParent(phi))));
    }
    return set_stored(holds);
}

static const Set *test_logic(Nest *nest, LLVMValueRef value) {
    Set operands[3] = {};
    for (unsigned i = 0; i < operand_count(value); i++) {
        const Set *one = condition_of(nest, LLVMGetOperand(value, i), nest_level(nest, value));
        if (!one)
            return NULL;
        operands[i] = *one;
    }
    Set both = set_and(operands[0], operands[1]), either = set_or(operands[0], operands[1]);
    LLVMOpcode opcode = opcode_of(value);
    return set_stored(opcode == LLVMAnd   ? both
                      : opcode == LLVMOr  ? either
                      : opcode == LLVMXor ? set_minus(either, both)
                                          : set_or(both, set_minus(operands[2], operands[0])));
}

static const Set *test(Nest *nest, LLVMValueRef value) {
    if (LLVMIsAConstantInt(value))
        return set_stored(LLVMIsNull(value) ? set_none(nest->universe) : nest->universe);
    if (nature_of(nest, value) == NATURE_FIXED) {
        const Input *flag = input_take(nest, (Input){value, INPUT_FLAG});
        return flag ? set_stored(
                          set_where(nest->universe, affine_plus(affine_symbol(flag->symbol), -1)))
                    : NULL;
    }
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect)
        return test_logic(nest, value);
    return opcode == LLVMICmp  ? test_numbers(nest, value)
           : opcode == LLVMPHI ? test_phi(nest, value)
                               : NULL;
}

const Set *condition_of(Nest *nest, LLVMValueRef value, const Level *place) {
    bool is_known = value_is_at_hand(nest, value, place);
    if (is_known && !g_hash_table_contains(nest->conditions, value))
        g_hash_table_insert(nest->conditions, value, (void *)test(nest, value));
    const Set *condition = is_known ? g_hash_table_lookup(nest->conditions, value) : NULL;
    /* From now on, what it chooses between is data too. */
    if (!condition)
        g_hash_table_insert(nest->natures, value, GUINT_TO_POINTER(NATURE_DATA));
    return condition;
}

Set edge_domain(Nest *nest, const Block *from, LLVMBasicBlockRef to) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(from->block);
    const Set *condition =
        LLVMIsConditional(exit) && LLVMGetSuccessor(exit, 0) != LLVMGetSuccessor(exit, 1)
            ? condition_of(nest, LLVMGetCondition(exit), from->level)
            : NULL;
    return !condition                        ? from->domain
           : LLVMGetSuccessor(exit, 0) == to ? set_and(from->domain, *condition)
                                             : set_minus(from->domain, *condition);
}
