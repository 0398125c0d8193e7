/* In one step each chore in turn works through the tile, with the outermost dim slowest. Only its
 * accumulator passes from one place to another. */
#include "loops/plan/phases.h"

#include "loops/plan/chores.h"

typedef struct {
    Plan *plan;
    GPtrArray *chores;
    const GPtrArray *ties;
} Tiling;

static Chore *chore_at(const Tiling *tiling, unsigned index) {
    return tiling->chores->pdata[index];
}

static unsigned chore_of(const Tiling *tiling, unsigned member) {
    unsigned index = 0;
    while (!(chore_at(tiling, index)->members & NODE(member)))
        index++;
    return index;
}

static Affine gap(const Plan *plan, const Tie *tie, unsigned dim) {
    return tie_gap(plan->band, tie, dim);
}

static bool ever_goes_back(Set pairs, Affine gap) {
    return !set_is_empty(set_where_negative(pairs, gap));
}

static bool ever_moves(const Plan *plan, const Tie *tie, Set pairs, Dims dims) {
    FOR_EACH_DIM (dim, dims)
        if (ever_goes_back(pairs, gap(plan, tie, dim)) ||
            ever_goes_back(pairs, affine_scale(-1, gap(plan, tie, dim))))
            return true;
    return false;
}

/* Along a clean stream, each place in the tile is in the core's domain at every step. */
static Set clean_pairs(const Plan *plan, const Tie *tie, const Chore *core) {
    Mapping first = plan->band->members[tie->from].place,
            second = mapping_primed(plan->band->members[tie->to].place);
    Affine step = first.of[plan->stream];
    first.of[plan->stream] = second.of[plan->stream];
    second.of[plan->stream] = step;
    return set_and(tie->pairs, set_and(set_pull_pairs(core->domain, &first),
                                       set_pull_pairs(core->domain, &second)));
}

static bool joins_targets(const Tie *tie) {
    return tie->dependence->source == tie->dependence->from->target &&
           tie->dependence->sink == tie->dependence->to->target;
}

/* Whether pairs of one chore in one step are updates of one register, in an order that will do. */
static bool is_chain(const Plan *plan, const Chore *chore, const Tie *tie, Set pairs) {
    if (!joins_targets(tie) || chore->settled || ever_moves(plan, tie, pairs, chore->target->dims))
        return false;
    if (tie->dependence->is_relaxed)
        return chore->is_reduction;
    if (ever_moves(plan, tie, pairs, DIM(plan->layout.vector) & dims_below(MOST_DEPTH)))
        return false;
    for (unsigned i = 0; i < plan->order_count; i++) {
        if (ever_goes_back(pairs, gap(plan, tie, plan->order[i])))
            return false;
        pairs = set_where_zero(pairs, gap(plan, tie, plan->order[i]));
    }
    return true;
}

/* The pairs that may fall in one step. */
static Set step_pairs(const Tiling *tiling, const Tie *tie, const Chore *core) {
    const Plan *plan = tiling->plan;
    Affine along = gap(plan, tie, plan->stream);
    Set pairs = set_where_zero(tie->pairs, along);
    if (plan->layout.vector != plan->stream ||
        !chore_at(tiling, chore_of(tiling, tie->from))->is_core ||
        !chore_at(tiling, chore_of(tiling, tie->to))->is_core)
        return pairs;
    int64_t reach = plan_extent(plan, plan->stream) - 1;
    return set_or(pairs, set_where(set_where(clean_pairs(plan, tie, core),
                                             affine_add(affine_constant(reach), -1, along)),
                                   affine_plus(along, reach)));
}

/* NULL if there is no order for one step. */
static GPtrArray *order_step(const Tiling *tiling, Nodes nodes, const Chore *core) {
    const Plan *plan = tiling->plan;
    Precedence precedence = {};
    FOR_EACH_ITEM (const Tie, tie, tiling->ties) {
        unsigned from = chore_of(tiling, tie->from), to = chore_of(tiling, tie->to);
        bool is_relaxed = tie->dependence->is_relaxed;
        if (((NODE(from) | NODE(to)) & ~nodes) || (is_relaxed && from != to))
            continue;
        if (!is_relaxed && ever_goes_back(tie->pairs, gap(plan, tie, plan->stream)))
            return NULL;
        Set pairs = step_pairs(tiling, tie, core);
        if (set_is_empty(pairs))
            continue;
        if (from == to && !is_chain(plan, chore_at(tiling, from), tie, pairs))
            return NULL;
        precedence.before[to] |= NODE(from);
    }
    Nodes components[MOST_NODES];
    unsigned count = cycles_order(precedence, nodes, components);
    GPtrArray *chores = realm_list(plan->model->realm);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(chores, chore_at(tiling, (unsigned)__builtin_ctz(components[i])));
    return count == (unsigned)__builtin_popcount(nodes) ? chores : NULL;
}

static bool is_in_core(const Phase *phase, unsigned member, const Chore **chore) {
    FOR_EACH_ITEM (const Chore, one, phase->chores)
        *chore = one->is_core && (one->members & NODE(member)) ? one : *chore;
    return *chore != NULL;
}

