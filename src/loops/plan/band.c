/* A statement's counters go where its subscripts line up with the principal's. In each other dim it
 * lies at one end of the principal's range, or where both write the same element. */
#include "loops/plan/band.h"

enum { MOST_PLACES = 12, MOST_TRIES = 200 };

/* What a subscript that lines up counts for, if both accesses are writes; otherwise 1. */
enum { WRITES_WEIGHT = 4 };

Set dependence_within(const Dependence *dependence, unsigned kept) {
    Set pairs = dependence->pairs;
    for (unsigned dim = 0; dim < kept; dim++)
        pairs = set_where_zero(pairs,
                               affine_add(affine_symbol(dim), -1, affine_symbol(MOST_DEPTH + dim)));
    return pairs;
}

unsigned statements_principal(const Model *model, Nodes statements) {
    unsigned best = 0, most = 0;
    for (unsigned i = 0; i < model->statements->len; i++) {
        unsigned weight = statements & NODE(i) ? statement_weight(model->statements->pdata[i]) : 0;
        best = weight > most ? i : best;
        most = MAX(most, weight);
    }
    return best;
}

Affine tie_gap(const Band *band, const Tie *tie, unsigned dim) {
    return affine_add(affine_primed(band->members[tie->to].place.of[dim]), -1,
                      band->members[tie->from].place.of[dim]);
}

/* Positive if the counter runs along the dim, and negative if against it. */
static int kinship(const Statement *statement, unsigned counter, const Statement *principal,
                   unsigned dim) {
    int sum = 0;
    FOR_EACH_ITEM (const Term, ours, statement_accesses(statement)) {
        FOR_EACH_ITEM (const Term, theirs, statement_accesses(principal)) {
            int weight =
                ours == statement->target && theirs == principal->target ? WRITES_WEIGHT : 1;
            for (unsigned i = 0; ours->array == theirs->array && i < ours->array->rank; i++) {
                int64_t a = ours->subscripts->of[i].of[counter],
                        b = theirs->subscripts->of[i].of[dim];
                sum += a ? weight * ((a == b) - (a == -b)) : 0;
            }
        }
    }
    return sum;
}

static void assign_counters(const Band *band, Member *member) {
    const Statement *principal = band->members[band->principal].statement,
                    *statement = member->statement;
    unsigned shared = level_common_depth(statement->moment.level, principal->moment.level);
    for (unsigned counter = 0; counter < statement->moment.level->depth; counter++) {
        Dims open = dims_below(band->depth) & ~member->own;
        unsigned dim = open & DIM(counter) ? counter : dims_first(open);
        int best = 0;
        FOR_EACH_DIM (other, counter < shared ? 0 : open) {
            int kin = kinship(statement, counter, principal, other);
            if (abs(kin) > abs(best) || (abs(kin) == abs(best) && other == counter)) {
                best = kin;
                dim = other;
            }
        }
        member->own |= DIM(dim);
        member->place.of[dim] = affine_scale(best < 0 ? -1 : 1, affine_symbol(counter));
        member->counters.of[counter] = affine_scale(best < 0 ? -1 : 1, affine_symbol(dim));
    }
}

typedef struct {
    unsigned count;
    Affine all[MOST_PLACES];
} Places;

static void offer(Places *places, Affine place) {
    if (places->count < MOST_PLACES)
        places->all[places->count++] = place;
}

/* Until loops are reversed, the band's dims are the principal's counters. */
static void offer_shared_element(const Statement *principal, const Member *member, unsigned dim,
                                 Places *places) {
    const Term *ours = member->statement->target, *theirs = principal->target;
    for (unsigned i = 0; ours->array == theirs->array && i < ours->array->rank; i++) {
        Affine subscript = theirs->subscripts->of[i];
        int64_t sign = subscript.of[dim];
        subscript.of[dim] = 0;
        if (llabs(sign) == 1 && !(affine_dims(&subscript) & ~(member->own | dims_below(dim))))
            offer(places, affine_scale(sign, affine_add(ours->subscripts->of[i], -1,
                                                        affine_map(subscript, &member->place))));
    }
}

/* The ends of a member's range on one side: within it, and then just outside. */
static void offer_ends(const Member *deep, const Member *member, unsigned dim, int64_t side,
                       bool is_cautious, Places *places) {
    Set domain = set_image(deep->statement->domain, &deep->place, deep->statement->domain.depth);
    Condition range = set_condition(set_shadow(domain, member->own | dims_below(dim + 1)));
    for (int64_t beyond = is_cautious; range.count && beyond <= 1; beyond++)
        FOR_EACH_BOUND (bound, range.regions[0])
            if (bound->of[dim] == side)
                offer(places, affine_plus(affine_map(affine_solve(*bound, dim), &member->place),
                                          -beyond * side));
}

