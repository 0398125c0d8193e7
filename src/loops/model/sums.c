/* A sum is flattened into signed products. */
#include "loops/model/sums.h"

enum { MOST_ADDENDS = 64, MOST_FACTORS = 8 };

typedef struct {
    bool is_negative;
    unsigned count;
    const Term *factors[MOST_FACTORS];
} Product;

typedef struct {
    unsigned count;
    Product addends[MOST_ADDENDS];
    bool is_too_long;
    bool may_fuse;
    LLVMFastMathFlags flags; /* That all its operations have. */
} Sum;

static unsigned multiply_add(void) {
    static const char NAME[] = "llvm.fmuladd";
    return LLVMLookupIntrinsicID(NAME, sizeof NAME - 1);
}

bool term_is_multiply_add(const Term *term) {
    return term->operation.opcode == LLVMCall && term->operation.detail == multiply_add();
}

static bool is_integer(const Term *term) {
    return LLVMGetTypeKind(term->type) == LLVMIntegerTypeKind;
}

/* That of the integer operation of the same meaning, LLVMFNeg, or LLVMCall for a multiply-add. 0
 * for anything that may not be regrouped. */
static LLVMOpcode role_of(const Term *term) {
    Operation operation = term->operation;
    if (is_integer(term))
        return operation.opcode == LLVMCall ? 0 : operation.opcode;
    if (!(operation.flags & LLVMFastMathAllowReassoc))
        return 0;
    return operation.opcode == LLVMFAdd                                 ? LLVMAdd
           : operation.opcode == LLVMFSub                               ? LLVMSub
           : operation.opcode == LLVMFMul                               ? LLVMMul
           : operation.opcode == LLVMFNeg || term_is_multiply_add(term) ? operation.opcode
                                                                        : 0;
}

static void add_factor(Sum *sum, Product *product, const Term *term) {
    LLVMOpcode role = role_of(term);
    if (role == LLVMMul || role == LLVMFNeg) {
        product->is_negative ^= role == LLVMFNeg;
        for (unsigned i = 0; i < term->count; i++)
            add_factor(sum, product, term->operands[i]);
    } else if (product->count < MOST_FACTORS) {
        product->factors[product->count++] = term;
    } else {
        sum->is_too_long = true;
    }
}

static void add_addends(Sum *sum, Product scale, const Term *term);

static bool is_sum_of_products(const Term *term) {
    return role_of(term) == LLVMCall ||
           ((role_of(term) == LLVMAdd || role_of(term) == LLVMSub) &&
            role_of(term->operands[0]) == LLVMMul && role_of(term->operands[1]) == LLVMMul);
}

/* In alpha * (a * b + c * d), alpha is taken inside. */
static void add_product(Sum *sum, Product product) {
    unsigned varying = 0, last = 0;
    for (unsigned i = 0; i < product.count; i++) {
        varying += product.factors[i]->dims != 0;
        last = product.factors[i]->dims ? i : last;
    }
    const Term *inner = product.factors[last];
    if (varying == 1 && is_sum_of_products(inner)) {
        product.factors[last] = product.factors[--product.count];
        add_addends(sum, product, inner);
    } else if (sum->count < MOST_ADDENDS) {
        sum->addends[sum->count++] = product;
    } else {
        sum->is_too_long = true;
    }
}

static void add_addends(Sum *sum, Product scale, const Term *term) {
    LLVMOpcode role = role_of(term);
    Product product = scale;
    if (role != LLVMAdd && role != LLVMSub && role != LLVMCall) {
        add_factor(sum, &product, term);
        add_product(sum, product);
        return;
    }
    sum->flags &= term->operation.flags;
    sum->may_fuse |= role == LLVMCall || (term->operation.flags & LLVMFastMathAllowContract);
    if (role == LLVMCall) {
        add_factor(sum, &product, term->operands[0]);
        add_factor(sum, &product, term->operands[1]);
        add_product(sum, product);
    } else {
        add_addends(sum, scale, term->operands[0]);
    }
    scale.is_negative ^= role == LLVMSub;
    add_addends(sum, scale, term->operands[term->count - 1]);
}

/* The addend that is the accumulator alone, if no other holds it. */
static const Product *flatten(const Term *value, Sum *sum) {
    *sum = (Sum){.flags = LLVMFastMathAll};
    add_addends(sum, (Product){}, value);
    const Product *own = NULL;
    unsigned holders = 0;
    for (const Product *addend = sum->addends; addend < sum->addends + sum->count; addend++) {
        for (unsigned i = 0; i < addend->count; i++) {
            holders += addend->factors[i]->has_accumulator;
            own = addend->factors[i]->has_accumulator ? addend : own;
        }
    }
    return own && holders == 1 && own->count == 1 && own->factors[0]->kind == TERM_ELEMENT &&
                   !own->is_negative && sum->count > 1 && !sum->is_too_long
               ? own
               : NULL;
}

bool term_is_reduction(const Term *value) {
    Sum sum;
    return flatten(value, &sum) != NULL;
}

typedef struct {
    Realm *realm;
    const unsigned *counts;
    LLVMFastMathFlags flags;
} Regrouping;

static const Term *apply(const Regrouping *regrouping, LLVMOpcode integer, LLVMOpcode real,
                         const Term *a, const Term *b) {
    Operation operation =
        is_integer(a) ? (Operation){integer} : (Operation){real, 0, regrouping->flags};
    return term_operation(regrouping->realm, operation, a, b, NULL);
}

static unsigned registers_of(const Regrouping *regrouping, const Term *term) {
    unsigned registers = 1;
    FOR_EACH_DIM (dim, term->dims)
        registers *= regrouping->counts[dim];
    return registers;
}

/* Multiplies the two factors whose product takes the fewest registers and varies with the fewest
 * dims. */
static void multiply_cheapest(const Regrouping *regrouping, Product *product) {
    unsigned best[] = {0, 1}, least = G_MAXUINT;
    for (unsigned i = 0; i < product->count; i++) {
        for (unsigned j = i + 1; j < product->count; j++) {
            Term both = {.dims = product->factors[i]->dims | product->factors[j]->dims};
            unsigned cost = dims_count(both.dims) * G_MAXUINT16 + registers_of(regrouping, &both);
            if (cost < least) {
                least = cost;
                best[0] = i;
                best[1] = j;
            }
        }
    }
    product->factors[best[0]] =
        apply(regrouping, LLVMMul, LLVMFMul, product->factors[best[0]], product->factors[best[1]]);
    product->factors[best[1]] = product->factors[--product->count];
}

const Term *term_regroup(Realm *realm, const Term *value, const unsigned *counts) {
    Sum sum;
    const Product *own = flatten(value, &sum);
    if (!own)
        return value;
    Regrouping regrouping = {realm, counts, sum.flags};
    const Term *total = own->factors[0];
    for (Product *addend = sum.addends; addend < sum.addends + sum.count; addend++) {
        if (addend == own)
            continue;
        while (addend->count > (sum.may_fuse ? 2U : 1U))
            multiply_cheapest(&regrouping, addend);
        const Term *first = addend->factors[0];
        if (addend->count == 2)
            total = term_operation(
                realm, (Operation){LLVMCall, multiply_add(), sum.flags},
                addend->is_negative ? apply(&regrouping, 0, LLVMFNeg, first, NULL) : first,
                addend->factors[1], total);
        else
            total = addend->is_negative ? apply(&regrouping, LLVMSub, LLVMFSub, total, first)
                                        : apply(&regrouping, LLVMAdd, LLVMFAdd, total, first);
    }
    return total;
}
