/* What is packed is the largest expression that varies with one side of the register tile, so
 * scaling it or choosing a triangle is paid for once. */
#include "loops/plan/operands.h"

#include "loops/plan/phases.h"

#include <llvm-c/Target.h>

typedef struct {
    const Plan *plan;
    Phase *phase;
    GPtrArray *disturbed; /* Arrays. */
} Choosing;

static bool is_calm(const Choosing *choosing, const Term *term) {
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    term_collect(term, TERM_ELEMENT, reads);
    FOR_EACH_ITEM (const Term, read, reads)
        if (g_ptr_array_find(choosing->disturbed, read->array, NULL))
            return false;
    return !term->has_accumulator && !term_has_root(term);
}

/* The first tier that comes back to the operand's elements, after the last that moves on to others
 * than a panel for each tile of `dim` could hold. */
static unsigned find_scope(const Plan *plan, const Term *operand, unsigned dim) {
    unsigned scope = plan->tier_count;
    for (unsigned tier = plan->tier_count; tier-- > 0;) {
        const Stratum *stratum = &plan->tiers[tier];
        if (stratum->is_single || stratum->dim == dim)
            continue;
        if (operand->dims & DIM(stratum->dim))
            break;
        scope = tier;
    }
    return scope;
}

static bool is_lengthwise(const Plan *plan, const Term *operand, unsigned dim) {
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    term_collect(operand, TERM_CASES, cases);
    return dim != plan->layout.vector && cases->len == 0 && term_direction(operand, plan->stream);
}

static bool try_to_pack(const Choosing *choosing, const Term *term) {
    const Plan *plan = choosing->plan;
    Dims sides = term->dims & plan_tiled_dims(plan);
    unsigned dim = dims_first(sides);
    LLVMTargetDataRef target =
        LLVMGetModuleDataLayout(LLVMGetGlobalParent(plan->model->nest->function));
    uint64_t bits = LLVMSizeOfTypeInBits(target, term->type),
             bytes = LLVMABISizeOfType(target, term->type);
    if (dims_count(sides) != 1 || !(sides & plan->layout.packs) ||
        plan->layout.vector == plan->stream || choosing->phase->core->settled ||
        term->history == (READ_SEES_WRITES | READ_PRECEDES_WRITES) || bits != CHAR_BIT * bytes ||
        (!plan_tier_before(plan, plan->stream, plan->tier_count) &&
         !(plan->bounded & DIM(plan->stream))))
        return false;
    Pack pack = {term, dim, find_scope(plan, term, dim), is_lengthwise(plan, term, dim),
                 (int64_t)bytes};
    if (pack.scope < plan->tier_count)
        g_ptr_array_add(choosing->phase->packs, realm_copy(plan->model->realm, &pack, sizeof pack));
    return pack.scope < plan->tier_count;
}

/* The back end may fuse a product with the sum that takes it, so those two stay together. */
static bool may_part(const Term *term, const Term *user) {
    return !user || term->operation.opcode != LLVMFMul ||
           !(term->operation.flags & LLVMFastMathAllowContract) ||
           (term->operation.flags & LLVMFastMathAllowReassoc) ||
           (user->operation.opcode != LLVMFAdd && user->operation.opcode != LLVMFSub);
}

static void choose(const Choosing *choosing, const Term *term, const Term *user) {
    bool is_free = term->dims && is_calm(choosing, term) && may_part(term, user);
    if (is_free && !(term->dims & DIM(choosing->plan->stream)))
        g_ptr_array_add(choosing->phase->steady, (void *)term);
    else if (!is_free || !try_to_pack(choosing, term))
        for (unsigned i = 0; term->kind != TERM_CASES && i < term->count; i++)
            choose(choosing, term->operands[i], term);
}

void operands_choose(const Plan *plan, Phase *phase, const GPtrArray *ties) {
    g_autoptr(GPtrArray) disturbed = g_ptr_array_new();
    FOR_EACH_ITEM (const Array, array, plan->model->arrays)
        if (phase->core && array->is_written && phase_disturbs(plan, phase, ties, array))
            g_ptr_array_add(disturbed, (void *)array);
    FOR_EACH_ITEM (const Chore, chore, phase->chores)
        if (chore->is_core)
            choose(&(Choosing){plan, phase, disturbed}, chore->value, NULL);
}