/* The likeliest first. With `is_cautious`, only those outside the deepest members' ranges. */
static Places list_places(const Band *band, unsigned index, unsigned dim, int direction,
                          bool is_cautious) {
    const Member *principal = &band->members[band->principal], *member = &band->members[index];
    Places places = {};
    offer_shared_element(principal->statement, member, dim, &places);
    bool is_first = index < band->principal;
    for (int turn = 0, side = is_first ? direction : -direction; turn < 2; turn++, side = -side) {
        for (unsigned i = 0; i < band->count; i++) {
            const Member *deep = &band->members[is_first ? i : band->count - 1 - i];
            if (deep->own == principal->own)
                offer_ends(deep, member, dim, side, is_cautious, &places);
        }
    }
    offer(&places, (Affine){});
    return places;
}

typedef struct {
    Band *band;
    unsigned dim;
    int direction;
    unsigned tries;
} Fitting;

/* Its ties with itself, and with the members that have their places. */
static bool goes_forward(const Fitting *fitting, unsigned index, Nodes placed) {
    FOR_EACH_ITEM (const Tie, tie, fitting->band->ties) {
        Nodes ends = NODE(tie->from) | NODE(tie->to);
        Affine gain = affine_scale(fitting->direction, tie_gap(fitting->band, tie, fitting->dim));
        if ((ends & NODE(index)) && !(ends & ~placed) && !tie->dependence->is_relaxed &&
            !set_is_empty(set_where_negative(tie->pairs, gain)))
            return false;
    }
    return true;
}

static bool place_rest(Fitting *fitting, Nodes placed) {
    Band *band = fitting->band;
    unsigned index = (unsigned)__builtin_ctz(~placed);
    if (index >= band->count)
        return true;
    Places places = list_places(band, index, fitting->dim, fitting->direction, false);
    for (unsigned i = 0; i < places.count && fitting->tries++ < MOST_TRIES; i++) {
        band->members[index].place.of[fitting->dim] = places.all[i];
        if (goes_forward(fitting, index, placed | NODE(index)) &&
            place_rest(fitting, placed | NODE(index)))
            return true;
    }
    return false;
}

/* That in which a triangle's edge runs the same way along this dim as along the earlier one. */
static int natural_direction(const Band *band, unsigned dim, Dims reversed) {
    Condition domain = set_condition(band->members[band->principal].statement->domain);
    for (unsigned i = 0; i < domain.count; i++) {
        FOR_EACH_BOUND (bound, domain.regions[i]) {
            unsigned other = dims_first(affine_dims(bound));
            if (bound->of[dim] && other < dim)
                return (bound->of[dim] * bound->of[other] < 0) == !(reversed & DIM(other)) ? 1 : -1;
        }
    }
    return 1;
}

/* The direction in which the dim is forward, or 0. */
static int fit_dim(Band *band, unsigned dim, int preferred) {
    Nodes owners = 0;
    for (unsigned i = 0; i < band->count; i++)
        owners |= band->members[i].own & DIM(dim) ? NODE(i) : 0;
    for (int turn = 0, direction = preferred; turn < 2; turn++, direction = -direction) {
        Fitting fitting = {band, dim, direction};
        bool fits = true;
        for (unsigned i = 0; i < band->count; i++)
            fits = fits &&
                   (!(owners & NODE(i)) || goes_forward(&fitting, i, owners & (NODE(i + 1) - 1)));
        if (fits && place_rest(&fitting, owners))
            return direction;
    }
    /* The others can still lie within the range, so that a short loop fits in one tile. */
    if (place_rest(&(Fitting){band, dim, 1}, owners))
        return 0;
    for (unsigned i = 0; i < band->count; i++)
        if (!(owners & NODE(i)))
            band->members[i].place.of[dim] = list_places(band, i, dim, 1, true).all[0];
    return 0;
}

/* Makes a dim into `form`. Its old value is `old`, in terms of the new. */
static void change_dim(Member *member, unsigned dim, Affine form, Affine old) {
    Mapping back = mapping_identity();
    back.of[dim] = old;
    member->place.of[dim] = affine_map(form, &member->place);
    for (unsigned counter = 0; counter < MOST_DEPTH; counter++)
        member->counters.of[counter] = affine_map(member->counters.of[counter], &back);
}

