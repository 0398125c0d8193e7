/* Sums and products are right modulo the width of their type, whatever wraps. So only an extension
 * or a comparison needs a value in range: `nsw` promises that, and otherwise it becomes a Demand.
 */
#include "loops/nest/numbers.h"

#include "ir/phi.h"
#include "loops/nest/conditions.h"
#include "loops/nest/inputs.h"
#include "support/words.h"

#include <llvm-c/Target.h>

enum { MOST_CASES = 8, WORD_BITS = 64, LONGEST_SHIFT = 32 };

static unsigned width_of(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind
               ? LLVMGetIntTypeWidth(LLVMTypeOf(value))
               : WORD_BITS;
}

static Number *number_new(const Nest *nest, const Input *base, bool is_exact) {
    return NEW(nest->realm, Number, realm_list(nest->realm), base, is_exact);
}

/* Leaves NULL in the number's place if it has outgrown the limits. */
static void add_case(Nest *nest, Number **number, Set where, const Polynomial *value) {
    if (!*number || set_is_empty(where))
        return;
    FOR_EACH_ITEM (Case, old, (*number)->cases) {
        if (polynomial_equal(&old->value, value)) {
            old->where = set_or(old->where, where);
            return;
        }
    }
    g_ptr_array_add((*number)->cases, NEW(nest->realm, Case, where, *value));
    if ((*number)->cases->len > MOST_CASES || !polynomial_is_linear(value))
        *number = NULL;
    else
        nest->bits = polynomial_safe_bits(value, nest->bits);
}

Number *number_simple(Nest *nest, Affine a, const Input *base) {
    Number *number = number_new(nest, base, true);
    Polynomial value = polynomial_of(a);
    add_case(nest, &number, nest->universe, &value);
    return number;
}

static Number *number_constant(Nest *nest, int64_t constant) {
    return number_simple(nest, affine_constant(constant), NULL);
}

static Set meet(const Nest *nest, Set a, Set b) {
    return a.raw == nest->universe.raw ? b : b.raw == nest->universe.raw ? a : set_and(a, b);
}

Number *number_combine(Nest *nest, const Number *a, int64_t factor, const Number *b) {
    if (!a || !b || (b->base && (factor != -1 || a->base != b->base)) || (a->base && !factor))
        return NULL;
    Number *result = number_new(nest, b->base ? NULL : a->base, a->is_exact && b->is_exact);
    FOR_EACH_ITEM (const Case, first, a->cases) {
        FOR_EACH_ITEM (const Case, second, b->cases) {
            Polynomial value = factor ? polynomial_add(first->value, factor, &second->value)
                                      : polynomial_multiply(&first->value, &second->value);
            add_case(nest, &result, meet(nest, first->where, second->where), &value);
        }
    }
    return result;
}

static void add_choice(Nest *nest, Number **result, Set where, const Number *number) {
    if (!*result || !number || ((*result)->cases->len && (*result)->base != number->base)) {
        *result = NULL;
        return;
    }
    (*result)->base = number->base;
    (*result)->is_exact &= number->is_exact;
    FOR_EACH_ITEM (const Case, one, number->cases)
        add_case(nest, result, meet(nest, where, one->where), &one->value);
}

static Number *choose(Nest *nest, const Set *condition, const Number *yes, const Number *no) {
    if (!condition)
        return NULL;
    Number *result = number_new(nest, NULL, true);
    add_choice(nest, &result, *condition, yes);
    add_choice(nest, &result, set_minus(nest->universe, *condition), no);
    return result;
}

static void demand(Nest *nest, LLVMValueRef user, const Number *number, int64_t sign,
                   int64_t slack) {
    FOR_EACH_ITEM (const Case, one, number->cases)
        g_ptr_array_add(nest->demands,
                        NEW(nest->realm, Demand, nest_home(nest, user), one->where,
                            polynomial_add(polynomial_constant(slack), sign, &one->value)));
}

static const Number *operand(Nest *nest, LLVMValueRef user, unsigned index) {
    return number_of(nest, LLVMGetOperand(user, index), nest_level(nest, user));
}

/* A 64-bit number is exact only while its sizes are within their limit, and a comparison can cancel
 * them, as in `start + i < start`. This demand, which always holds, has them tested anyway. */
static void rely_on_sizes(Nest *nest, LLVMValueRef user, const Number *number) {
    Affine sum = {};
    FOR_EACH_ITEM (const Case, one, number->cases)
        for (unsigned symbol = FIRST_SIZE; symbol < SYMBOLS; symbol++)
            sum.of[symbol] |= (int64_t)(polynomial_symbols(&one->value) >> symbol & 1);
    if (!affine_is_constant(&sum))
        demand(nest, user, number_simple(nest, sum, NULL), 1, 0);
}

