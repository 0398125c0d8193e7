/* A tier is legal if no dependence that outer tiers have left goes back along its dim. */
#include "loops/plan/plan.h"

#include "loops/plan/chores.h"
#include "loops/plan/operands.h"
#include "loops/plan/parts.h"
#include "loops/plan/phases.h"

#include <math.h>

/* Operations in one step of a register tile, and iterations along a side of one. */
static const double LONGEST_STEP = 3000;
enum { WIDEST_TILE = 256 };

Dims plan_tiled_dims(const Plan *plan) {
    Dims dims = 0;
    for (unsigned i = 0; i + 1 < plan->order_count; i++)
        dims |= plan_extent(plan, plan->order[i]) > 1 ? DIM(plan->order[i]) : 0;
    return dims;
}

const Stratum *plan_tier_before(const Plan *plan, unsigned dim, unsigned tier) {
    while (tier-- > 0)
        if (plan->tiers[tier].dim == dim)
            return &plan->tiers[tier];
    return NULL;
}

static void adapt_layout(Plan *plan, const Hardware *hardware) {
    Layout *layout = &plan->layout;
    Dims open = band_open_dims(plan->band);
    if (!(open & DIM(layout->vector)) || !hardware->vector_bytes) {
        layout->vector = NO_DIM;
        layout->lanes = 1;
    }
    layout->unrolls &= hardware->may_unroll;
    for (unsigned i = 0; i < MOST_DEPTH; i++) {
        layout->counts[i] = hardware->may_unroll && (open & DIM(i)) ? layout->counts[i] : 1;
        if (open & DIM(layout->order[i]))
            plan->stream = plan->order[plan->order_count++] = layout->order[i];
    }
}

static void find_ranges(Plan *plan, const GPtrArray *chores) {
    const Model *model = plan->model;
    Set points = set_none(model->assumed);
    FOR_EACH_ITEM (const Chore, chore, chores)
        points = set_or(points, chore->domain);
    plan->points = set_condition(set_gist(points, model->assumed));
    Set given = points;
    for (unsigned symbol = FIRST_SIZE; symbol < FIRST_SIZE + model->nest->sizes; symbol++)
        if (shape_gives(&model->shape, symbol))
            given = set_given(given, symbol, model->shape.of[symbol - FIRST_SIZE]);
    for (unsigned dim = 0; dim < plan->band->depth; dim++) {
        plan->ranges[dim] = set_condition(set_gist(set_shadow(points, DIM(dim)), model->assumed));
        if (set_least(given, affine_symbol(dim), &plan->least[dim]) &&
            set_least(given, affine_scale(-1, affine_symbol(dim)), &plan->most[dim]))
            plan->bounded |= DIM(dim);
        plan->most[dim] = -plan->most[dim];
        /* The limits on sizes bound it too, but far beyond any that it will have. */
        if (set_symbols(set_gist(set_shadow(given, DIM(dim)), model->assumed)) >> FIRST_SIZE &&
            plan->most[dim] - plan->least[dim] >= WIDEST_TILE)
            plan->bounded &= ~DIM(dim);
    }
}

/* The stream's tiles end where the register tiles on a diagonal do. */
static int64_t stream_grain(const Plan *plan) {
    int64_t grain = plan->layout.vector == plan->stream ? plan_extent(plan, plan->stream) : 1;
    Dims diagonal = 0;
    for (unsigned i = 0; i < plan->points.count; i++)
        FOR_EACH_BOUND (bound, plan->points.regions[i])
            diagonal |= bound->of[plan->stream] ? affine_dims(bound) : 0;
    FOR_EACH_DIM (dim, diagonal & plan_tiled_dims(plan))
        for (int64_t once = grain; grain % plan_extent(plan, dim);)
            grain += once;
    return grain;
}

static void add_tier(Plan *plan, Stratum stratum) {
    stratum.is_single = (plan->bounded & DIM(stratum.dim)) &&
                        plan->most[stratum.dim] - plan->least[stratum.dim] < stratum.step;
    plan->tiers[plan->tier_count++] = stratum;
}

/* Each tile is a whole number of those inside it. */
static void list_tiers(Plan *plan) {
    Layout *layout = &plan->layout;
    int64_t inner[MOST_DEPTH], steps[MOST_TILES], grains[MOST_TILES];
    for (unsigned dim = 0; dim < MOST_DEPTH; dim++)
        inner[dim] = dim == plan->stream ? stream_grain(plan) : plan_extent(plan, dim);
    for (unsigned i = layout->tile_count; i-- > 0;) {
        int64_t grain = grains[i] = inner[layout->tiles[i].dim];
        inner[layout->tiles[i].dim] = steps[i] =
            (layout->tiles[i].size + grain - 1) / grain * grain;
    }
    for (unsigned i = 0; i < layout->tile_count; i++)
        if (layout->tiles[i].dim >= plan->band->kept && layout->tiles[i].dim < plan->band->depth)
            add_tier(plan, (Stratum){layout->tiles[i].dim, steps[i], grains[i]});
    for (unsigned i = 0; i + 1 < plan->order_count; i++)
        add_tier(plan, (Stratum){plan->order[i], plan_extent(plan, plan->order[i])});
}