bool phase_disturbs(const Plan *plan, const Phase *phase, const GPtrArray *ties,
                    const Array *array) {
    FOR_EACH_ITEM (const Tie, tie, ties) {
        const Chore *from = NULL, *to = NULL;
        if (tie->dependence->source->array != array || !is_in_core(phase, tie->from, &from) ||
            !is_in_core(phase, tie->to, &to))
            continue;
        Set pairs = clean_pairs(plan, tie, phase->core);
        if (!set_is_empty(pairs) &&
            (!joins_targets(tie) || !subscripts_equal(from->target, to->target) || from->settled ||
             ever_moves(plan, tie, pairs, from->target->dims)))
            return true;
    }
    return false;
}

static const Chore *mark_core(const Tiling *tiling, Nodes nodes) {
    const Band *band = tiling->plan->band;
    const Chore *core = NULL;
    unsigned most = 0;
    for (unsigned member = 0; member < band->count; member++) {
        unsigned weight = nodes & NODE(chore_of(tiling, member))
                              ? statement_weight(band->members[member].statement)
                              : 0;
        core = weight > most ? chore_at(tiling, chore_of(tiling, member)) : core;
        most = MAX(most, weight);
    }
    for (unsigned i = 0; core && i < tiling->chores->len; i++)
        if (nodes & NODE(i))
            chore_at(tiling, i)->is_core = set_equal(chore_at(tiling, i)->domain, core->domain);
    return core;
}

/* Lanes may share a target only as partial sums along a clean stream. */
static bool promote(const Tiling *tiling, Phase *phase) {
    const Plan *plan = tiling->plan;
    Dims vector = DIM(plan->layout.vector) & dims_below(MOST_DEPTH);
    FOR_EACH_ITEM (Chore, chore, phase->chores) {
        chore->is_promoted = chore->is_core && !(chore->target->dims & DIM(plan->stream)) &&
                             !phase_disturbs(plan, phase, tiling->ties, chore->target->array);
        bool is_scalar = (chore->settled & vector) ||
                         (plan->layout.vector == plan->stream && phase->core && !chore->is_core);
        if (vector && !is_scalar && !(chore->target->dims & vector) &&
            !(plan->layout.vector == plan->stream && chore->is_promoted && chore->is_reduction &&
              !chore->target->array->is_spared))
            return false;
    }
    return true;
}

static bool is_point(const Tiling *tiling, Nodes nodes) {
    unsigned index = (unsigned)__builtin_ctz(nodes);
    FOR_EACH_ITEM (const Tie, tie, tiling->ties)
        if (chore_of(tiling, tie->from) == index && chore_of(tiling, tie->to) == index)
            return false;
    return nodes == NODE(index) && chore_can_settle(chore_at(tiling, index), tiling->plan->stream);
}

static Phase *make_phase(const Tiling *tiling, Nodes nodes, bool is_one_point) {
    Realm *realm = tiling->plan->model->realm;
    Phase *phase = NEW(realm, Phase, realm_list(realm), .packs = realm_list(realm),
                       .steady = realm_list(realm));
    if (is_one_point) {
        g_ptr_array_add(phase->chores, chore_at(tiling, (unsigned)__builtin_ctz(nodes)));
    } else {
        phase->core = mark_core(tiling, nodes);
        phase->chores = order_step(tiling, nodes, phase->core);
    }
    return phase->chores && promote(tiling, phase) ? phase : NULL;
}

static bool can_share_stream(const Tiling *tiling, Nodes first, Nodes second) {
    const Chore *one = chore_at(tiling, (unsigned)__builtin_ctz(first));
    for (unsigned i = 0; i < tiling->chores->len; i++)
        if (((first | second) & NODE(i)) && !set_equal(chore_at(tiling, i)->domain, one->domain))
            return false;
    return make_phase(tiling, first | second, false) != NULL;
}

bool phases_find(Plan *plan, GPtrArray *chores, const GPtrArray *ties) {
    Tiling tiling = {plan, chores, ties};
    Precedence precedence = {};
    FOR_EACH_ITEM (const Tie, tie, ties)
        if (!tie->dependence->is_relaxed)
            precedence.before[chore_of(&tiling, tie->to)] |= NODE(chore_of(&tiling, tie->from));
    Nodes components[MOST_NODES], points = 0;
    unsigned count = cycles_order(precedence, NODE(chores->len) - 1, components);
    for (unsigned i = 0; i < count; i++)
        points |= is_point(&tiling, components[i]) ? components[i] : 0;
    for (unsigned i = 0; i < chores->len; i++)
        if (!chore_finish(chores->pdata[i], plan,
                          plan_tiled_dims(plan) | (points & NODE(i) ? DIM(plan->stream) : 0)))
            return false;
    for (unsigned i = 0; i < count; i++) {
        if (i + 1 < count && !((components[i] | components[i + 1]) & points) &&
            can_share_stream(&tiling, components[i], components[i + 1])) {
            components[i + 1] |= components[i];
            continue;
        }
        Phase *phase = make_phase(&tiling, components[i], components[i] & points);
        if (!phase)
            return false;
        g_ptr_array_add(plan->phases, phase);
    }
    return true;
}