const Number *number_read(Nest *nest, LLVMValueRef user, unsigned index, bool is_signed) {
    const Number *number = operand(nest, user, index);
    unsigned width = width_of(LLVMGetOperand(user, index));
    if (!number || number->base)
        return number;
    if (number->is_exact && is_signed) {
        if (width == WORD_BITS && opcode_of(user) != LLVMGetElementPtr)
            rely_on_sizes(nest, user, number);
        return number;
    }
    if (width < WORD_BITS && width > LONGEST_SHIFT)
        return NULL;
    int64_t half = width < WORD_BITS ? INT64_C(1) << (width - 1) : 0;
    demand(nest, user, number, 1, is_signed ? half : 0);
    if (!number->is_exact)
        demand(nest, user, number, -1, (is_signed ? half : 2 * half) - 1);
    return NEW(nest->realm, Number, number->cases, NULL, true);
}

static const Number *address_of(Nest *nest, LLVMValueRef gep) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(nest->function));
    const Number *address = operand(nest, gep, 0);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 1; i < operand_count(gep); i++) {
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(gep, i));
            address = number_combine(
                nest, address, 1,
                number_constant(nest, (int64_t)LLVMOffsetOfElement(layout, type, field)));
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (LLVMABISizeOfType(layout, type))
            address = number_combine(nest, address, (int64_t)LLVMABISizeOfType(layout, type),
                                     number_read(nest, gep, i, true));
    }
    return address;
}

/* Some size in each monomial must itself be a multiple, as a stride in bytes is. */
static Number *divide_exactly(Nest *nest, LLVMValueRef user, const Number *number,
                              int64_t divisor) {
    if (!number || number->cases->len != 1)
        return NULL;
    const Case *only = number->cases->pdata[0];
    Polynomial rest = only->value, quotient = {};
    for (unsigned symbol = FIRST_SIZE + nest->sizes;
         polynomial_content(&rest) % divisor && symbol-- > FIRST_SIZE;) {
        Polynomial factor = polynomial_factor_of(&rest, symbol),
                   size = polynomial_of(affine_symbol(symbol));
        const Input *whole = input_of_symbol(nest, symbol);
        bool is_stride = number->base ? polynomial_content(&factor) % divisor != 0
                                      : (polynomial_symbols(&factor) & dims_below(MOST_DEPTH)) != 0;
        if (!is_stride || whole->divisor)
            continue;
        const Input *part = input_take(nest, (Input){whole->value, INPUT_SIZE, divisor});
        if (!part)
            return NULL;
        Polynomial share = polynomial_of(affine_symbol(part->symbol));
        const Number *remainder = number_simple(
            nest, affine_add(affine_symbol(symbol), -divisor, affine_symbol(part->symbol)), NULL);
        demand(nest, user, remainder, 1, 0);
        demand(nest, user, remainder, -1, 0);
        size = polynomial_multiply(&size, &factor);
        share = polynomial_multiply(&share, &factor);
        rest = polynomial_add(rest, -1, &size);
        quotient = polynomial_add(quotient, 1, &share);
    }
    Number *result = polynomial_content(&rest) % divisor ? NULL : number_new(nest, NULL, true);
    rest = polynomial_shrink(rest, divisor);
    quotient = polynomial_add(quotient, 1, &rest);
    add_case(nest, &result, only->where, &quotient);
    return result;
}

void address_count_elements(Nest *nest, LLVMValueRef access, LLVMValueRef pointer, int64_t bytes) {
    const Number *address = number_of(nest, pointer, nest_level(nest, access));
    Number *elements = divide_exactly(nest, pointer, address, bytes);
    if (elements && address->base)
        g_hash_table_insert(
            nest->numbers, pointer,
            number_combine(nest, number_simple(nest, (Affine){}, address->base), bytes, elements));
}

static const Number *extreme_of(Nest *nest, LLVMValueRef call) {
    const char *name = value_name(direct_callee(call));
    if (!word_matches(name, "llvm.smin.* llvm.smax.* llvm.umin.* llvm.umax.* llvm.abs.*"))
        return NULL;
    bool is_signed = !word_matches(name, "llvm.u*");
    const Number *a = number_read(nest, call, 0, is_signed);
    const Number *b = strstr(name, "abs") ? number_combine(nest, number_constant(nest, 0), -1, a)
                                          : number_read(nest, call, 1, is_signed);
    Number *result =
        choose(nest, numbers_compare(nest, a, b, strstr(name, "min") ? -1 : 1, 0), a, b);
    if (result)
        result->is_exact = width_of(call) == WORD_BITS || word_matches(name, "llvm.s*");
    return result;
}

