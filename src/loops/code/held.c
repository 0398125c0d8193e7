/* An access of another family, or under a mask, first puts back all that is held of its array. */
#include "loops/code/held.h"

#include "loops/code/access.h"
#include "loops/code/lanes.h"

typedef struct {
    Step step;
    const Term *element;
    Spot spot;
    Lanes lanes;
    LLVMValueRef value;
    bool has_changed;
} Holding;

static Holding describe(const Step *step, const Term *element, Spot spot) {
    return (Holding){*step, element, spot, lanes_name(step, element, spot)};
}

static void put_back(void *data) {
    Holding *holding = data;
    if (holding->has_changed)
        access_store(&holding->step, holding->element, holding->spot, holding->value,
                     truth_constant(holding->step.scene->code, true));
    g_free(holding);
}

GPtrArray *held_new(void) {
    return g_ptr_array_new_with_free_func(put_back);
}

void held_finish(GPtrArray *held) {
    g_ptr_array_unref(held);
}

/* The one that has the same lanes, or a scalar's among its own. Any other in the way is put back.
 */
static Holding *find(GPtrArray *held, const Lanes *wanted, bool is_whole) {
    Holding *found = NULL;
    for (unsigned i = held->len; i-- > 0;) {
        Holding *holding = held->pdata[i];
        const Lanes *lanes = &holding->lanes;
        if (lanes->array != wanted->array || (is_whole && !lanes_may_overlap(lanes, wanted)))
            continue;
        if (is_whole && lanes->family == wanted->family &&
            (wanted->count == 1 || memcmp(lanes->names, wanted->names, sizeof wanted->names) == 0))
            found = holding;
        else
            g_ptr_array_remove_index(held, i);
    }
    return found;
}

static LLVMValueRef place_in(const Holding *holding, const Holding *wanted) {
    return index_value(holding->step.scene->code,
                       index_constant(lanes_find(&holding->lanes, wanted->lanes.names[0])));
}

LLVMValueRef held_load(const Step *step, const Term *element, Spot spot, LLVMValueRef mask) {
    if (!step->held || !element->array->is_written || truth_is(mask, false))
        return access_load(step, element, spot, mask);
    Holding wanted = describe(step, element, spot);
    const Holding *holding = find(step->held, &wanted.lanes, truth_is(mask, true));
    if (holding)
        return holding->lanes.count == wanted.lanes.count
                   ? holding->value
                   : LLVMBuildExtractElement(step->scene->code->builder, holding->value,
                                             place_in(holding, &wanted), "");
    wanted.value = access_load(step, element, spot, mask);
    if (truth_is(mask, true) && wanted.lanes.count > 1)
        g_ptr_array_add(step->held, g_memdup2(&wanted, sizeof wanted));
    return wanted.value;
}

void held_store(const Step *step, const Term *element, Spot spot, LLVMValueRef value,
                LLVMValueRef mask) {
    const Code *code = step->scene->code;
    Holding wanted = step->held ? describe(step, element, spot) : (Holding){};
    Holding *holding = step->held ? find(step->held, &wanted.lanes, truth_is(mask, true)) : NULL;
    if (holding) {
        holding->value = holding->lanes.count == wanted.lanes.count
                             ? value_spread(code, value, wanted.lanes.count)
                             : LLVMBuildInsertElement(code->builder, holding->value, value,
                                                      place_in(holding, &wanted), "");
        holding->has_changed = true;
        return;
    }
    access_store(step, element, spot, value, mask);
    wanted.value = value;
    if (step->held && truth_is(mask, true) && value_lanes(value) == wanted.lanes.count)
        g_ptr_array_add(step->held, g_memdup2(&wanted, sizeof wanted));
}