static unsigned index_of(const Band *band, const Statement *statement) {
    unsigned index = 0;
    while (index < band->count && band->members[index].statement != statement)
        index++;
    return index;
}

const Band *band_new(const Model *model, Nodes statements, unsigned kept) {
    Realm *realm = model->realm;
    const Statement *principal = model->statements->pdata[statements_principal(model, statements)];
    Band *band = NEW(realm, Band,
                     .members = realm_adopt(realm, g_new0(Member, model->statements->len), g_free),
                     .kept = kept, .depth = MAX(principal->moment.level->depth, kept + 1),
                     .ties = realm_list(realm));
    for (unsigned i = 0; i < model->statements->len; i++)
        if (statements & NODE(i))
            band->members[band->count++].statement = model->statements->pdata[i];
    band->principal = index_of(band, principal);
    FOR_EACH_ITEM (const Dependence, dependence, model->dependences) {
        Tie tie = {dependence, index_of(band, dependence->from), index_of(band, dependence->to)};
        if (tie.from < band->count && tie.to < band->count &&
            !set_is_empty(tie.pairs = dependence_within(dependence, kept)))
            g_ptr_array_add(band->ties, realm_copy(realm, &tie, sizeof tie));
    }
    for (unsigned i = 0; i < band->count; i++)
        assign_counters(band, &band->members[i]);
    Dims reversed = 0;
    for (unsigned dim = kept; dim < band->depth; dim++) {
        int direction = fit_dim(band, dim, natural_direction(band, dim, reversed));
        band->forward |= direction ? DIM(dim) : 0;
        reversed |= direction < 0 ? DIM(dim) : 0;
    }
    FOR_EACH_DIM (dim, reversed)
        for (unsigned i = 0; i < band->count; i++)
            change_dim(&band->members[i], dim, affine_scale(-1, affine_symbol(dim)),
                       affine_scale(-1, affine_symbol(dim)));
    return band;
}

/* Bellman and Ford's longest paths. With `is_inner`, only for pairs that no outer dim carries. */
static bool find_shifts(const Band *band, unsigned dim, bool is_inner, int64_t *shifts) {
    g_autofree int64_t *least = g_new0(int64_t, band->ties->len + 1);
    for (unsigned i = 0; i < band->ties->len; i++) {
        const Tie *tie = band->ties->pdata[i];
        Set pairs = tie->pairs;
        for (unsigned outer = band->kept; is_inner && outer < dim; outer++)
            pairs = set_where_zero(pairs, tie_gap(band, tie, outer));
        if (tie->dependence->is_relaxed || set_is_empty(pairs))
            least[i] = G_MAXINT32;
        else if (!set_least(pairs, tie_gap(band, tie, dim), &least[i]))
            return false;
    }
    memset(shifts, 0, band->count * sizeof *shifts);
    bool has_changed = true;
    for (unsigned round = 0; has_changed && round <= band->count; round++) {
        has_changed = false;
        for (unsigned i = 0; i < band->ties->len; i++) {
            const Tie *tie = band->ties->pdata[i];
            has_changed |= shifts[tie->from] - least[i] > shifts[tie->to];
            shifts[tie->to] = MAX(shifts[tie->to], shifts[tie->from] - least[i]);
        }
    }
    return !has_changed;
}

const Band *band_skew(Realm *realm, const Band *original, const unsigned (*skews)[MOST_DEPTH]) {
    Band *band = realm_copy(realm, original, sizeof *band);
    band->members = realm_copy(realm, band->members, band->count * sizeof *band->members);
    for (unsigned dim = band->kept; dim < band->depth; dim++) {
        Affine lean = {};
        for (unsigned outer = band->kept; outer < dim; outer++)
            lean.of[outer] = skews[dim][outer];
        if (affine_dims(&lean))
            band->forward &= ~DIM(dim);
        for (unsigned i = 0; i < band->count; i++)
            change_dim(&band->members[i], dim, affine_add(affine_symbol(dim), 1, lean),
                       affine_add(affine_symbol(dim), -1, lean));
        int64_t shifts[MOST_NODES];
        if (band->forward & DIM(dim))
            continue;
        band->forward |= find_shifts(band, dim, false, shifts) ? DIM(dim) : 0;
        if (!(band->forward & DIM(dim)) && !find_shifts(band, dim, true, shifts))
            continue;
        for (unsigned i = 0; i < band->count; i++)
            change_dim(&band->members[i], dim, affine_plus(affine_symbol(dim), shifts[i]),
                       affine_plus(affine_symbol(dim), -shifts[i]));
    }
    return band;
}
