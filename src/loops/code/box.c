/* An affine form has its extremes at corners. */
#include "loops/code/box.h"

#include <stdlib.h>

Box box_everywhere(void) {
    Box box;
    for (unsigned symbol = 0; symbol < FIRST_SIZE; symbol++)
        box.of[symbol] = (Span){index_constant(-INDEX_FAR), index_constant(INDEX_FAR)};
    return box;
}

Index span_length(const Code *code, Span span) {
    return index_plus(index_add(code, span.high, -1, span.low), 1);
}

LLVMValueRef span_is_filled(const Code *code, Span span) {
    return index_at_least(code, span.high, span.low);
}

Span span_select(const Code *code, LLVMValueRef truth, Span yes, Span no) {
    Index low = index_select(code, truth, yes.low, no.low);
    return (Span){low, index_select(code, truth, yes.high, no.high)};
}

Span span_join(const Code *code, Span a, Span b) {
    Index low = index_min(code, a.low, b.low);
    Span both = {low, index_max(code, a.high, b.high)};
    both = span_select(code, span_is_filled(code, b), both, a);
    return span_select(code, span_is_filled(code, a), both, b);
}

typedef struct {
    unsigned count;
    Index bases[SYMBOLS];
    int64_t factors[SYMBOLS];
    int64_t constant;
} Corner;

/* Equal bases come together, so that they can cancel. */
static Corner corner_of(const Code *code, const Box *box, const Affine *form, int64_t side) {
    Corner corner = {.constant = form->constant};
    for (unsigned symbol = 0; symbol < SYMBOLS; symbol++) {
        int64_t factor = form->of[symbol];
        if (!factor)
            continue;
        Index index = symbol >= FIRST_SIZE ? code->sizes[symbol - FIRST_SIZE]
                      : factor * side > 0  ? box->of[symbol].high
                                           : box->of[symbol].low;
        corner.constant =
            index_add(code, index_constant(corner.constant), factor, index_constant(index.offset))
                .offset;
        index.offset = 0;
        if (index.opposite) {
            index = (Index){index.opposite, 0, -index.most, -index.least};
            factor = -factor;
        }
        unsigned at = 0;
        while (at < corner.count && corner.bases[at].base != index.base)
            at++;
        corner.count = MAX(corner.count, at + 1);
        corner.bases[at] = index;
        corner.factors[at] += index.base ? factor : 0;
    }
    return corner;
}

static Index extreme(const Code *code, const Box *box, const Affine *form, int64_t side) {
    Corner corner = corner_of(code, box, form, side);
    Index sum = index_constant(corner.constant);
    for (unsigned at = corner.count; at-- > 0;)
        sum = index_add(code, sum, corner.factors[at], corner.bases[at]);
    return sum;
}

Index box_least(const Code *code, const Box *box, const Affine *form) {
    return extreme(code, box, form, -1);
}

bool box_knows(const Code *code, const Box *box, const Affine *form) {
    Corner corner = corner_of(code, box, form, -1);
    for (unsigned at = 0; at < corner.count; at++)
        if (corner.factors[at])
            return false;
    return true;
}

Hash box_family(const Code *code, const Box *box, const Affine *form, int64_t *constant) {
    Corner corner = corner_of(code, box, form, -1);
    Hash family = 0;
    for (unsigned at = 0; at < corner.count; at++)
        family += corner.factors[at] ? hash_number(GPOINTER_TO_SIZE(corner.bases[at].base),
                                                   (uint64_t)corner.factors[at])
                                     : 0;
    *constant = corner.constant;
    return family;
}

Index code_polynomial(const Code *code, const Polynomial *polynomial) {
    Index sum = index_constant(0);
    for (unsigned i = 0; i < polynomial->count; i++) {
        Index product = index_constant(1);
        FOR_EACH_SYMBOL (symbol, polynomial->monomials[i])
            product = index_multiply(code, product, code->sizes[symbol - FIRST_SIZE]);
        sum = index_add(code, sum, polynomial->monomials[i].factor, product);
    }
    return sum;
}

/* At the corner on one side of each bound that does not involve `dim`. */
static LLVMValueRef holds(const Code *code, const Box *box, Region region, int64_t side,
                          unsigned dim) {
    LLVMValueRef all = truth_constant(code, true);
    FOR_EACH_BOUND (bound, region)
        if (dim == NO_DIM || !bound->of[dim])
            all =
                truth_and(code, all,
                          index_at_least(code, extreme(code, box, bound, side), index_constant(0)));
    return all;
}

LLVMValueRef box_is_inside(const Code *code, const Box *box, Region region) {
    return holds(code, box, region, -1, NO_DIM);
}

LLVMValueRef box_may_meet(const Code *code, const Box *box, Region region) {
    return holds(code, box, region, 1, NO_DIM);
}

LLVMValueRef box_satisfies(const Code *code, const Box *box, Condition condition) {
    LLVMValueRef any = truth_constant(code, false);
    for (unsigned i = 0; i < condition.count; i++)
        any = truth_or(code, any, box_is_inside(code, box, condition.regions[i]));
    return any;
}

static Span clip(const Code *code, const Box *box, Region region, unsigned dim, int64_t side) {
    Span span = box->of[dim];
    FOR_EACH_BOUND (bound, region) {
        Affine rest = *bound;
        Index factor = index_constant(llabs(bound->of[dim]));
        rest.of[dim] = 0;
        if (bound->of[dim] < 0)
            span.high = index_min(code, span.high,
                                  index_divide(code, extreme(code, box, &rest, side), factor));
        rest = affine_scale(-1, rest);
        if (bound->of[dim] > 0)
            span.low = index_max(code, span.low,
                                 index_divide_up(code, extreme(code, box, &rest, -side), factor));
    }
    span.high =
        index_select(code, holds(code, box, region, 1, dim), span.high, index_plus(span.low, -1));
    return span;
}

Span box_reach(const Code *code, const Box *box, Region region, unsigned dim) {
    return clip(code, box, region, dim, 1);
}

Span box_core(const Code *code, const Box *box, Region region, unsigned dim) {
    return clip(code, box, region, dim, -1);
}

Span box_cover(const Code *code, const Box *box, Condition condition, unsigned dim) {
    Span all = span_from(index_constant(0), 0);
    for (unsigned i = 0; i < condition.count; i++)
        all = span_join(code, all, box_reach(code, box, condition.regions[i], dim));
    return all;
}
