/* Statements that do the same to neighbouring domains become one chore, as the two halves of a
 * symmetric product do. Where their operands differ, the chore has cases. */
#include "loops/plan/chores.h"

#include "loops/model/sums.h"

typedef struct {
    Set first, second, both;
    Dims all;
} Seam;

static bool agree_on(const Term *a, const Term *b, Set domain) {
    unsigned rank = a->kind == TERM_ELEMENT ? a->array->rank : 1;
    for (unsigned i = 0; a->subscripts && i < rank; i++)
        if (!set_is_subset(domain, set_where_zero(domain, affine_add(a->subscripts->of[i], -1,
                                                                     b->subscripts->of[i]))))
            return false;
    return true;
}

static bool commutes(const Term *term) {
    LLVMOpcode opcode = term->operation.opcode;
    return opcode == LLVMFAdd || opcode == LLVMFMul || opcode == LLVMAdd || opcode == LLVMMul ||
           term_is_multiply_add(term);
}

static unsigned count_cases(const Term *term) {
    unsigned count = term && term->kind == TERM_CASES;
    for (unsigned i = 0; term && i < term->count; i++)
        count += count_cases(term->operands[i]);
    return term ? count : G_MAXUINT;
}

static const Term *zip(const Seam *seam, const Term *a, const Term *b);

static const Term *zip_operands(const Seam *seam, const Term *a, const Term *b, bool is_crossed) {
    Term both = *a;
    for (unsigned i = 0; i < a->count; i++)
        if (!(both.operands[i] =
                  zip(seam, a->operands[i], b->operands[is_crossed && i < 2 ? 1 - i : i])))
            return NULL;
    return term_new(seam->both.realm, both);
}

/* NULL if they differ in more than operands that could be packed. */
static const Term *zip(const Seam *seam, const Term *a, const Term *b) {
    if (a->type != b->type)
        return NULL;
    bool match = terms_match(a, b) && a->kind != TERM_CASES;
    const Term *straight = match && a->count ? zip_operands(seam, a, b, false) : NULL;
    const Term *crossed = match && commutes(a) ? zip_operands(seam, a, b, true) : NULL;
    if (straight || crossed)
        return count_cases(crossed) < count_cases(straight) ? crossed : straight;
    if (match && !a->count && (agree_on(a, b, seam->second) || agree_on(a, b, seam->first))) {
        Term leaf = agree_on(a, b, seam->second) ? *a : *b;
        leaf.history = a->history | b->history;
        return term_new(seam->both.realm, leaf);
    }
    const Term *cases = term_cases(seam->both, seam->first, a, b);
    return cases->has_accumulator || term_has_root(cases) || !(seam->all & ~cases->dims) ? NULL
                                                                                         : cases;
}

static bool merge(Chore *chore, const Chore *other, Dims all) {
    if (chore->target->array != other->target->array || !chore->value->has_accumulator ||
        !other->value->has_accumulator || !set_is_empty(set_and(chore->domain, other->domain)))
        return false;
    Set either = set_or(chore->domain, other->domain);
    Seam seam = {chore->domain, other->domain, set_hull(either), all};
    const Term *target =
        set_is_subset(seam.both, either) ? zip(&seam, chore->target, other->target) : NULL;
    const Term *value =
        target && target->kind == TERM_ELEMENT ? zip(&seam, chore->value, other->value) : NULL;
    if (value)
        *chore = (Chore){chore->members | other->members, target, value, seam.both,
                         chore->is_reduction && other->is_reduction};
    return value != NULL;
}

static GHashTable *find_histories(Realm *realm, const Band *band) {
    GHashTable *histories = realm_table(realm);
    FOR_EACH_ITEM (const Tie, tie, band->ties) {
        const Term *ends[] = {tie->dependence->sink, tie->dependence->source};
        for (unsigned end = 0; end < 2; end++)
            g_hash_table_insert(
                histories, (void *)ends[end],
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(histories, ends[end])) |
                                 (end ? READ_PRECEDES_WRITES : READ_SEES_WRITES)));
    }
    return histories;
}

/* Chores with equal domains can share their stream, which is worth more than a merge. */
static bool has_twin(const GPtrArray *chores, unsigned index) {
    for (unsigned i = 0; i < chores->len; i++)
        if (i != index && set_equal(((const Chore *)chores->pdata[i])->domain,
                                    ((const Chore *)chores->pdata[index])->domain))
            return true;
    return false;
}