/* The ties, each with its pairs that can lie in one register tile; NULL if a tier is not legal. */
static GPtrArray *follow_ties(const Plan *plan) {
    GPtrArray *left = realm_list(plan->model->realm);
    FOR_EACH_ITEM (const Tie, original, plan->band->ties) {
        Tie tie = *original;
        for (const Stratum *tier = plan->tiers; tier < plan->tiers + plan->tier_count; tier++) {
            Affine gap = tie_gap(plan->band, &tie, tier->dim);
            if (!tier->is_single && !tie.dependence->is_relaxed &&
                !(plan->band->forward & DIM(tier->dim)) &&
                !set_is_empty(set_where_negative(tie.pairs, gap)))
                return NULL;
            tie.pairs = set_where(
                set_where(tie.pairs, affine_add(affine_constant(tier->step - 1), -1, gap)),
                affine_plus(gap, tier->step - 1));
        }
        if (!set_is_empty(tie.pairs))
            g_ptr_array_add(left, realm_copy(plan->model->realm, &tie, sizeof tie));
    }
    return left;
}

static bool add_expansion(Plan *plan, const Term *element) {
    FOR_EACH_ITEM (const Expansion, expansion, plan->expansions)
        if (expansion->element->array == element->array)
            return subscripts_equal(expansion->element, element);
    Dims seen = 0;
    for (unsigned i = 0; i < element->array->rank; i++) {
        Dims dims = affine_dims(&element->subscripts->of[i]);
        if (dims_count(dims) != 1 || (dims & seen) ||
            llabs(element->subscripts->of[i].of[dims_first(dims)]) != 1)
            return false;
        seen |= dims;
    }
    Expansion *expansion = NEW(plan->model->realm, Expansion, element);
    while (expansion->scope < plan->tier_count && (plan->tiers[expansion->scope].is_single ||
                                                   (seen & DIM(plan->tiers[expansion->scope].dim))))
        expansion->scope++;
    g_ptr_array_add(plan->expansions, expansion);
    return true;
}

static bool find_expansions(Plan *plan, const GPtrArray *chores) {
    FOR_EACH_ITEM (const Chore, chore, chores)
        FOR_EACH_ITEM (const Term, element,
                       statement_accesses(&(Statement){chore->target, chore->value, chore->domain}))
            if (!element->array->base && !add_expansion(plan, element))
                return false;
    return true;
}

static bool is_of_modest_size(const Plan *plan, const GPtrArray *chores) {
    double operations = 0;
    FOR_EACH_ITEM (const Chore, chore, chores)
        operations += term_size(chore->value);
    for (unsigned i = 0; i < plan->order_count; i++)
        operations *= plan_extent(plan, plan->order[i]) <= WIDEST_TILE
                          ? (double)plan->layout.counts[plan->order[i]]
                          : (double)INFINITY;
    return operations <= LONGEST_STEP;
}

const Plan *plan_band(const Model *model, const Band *band, const Layout *layout,
                      const Hardware *hardware) {
    Realm *realm = model->realm;
    realm_renew(realm);
    Plan *plan = NEW(realm, Plan, model, band_skew(realm, band, layout->skews), *layout,
                     .phases = realm_list(realm), .expansions = realm_list(realm));
    adapt_layout(plan, hardware);
    GPtrArray *chores = chores_make(model, plan->band);
    find_ranges(plan, chores);
    list_tiers(plan);
    GPtrArray *ties =
        is_of_modest_size(plan, chores) && find_expansions(plan, chores) ? follow_ties(plan) : NULL;
    if (!ties || !phases_find(plan, chores, ties))
        return NULL;
    int direction = 0;
    FOR_EACH_ITEM (const Chore, chore, chores)
        if (plan->layout.vector != NO_DIM && (chore->members & NODE(band->principal)))
            direction = 2 * term_direction(chore->target, plan->layout.vector) +
                        term_direction(chore->value, plan->layout.vector);
    plan->descends = direction < 0;
    FOR_EACH_ITEM (Phase, phase, plan->phases)
        operands_choose(plan, phase, ties);
    return realm_is_spent(realm) ? NULL : plan;
}

GPtrArray *plan_schedule(const Model *model, const Sequence *schedule, const Hardware *hardware) {
    Wishes wishes;
    schedule_interpret(schedule, &wishes);
    realm_renew(model->realm);
    GPtrArray *plans = parts_find(model, MIN(wishes.kept, parts_most_kept(model)), wishes.grouping);
    if (plans->len > MOST_PARTS || realm_is_spent(model->realm))
        return NULL;
    for (unsigned i = 0; i < plans->len; i++)
        if (!(plans->pdata[i] =
                  (void *)plan_band(model, plans->pdata[i], &wishes.layouts[i], hardware)))
            return NULL;
    return plans;
}

GPtrArray *plan_what_is_legal(const Model *model, const Sequence *schedule,
                              const Hardware *hardware) {
    GPtrArray *plans = plan_schedule(model, schedule, hardware);
    if (plans)
        return plans;
    Sequence kept = {};
    for (const Gene *gene = schedule->genes; gene < schedule->genes + schedule->length; gene++) {
        sequence_append(&kept, *gene);
        GPtrArray *more = plan_schedule(model, &kept, hardware);
        kept.length -= !more && gene->kind > MOVE_PART;
        plans = more ? more : plans;
    }
    return plans;
}