static const Number *merge(Nest *nest, LLVMValueRef phi) {
    Number *result = number_new(nest, NULL, true);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Set where = edge_domain(nest, nest_block(nest, LLVMGetIncomingBlock(phi, i)),
                                LLVMGetInstructionParent(phi));
        add_choice(nest, &result, where, operand(nest, phi, i));
    }
    return result;
}

static const Number *unless_wrapped(const Nest *nest, const Number *number, LLVMValueRef value,
                                    bool is_promised) {
    return number ? NEW(nest->realm, Number, number->cases, number->base,
                        width_of(value) == WORD_BITS || (number->is_exact && is_promised))
                  : NULL;
}

/* The second operand if it is a constant, or else 0. */
static int64_t amount_of(LLVMValueRef value) {
    LLVMValueRef amount = LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    return amount ? LLVMConstIntGetSExtValue(amount) : 0;
}

static const Number *calculate(Nest *nest, LLVMValueRef value) {
    LLVMOpcode opcode = opcode_of(value);
    int64_t amount = amount_of(value);
    int64_t power = amount > 0 && amount < LONGEST_SHIFT ? INT64_C(1) << amount : 0;
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) {
        const Number *first = operand(nest, value, 0);
        return unless_wrapped(nest,
                              number_combine(nest, first, (opcode == LLVMAdd) - (opcode == LLVMSub),
                                             operand(nest, value, 1)),
                              value, LLVMGetNSW(value));
    }
    if ((opcode == LLVMShl && power) || (opcode == LLVMSDiv && amount == -1)) {
        const Number *first = operand(nest, value, 0);
        return unless_wrapped(
            nest, number_combine(nest, first, 0, number_constant(nest, power ? power : -1)), value,
            !power || LLVMGetNSW(value));
    }
    if (nature_of(nest, value) == NATURE_FIXED)
        return NULL;
    return opcode == LLVMAShr && power
               ? divide_exactly(nest, value, number_read(nest, value, 0, true), power)
           : opcode == LLVMSDiv && amount > 0
               ? divide_exactly(nest, value, number_read(nest, value, 0, true), amount)
               : NULL;
}

/* A fixed value is taken apart only by sums, products and casts. */
static bool is_leaf(const Nest *nest, LLVMValueRef value) {
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMGetElementPtr)
        return LLVMIsAInstruction(value) && !nest_home(nest, value);
    if (nature_of(nest, value) != NATURE_FIXED)
        return false;
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc)
        return width_of(LLVMGetOperand(value, 0)) == 1;
    return !LLVMIsAInstruction(value) ||
           (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul &&
            !(opcode == LLVMShl && amount_of(value) > 0) &&
            !(opcode == LLVMSDiv && amount_of(value) == -1));
}

static const Number *leaf(Nest *nest, LLVMValueRef value) {
    bool is_base = LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
    const Input *input = input_take(nest, (Input){value, is_base ? INPUT_BASE : INPUT_SIZE});
    return !input    ? NULL
           : is_base ? number_simple(nest, (Affine){}, input)
                     : number_simple(nest, affine_symbol(input->symbol), NULL);
}

static const Number *evaluate(Nest *nest, LLVMValueRef value) {
    if (width_of(value) == 1 || width_of(value) > WORD_BITS)
        return NULL;
    if (LLVMIsAConstantInt(value))
        return number_constant(nest, LLVMConstIntGetSExtValue(value));
    if (is_leaf(nest, value))
        return leaf(nest, value);
    const Number *yes = NULL;
    switch (opcode_of(value)) {
    case LLVMGetElementPtr:
        return address_of(nest, value);
    case LLVMSExt:
    case LLVMZExt:
        return number_read(nest, value, 0, opcode_of(value) == LLVMSExt);
    case LLVMTrunc:
        return unless_wrapped(nest, operand(nest, value, 0), value, false);
    case LLVMSelect:
        yes = operand(nest, value, 1);
        const Number *no = operand(nest, value, 2);
        return choose(nest, condition_of(nest, LLVMGetOperand(value, 0), nest_level(nest, value)),
                      yes, no);
    case LLVMPHI:
        return nest_level_of_phi(nest, value) ? NULL : merge(nest, value);
    case LLVMCall:
        return extreme_of(nest, value);
    default:
        return LLVMIsABinaryOperator(value) ? calculate(nest, value) : NULL;
    }
}

const Number *number_of(Nest *nest, LLVMValueRef value, const Level *place) {
    if (!value_is_at_hand(nest, value, place))
        return NULL;
    if (!g_hash_table_contains(nest->numbers, value))
        g_hash_table_insert(nest->numbers, value, (void *)evaluate(nest, value));
    return g_hash_table_lookup(nest->numbers, value);
}