GPtrArray *chores_make(const Model *model, const Band *band) {
    GPtrArray *chores = realm_list(model->realm);
    GHashTable *histories = find_histories(model->realm, band);
    for (unsigned i = 0; i < band->count; i++) {
        const Member *member = &band->members[i];
        const Statement *statement = member->statement;
        Rewriting moving = {set_image(statement->domain, &member->place, statement->domain.depth),
                            &member->counters, histories};
        g_ptr_array_add(chores,
                        NEW(model->realm, Chore, NODE(i), term_rewrite(statement->target, moving),
                            term_rewrite(statement->value, moving), moving.domain,
                            statement->is_reduction));
    }
    for (unsigned i = 0; i < chores->len; i++) {
        for (unsigned j = i + 1; j < chores->len; j++) {
            if (!has_twin(chores, i) && !has_twin(chores, j) &&
                merge(chores->pdata[i], chores->pdata[j], band_open_dims(band))) {
                g_ptr_array_remove_index(chores, j);
                j = i;
            }
        }
    }
    return chores;
}

static Region region_of(Set convex) {
    Condition condition = set_condition(convex);
    return condition.count == 1 ? condition.regions[0]
                                : region_add(convex.realm, (Region){}, affine_constant(-1));
}

static const Affine *find_equality(Region region, unsigned dim) {
    FOR_EACH_BOUND (bound, region)
        if (bound->of[dim] == 1 && region_is_tight(region, bound))
            return bound;
    return NULL;
}

bool chore_can_settle(const Chore *chore, unsigned dim) {
    return find_equality(region_of(chore->domain), dim) != NULL;
}

static Region map_region(Realm *realm, Region region, const Mapping *mapping) {
    Region mapped = {};
    FOR_EACH_BOUND (bound, region) {
        Affine form = affine_map(*bound, mapping);
        if (!affine_is_constant(&form) || form.constant < 0)
            mapped = region_add(realm, mapped, form);
    }
    return mapped;
}

static void settle(Chore *chore, Realm *realm, Mapping *places, unsigned dim) {
    const Affine *equality = find_equality(chore->region, dim);
    if (!equality)
        return;
    Mapping one = mapping_identity();
    one.of[dim] = affine_solve(*equality, dim);
    for (unsigned other = 0; other < MOST_DEPTH; other++)
        places->of[other] = affine_map(places->of[other], &one);
    chore->region = map_region(realm, chore->region, &one);
    chore->settled |= DIM(dim);
}

/* These bounds follow from the chore's own. With them, a tile that is inside the chore's region is
 * inside each of its reads'. */
static void add_bounds_of_reads(Chore *chore, Realm *realm, const Term *term) {
    if (term->kind == TERM_ELEMENT && !term->has_accumulator && term->valid.count == 1)
        FOR_EACH_BOUND (bound, term->valid.regions[0])
            chore->region = region_add(realm, chore->region, *bound);
    for (unsigned i = 0; term->kind != TERM_CASES && i < term->count; i++)
        add_bounds_of_reads(chore, realm, term->operands[i]);
}

bool chore_finish(Chore *chore, const Plan *plan, Dims dims) {
    Realm *realm = plan->model->realm;
    Mapping places = mapping_identity();
    chore->region = region_of(set_gist(chore->domain, plan->model->assumed));
    FOR_EACH_DIM (dim, dims & DIM(plan->stream))
        settle(chore, realm, &places, dim);
    FOR_EACH_DIM (dim, dims & ~DIM(plan->stream))
        settle(chore, realm, &places, dim);
    Rewriting last = {set_shadow(chore->domain, ~chore->settled), &places, NULL, true,
                      plan->model->assumed};
    chore->target = term_rewrite(chore->target, last);
    chore->value = term_rewrite(term_regroup(realm, chore->value, plan->layout.counts), last);
    if (!chore->target || !chore->value || !set_is_plain(chore->domain) ||
        set_condition(chore->domain).count != 1)
        return false;
    add_bounds_of_reads(chore, realm, chore->value);
    FOR_EACH_DIM (dim, chore->settled) {
        chore->region =
            region_add(realm, chore->region, affine_add(affine_symbol(dim), -1, places.of[dim]));
        chore->region = region_add(realm, chore->region,
                                   affine_add(places.of[dim], -1, affine_symbol(MOST_DEPTH + dim)));
    }
    if (chore->target->array->filled) {
        Region room = map_region(realm, *chore->target->array->filled, chore->target->subscripts);
        chore->room = realm_copy(realm, &room, sizeof room);
    }
    return true;
}
