/* Every pair counts, not only a read and the last write before it. So the order among reductions
 * can be dropped without losing their order with anything else. */
#include "loops/model/dependences.h"

Set elements_meet(const Term *first, const Term *second) {
    Set pairs = set_pairs(first->where, second->where);
    for (unsigned i = 0; i < first->array->rank; i++)
        pairs = set_where_zero(pairs, affine_add(first->subscripts->of[i], -1,
                                                 affine_primed(second->subscripts->of[i])));
    return pairs;
}

Set pairs_in_order(Set pairs, Moment a, Moment b, bool is_swapped) {
    Set ordered = set_none(pairs);
    for (unsigned dim = 0; dim < level_common_depth(a.level, b.level); dim++) {
        Affine gain = affine_scale(is_swapped ? -1 : 1, affine_add(affine_symbol(MOST_DEPTH + dim),
                                                                   -1, affine_symbol(dim)));
        ordered = set_or(ordered, set_where(pairs, affine_plus(gain, -1)));
        pairs = set_where_zero(pairs, gain);
    }
    return a.order < b.order ? set_or(ordered, pairs) : ordered;
}

static void add(Model *model, Dependence dependence) {
    if (dependence.source->array != dependence.sink->array)
        return;
    dependence.pairs = pairs_in_order(elements_meet(dependence.source, dependence.sink),
                                      dependence.from->moment, dependence.to->moment, false);
    if (!set_is_empty(dependence.pairs))
        g_ptr_array_add(model->dependences,
                        realm_copy(model->realm, &dependence, sizeof dependence));
}

/* A statement's write stands for its accumulator too. */
void dependences_find(Model *model) {
    FOR_EACH_ITEM (const Statement, reader, model->statements) {
        g_autoptr(GPtrArray) reads = g_ptr_array_new();
        term_collect(reader->value, TERM_ELEMENT, reads);
        FOR_EACH_ITEM (const Statement, writer, model->statements) {
            add(model, (Dependence){writer, reader, writer->target, reader->target,
                                    .is_relaxed = writer->is_reduction && reader->is_reduction});
            FOR_EACH_ITEM (const Term, read, reads) {
                add(model, (Dependence){writer, reader, writer->target, read});
                add(model, (Dependence){reader, writer, read, writer->target});
            }
        }
    }
}
