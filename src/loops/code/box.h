/* Affine forms and conditions over a box of counters, in generated code. */
#pragma once

#include "loops/code/index.h"
#include "support/hash.h"

/* With every counter free. */
Box box_everywhere(void);

static inline Span span_point(Index index) {
    return (Span){index, index};
}

static inline Span span_from(Index low, int64_t length) {
    return (Span){low, index_plus(low, length - 1)};
}

/* Not positive if it is empty. */
Index span_length(const Code *code, Span span);
LLVMValueRef span_is_filled(const Code *code, Span span);
Span span_select(const Code *code, LLVMValueRef truth, Span yes, Span no);

/* The least span that holds both, of which either may be empty. */
Span span_join(const Code *code, Span a, Span b);

/* The form's least value in the box. */
Index box_least(const Code *code, const Box *box, const Affine *form);

/* Whether its least is known while generating. */
bool box_knows(const Code *code, const Box *box, const Affine *form);

/* Its least is this constant more than what forms with the same hash have in common. */
Hash box_family(const Code *code, const Box *box, const Affine *form, int64_t *constant);

/* Of one in sizes alone. */
Index code_polynomial(const Code *code, const Polynomial *polynomial);

/* Whether the whole box is in the region; in one of the condition's. */
LLVMValueRef box_is_inside(const Code *code, const Box *box, Region region);
LLVMValueRef box_satisfies(const Code *code, const Box *box, Condition condition);

/* False only if no point of the box is in the region. */
LLVMValueRef box_may_meet(const Code *code, const Box *box, Region region);

/* The part of one of the box's sides outside which it has no point of the region; of the condition.
 */
Span box_reach(const Code *code, const Box *box, Region region, unsigned dim);
Span box_cover(const Code *code, const Box *box, Condition condition, unsigned dim);

/* The part along which the bounds that involve that dim hold throughout the box. */
Span box_core(const Code *code, const Box *box, Region region, unsigned dim);
