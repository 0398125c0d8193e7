/* Each phi that steps evenly is its start plus its step times the iterations so far. */
#include "loops/nest/counters.h"

#include "ir/phi.h"
#include "loops/nest/conditions.h"
#include "loops/nest/inputs.h"
#include "loops/nest/numbers.h"

static const Number *step_of(Nest *nest, const Level *level, LLVMValueRef phi);

/* The one bound from which on the loop is left; or NULL. */
static const Affine *find_end(Nest *nest, const Level *level) {
    const Set *leaves = loop_exits(nest, level);
    Condition exits = leaves ? set_condition(*leaves) : (Condition){};
    const Affine *end = NULL;
    for (unsigned i = 0; exits.count == 1 && set_is_plain(*leaves) && i < exits.regions->count; i++)
        end = exits.regions->bounds[i].of[level->depth - 1] == 1 ? &exits.regions->bounds[i] : end;
    return end && exits.regions->count == 1U + region_is_tight(*exits.regions, end) ? end : NULL;
}

static const Number *first_count(Nest *nest, const Level *level);

/* The loop around it is not defined yet, so what is found on the way is not kept. */
static const Number *find_count(Nest *nest, const Level *level) {
    GHashTable *numbers = nest->numbers, *conditions = nest->conditions;
    nest->numbers = realm_table(nest->realm);
    nest->conditions = realm_table(nest->realm);
    const Affine *end = counters_define(nest, level) ? find_end(nest, level) : NULL;
    Number *count =
        end ? number_combine(nest, number_simple(nest, affine_solve(*end, level->depth - 1), NULL),
                             -1, first_count(nest, level))
            : NULL;
    nest->numbers = numbers;
    nest->conditions = conditions;
    if (!count)
        return NULL;
    FOR_EACH_ITEM (const Case, one, count->cases)
        g_ptr_array_add(nest->demands, NEW(nest->realm, Demand, nest_block(nest, level->preheader),
                                           one->where, one->value));
    count->is_exact = true;
    return count;
}

/* Of an inner loop. Each phi of each loop around it asks, which would take exponential time. */
static const Number *count_iterations(Nest *nest, const Level *level) {
    if (!g_hash_table_contains(nest->counts, level))
        g_hash_table_insert(nest->counts, (void *)level, (void *)find_count(nest, level));
    return g_hash_table_lookup(nest->counts, level);
}

/* What an addition adds, which is its value if its other operand is 0. */
static const Number *amount_of(Nest *nest, const Level *level, LLVMValueRef addition) {
    GHashTable *numbers = nest->numbers;
    nest->numbers = realm_table(nest->realm);
    g_hash_table_insert(nest->numbers, increment_operand(nest, addition),
                        number_simple(nest, (Affine){}, NULL));
    const Number *amount = number_of(nest, addition, level);
    nest->numbers = numbers;
    return amount;
}

/* What an iteration adds. */
static const Number *step_of(Nest *nest, const Level *level, LLVMValueRef phi) {
    const Number *step = number_simple(nest, (Affine){}, NULL);
    for (LLVMValueRef link = phi_value(phi, level->latch); link != phi;) {
        const Level *inner = nest_level_of_phi(nest, link);
        const Number *count = inner ? count_iterations(nest, inner) : NULL;
        step = number_combine(nest, step, 1,
                              inner ? number_combine(nest, count, 0, step_of(nest, inner, link))
                                    : amount_of(nest, level, link));
        link = inner ? phi_value(link, inner->preheader) : increment_operand(nest, link);
    }
    return step;
}

static const Number *start_of(Nest *nest, const Level *level, LLVMValueRef phi) {
    return number_of(nest, phi_value(phi, level->preheader), level->outer);
}

/* 1 or -1 if the phi can serve as the counter, or else 0. */
static int64_t direction_of(Nest *nest, const Level *level, LLVMValueRef phi) {
    const Number *step = phi_is_counter(nest, phi) ? step_of(nest, level, phi) : NULL;
    const Number *start = step ? start_of(nest, level, phi) : NULL;
    Affine amount;
    if (!start || start->base || step->cases->len != 1 ||
        !polynomial_to_affine(&((const Case *)step->cases->pdata[0])->value, &amount))
        return 0;
    FOR_EACH_ITEM (const Case, one, start->cases)
        if (!polynomial_to_affine(&one->value, NULL))
            return 0;
    return affine_is_constant(&amount) && llabs(amount.constant) == 1 ? amount.constant : 0;
}

/* Of its uses, or of its next value's, those that do more than count and test. */
static unsigned count_uses(const Level *level, LLVMValueRef phi) {
    LLVMValueRef next = phi_value(phi, level->latch);
    unsigned uses = 0;
    FOR_EACH_USE (use, phi)
        uses += LLVMGetUser(use) != next && !LLVMIsAICmpInst(LLVMGetUser(use));
    FOR_EACH_USE (use, next)
        uses += LLVMGetUser(use) != phi && !LLVMIsAICmpInst(LLVMGetUser(use));
    return uses;
}

/* The counter is the source's own where it can be, so that subscripts are simple. */
static const Number *first_count(Nest *nest, const Level *level) {
    LLVMValueRef best = NULL;
    FOR_EACH_PHI (phi, level->header)
        if (direction_of(nest, level, phi) &&
            (!best || count_uses(level, phi) > count_uses(level, best)))
            best = phi;
    const Number *zero = number_simple(nest, (Affine){}, NULL);
    if (!best)
        return zero;
    int64_t direction = direction_of(nest, level, best);
    return number_combine(nest, zero, direction, start_of(nest, level, best));
}

const Set *counters_define(Nest *nest, const Level *level) {
    const Number *counter = number_simple(nest, affine_symbol(level->depth - 1), NULL);
    const Number *first = first_count(nest, level);
    Number *iterations = number_combine(nest, counter, -1, first);
    if (!iterations)
        return NULL;
    iterations->is_exact = true;
    FOR_EACH_PHI (phi, level->header) {
        if (!phi_is_counter(nest, phi))
            continue;
        const Number *gain = number_combine(nest, step_of(nest, level, phi), 0, iterations);
        g_hash_table_insert(nest->numbers, phi,
                            number_combine(nest, start_of(nest, level, phi), 1, gain));
    }
    return numbers_compare(nest, counter, first, 1, 0);
}

const Set *loop_exits(Nest *nest, const Level *level) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(level->exiting);
    const Set *condition = condition_of(nest, LLVMGetCondition(exit), level);
    if (!condition || LLVMGetSuccessor(exit, 0) == level->exit)
        return condition;
    return set_stored(set_minus(nest->universe, *condition));
}
