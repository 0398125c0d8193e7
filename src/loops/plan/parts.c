/* Statements stay together if they depend on each other in a cycle, or share a scalar. Usually
 * neighbours that write the same array join too, which saves a pass over it. */
#include "loops/plan/parts.h"

static const Statement *statement_of(const Model *model, unsigned index) {
    return model->statements->pdata[index];
}

unsigned parts_most_kept(const Model *model) {
    unsigned common = MOST_DEPTH, deepest = 0;
    FOR_EACH_ITEM (const Statement, statement, model->statements) {
        common = MIN(common, level_common_depth(statement->moment.level,
                                                statement_of(model, 0)->moment.level));
        deepest = MAX(deepest, statement->moment.level->depth);
    }
    return MIN(common, deepest - 1);
}

static Precedence find_precedence(const Model *model, unsigned kept) {
    Precedence precedence = {};
    FOR_EACH_ITEM (const Dependence, dependence, model->dependences) {
        unsigned from = 0, to = 0;
        g_ptr_array_find(model->statements, dependence->from, &from);
        g_ptr_array_find(model->statements, dependence->to, &to);
        if (!dependence->is_relaxed && !set_is_empty(dependence_within(dependence, kept)))
            precedence.before[to] |= NODE(from);
    }
    for (unsigned writer = 0; writer < model->statements->len; writer++) {
        for (unsigned user = 0;
             !statement_of(model, writer)->target->array->base && user < model->statements->len;
             user++) {
            FOR_EACH_ITEM (const Term, element, statement_accesses(statement_of(model, user))) {
                if (element->array == statement_of(model, writer)->target->array) {
                    precedence.before[user] |= NODE(writer);
                    precedence.before[writer] |= NODE(user);
                }
            }
        }
    }
    return precedence;
}

/* By element, whichever of its statements does so. */
static bool write_alike(const Model *model, Nodes first, Nodes second) {
    for (unsigned i = 0; i < model->statements->len; i++)
        for (unsigned j = 0; (first & NODE(i)) && j < model->statements->len; j++)
            if ((second & NODE(j)) &&
                statement_of(model, i)->target->array == statement_of(model, j)->target->array)
                return true;
    return false;
}

/* Whether all the members that are as deep as the principal write the same element. */
static bool has_one_target(const Band *band) {
    const Member *principal = &band->members[band->principal];
    for (const Member *member = band->members; member < band->members + band->count; member++) {
        const Term *ours = member->statement->target, *theirs = principal->statement->target;
        if (member->own != principal->own)
            continue;
        if (ours->array != theirs->array)
            return false;
        for (unsigned i = 0; i < ours->array->rank; i++) {
            Affine a = affine_map(ours->subscripts->of[i], &member->counters),
                   b = affine_map(theirs->subscripts->of[i], &principal->counters);
            if (!affine_equal(&a, &b))
                return false;
        }
    }
    return true;
}

static bool are_better_together(const Model *model, Nodes first, Nodes second, unsigned kept) {
    if (!write_alike(model, first, second))
        return false;
    const Band *both = band_new(model, first | second, kept);
    const Band *alone = band_new(
        model, NODE(statements_principal(model, first | second)) & first ? first : second, kept);
    return !(alone->forward & ~both->forward) && has_one_target(both);
}

GPtrArray *parts_find(const Model *model, unsigned kept, Grouping grouping) {
    Nodes components[MOST_NODES];
    unsigned count =
        cycles_order(find_precedence(model, kept), NODE(model->statements->len) - 1, components);
    GPtrArray *bands = realm_list(model->realm);
    for (unsigned i = 0; i < count; i++) {
        if (i + 1 < count && (grouping == GROUP_TOGETHER ||
                              (grouping == GROUP_USUALLY &&
                               are_better_together(model, components[i], components[i + 1], kept))))
            components[i + 1] |= components[i];
        else
            g_ptr_array_add(bands, (void *)band_new(model, components[i], kept));
    }
    return bands;
}
