/* Subscripts of one family differ by constants, so it is known whether they name the same element.
 * An access of another family, or under a mask, first puts back all that is held of its array. */
#include "loops/code/held.h"

#include "loops/code/access.h"

enum { MOST_LANES = 64 };

typedef struct {
    Step step;
    const Term *element;
    Spot spot;
    Hash family;
    unsigned lanes;
    Hash names[MOST_LANES];
    LLVMValueRef value;
    bool has_changed;
} Holding;

static Holding describe(const Step *step, const Term *element, Spot spot) {
    Holding holding = {*step, element, spot, .lanes = step_lanes(step, element->dims)};
    for (unsigned lane = 0; lane < holding.lanes; lane++) {
        Box point = lane_box(step, spot, lane);
        holding.family = 0;
        for (unsigned i = 0; i < element->array->rank; i++) {
            int64_t constant;
            holding.family =
                hash_number(holding.family, box_family(step->scene->code, &point,
                                                       &element->subscripts->of[i], &constant));
            holding.names[lane] = hash_number(holding.names[lane], (uint64_t)constant);
        }
    }
    return holding;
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

/* The number of lanes if it has no such element. */
static unsigned lane_named(const Holding *holding, Hash name) {
    unsigned lane = 0;
    while (lane < holding->lanes && holding->names[lane] != name)
        lane++;
    return lane;
}

/* The one that has the same lanes, or a scalar's among its own. Any other in the way is put back.
 */
static Holding *find(GPtrArray *held, const Holding *wanted, bool is_whole) {
    Holding *found = NULL;
    for (unsigned i = held->len; i-- > 0;) {
        Holding *holding = held->pdata[i];
        bool is_alike = is_whole && holding->family == wanted->family, overlaps = !is_alike;
        for (unsigned lane = 0; lane < wanted->lanes; lane++)
            overlaps |= lane_named(holding, wanted->names[lane]) < holding->lanes;
        if (holding->element->array != wanted->element->array || !overlaps)
            continue;
        if (is_alike && (wanted->lanes == 1 ||
                         memcmp(holding->names, wanted->names, sizeof wanted->names) == 0))
            found = holding;
        else
            g_ptr_array_remove_index(held, i);
    }
    return found;
}

static LLVMValueRef place_in(const Holding *holding, const Holding *wanted) {
    return index_value(holding->step.scene->code,
                       index_constant(lane_named(holding, wanted->names[0])));
}

LLVMValueRef held_load(const Step *step, const Term *element, Spot spot, LLVMValueRef mask) {
    if (!step->held || !element->array->is_written || truth_is(mask, false))
        return access_load(step, element, spot, mask);
    Holding wanted = describe(step, element, spot);
    const Holding *holding = find(step->held, &wanted, truth_is(mask, true));
    if (holding)
        return holding->lanes == wanted.lanes
                   ? holding->value
                   : LLVMBuildExtractElement(step->scene->code->builder, holding->value,
                                             place_in(holding, &wanted), "");
    wanted.value = access_load(step, element, spot, mask);
    if (truth_is(mask, true) && wanted.lanes > 1)
        g_ptr_array_add(step->held, g_memdup2(&wanted, sizeof wanted));
    return wanted.value;
}

void held_store(const Step *step, const Term *element, Spot spot, LLVMValueRef value,
                LLVMValueRef mask) {
    const Code *code = step->scene->code;
    Holding wanted = step->held ? describe(step, element, spot) : (Holding){0};
    Holding *holding = step->held ? find(step->held, &wanted, truth_is(mask, true)) : NULL;
    if (holding) {
        holding->value = holding->lanes == wanted.lanes
                             ? value_spread(code, value, wanted.lanes)
                             : LLVMBuildInsertElement(code->builder, holding->value, value,
                                                      place_in(holding, &wanted), "");
        holding->has_changed = true;
        return;
    }
    access_store(step, element, spot, value, mask);
    wanted.value = value;
    if (step->held && truth_is(mask, true) && value_lanes(value) == wanted.lanes)
        g_ptr_array_add(step->held, g_memdup2(&wanted, sizeof wanted));
}
