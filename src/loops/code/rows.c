/* A group's rows are loaded where its first register was, and stored where its last was. */
#include "loops/code/rows.h"

/* Processors shuffle fastest within so many bytes, and can load each such part by itself. */
enum { ROW_BYTES = 16 };

typedef struct {
    Code code;
    Transfer *members[ROW_BYTES]; /* By column. */
    unsigned width, lanes;
    const Transfer *anchor;
} Group;

GArray *transfers_new(void) {
    return g_array_new(false, false, sizeof(Transfer));
}

static bool may_move(const Transfer *first, const Transfer *end, const Transfer *transfer) {
    for (const Transfer *other = transfer->is_store ? transfer + 1 : first;
         other < (transfer->is_store ? end : transfer); other++)
        if ((transfer->is_store || other->is_store) &&
            lanes_may_overlap(&other->lanes, &transfer->lanes))
            return false;
    return true;
}

/* Within each run of `width` lanes, by perfect shuffles. */
static void transpose(const Group *group, LLVMValueRef *values) {
    unsigned width = group->width, half = width / 2, picks[MOST_LANES];
    for (unsigned round = 1; round < width; round *= 2) {
        LLVMValueRef old[ROW_BYTES];
        memcpy(old, values, width * sizeof *old);
        for (unsigned i = 0; i < width; i++) {
            for (unsigned lane = 0; lane < group->lanes; lane++)
                picks[lane] = lane % 2 * group->lanes + lane / width * width + i % 2 * half +
                              lane % width / 2;
            values[i] =
                value_shuffle(&group->code, old[i / 2], old[half + i / 2], picks, group->lanes);
        }
    }
}

static LLVMValueRef slice(const Code *code, LLVMValueRef a, LLVMValueRef b, unsigned first,
                          unsigned count) {
    unsigned picks[MOST_LANES];
    for (unsigned lane = 0; lane < count; lane++)
        picks[lane] = first + lane;
    return value_shuffle(code, a, b, picks, count);
}

static LLVMValueRef row_address(const Group *group, unsigned lane) {
    const Lanes *lanes = &group->anchor->lanes;
    return code_offset(&group->code, lanes->array->type, group->anchor->pointers[lane],
                       index_constant(group->members[0]->lanes.column - lanes->column));
}

/* The rows of every `width`th lane from this one, side by side. */
static LLVMValueRef load_rows(const Group *group, unsigned lane, unsigned count) {
    const Array *array = group->anchor->lanes.array;
    if (count > group->width) {
        LLVMValueRef low = load_rows(group, lane, count / 2);
        return slice(&group->code, low, load_rows(group, lane + count / 2, count / 2), 0, count);
    }
    LLVMValueRef row = LLVMBuildLoad2(group->code.builder, LLVMVectorType(array->type, count),
                                      row_address(group, lane), "");
    LLVMSetAlignment(row, array->alignment);
    return row;
}

static void load_group(const Group *group) {
    LLVMValueRef values[ROW_BYTES];
    LLVMPositionBuilderBefore(group->code.builder, group->anchor->value);
    for (unsigned i = 0; i < group->width; i++)
        values[i] = load_rows(group, i, group->lanes);
    transpose(group, values);
    for (unsigned i = 0; i < group->width; i++)
        LLVMReplaceAllUsesWith(group->members[i]->value, values[i]);
}

static void store_group(const Group *group) {
    LLVMValueRef values[ROW_BYTES];
    LLVMPositionBuilderBefore(group->code.builder, group->anchor->stores[group->lanes - 1]);
    for (unsigned i = 0; i < group->width; i++)
        values[i] = group->members[i]->value;
    transpose(group, values);
    for (unsigned lane = 0; lane < group->lanes; lane++) {
        unsigned place = lane % group->width;
        LLVMValueRef row = slice(&group->code, values[place], NULL, lane - place, group->width);
        LLVMSetAlignment(LLVMBuildStore(group->code.builder, row, row_address(group, lane)),
                         group->anchor->lanes.array->alignment);
    }
    for (unsigned i = 0; i < group->width; i++)
        for (unsigned lane = 0; lane < group->lanes; lane++)
            LLVMInstructionEraseFromParent(group->members[i]->stores[lane]);
}

static int compare_places(const void *a, const void *b) {
    const Lanes *first = &(*(Transfer *const *)a)->lanes, *second = &(*(Transfer *const *)b)->lanes;
    return first->row != second->row
               ? (first->row > second->row) - (first->row < second->row)
               : (first->column > second->column) - (first->column < second->column);
}

/* The widest that these begin with, in a power of two. */
static Group find_group(Code code, Transfer *const *sorted, unsigned count) {
    const Lanes *lanes = &sorted[0]->lanes;
    Group group = {code, .lanes = lanes->count};
    unsigned most = MIN(MIN(count, (unsigned)(ROW_BYTES / lanes->array->bytes)), lanes->count);
    while (group.width < most && sorted[group.width]->lanes.row == lanes->row &&
           sorted[group.width]->lanes.column == lanes->column + group.width)
        group.width++;
    group.width = lanes->count & (lanes->count - 1) ? 1 : 1U << (g_bit_storage(group.width) - 1);
    for (unsigned i = 0; i < group.width; i++) {
        group.members[i] = sorted[i];
        if (i == 0 || (sorted[i] > group.anchor) == sorted[i]->is_store)
            group.anchor = sorted[i];
    }
    return group;
}

static void regroup(Code code, GArray *transfers, bool are_stores) {
    Transfer *first = (Transfer *)transfers->data, *end = first + transfers->len;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (Transfer *transfer = first; transfer < end; transfer++)
        if (transfer->value && transfer->is_store == are_stores && may_move(first, end, transfer))
            g_ptr_array_add(sorted, transfer);
    g_ptr_array_sort(sorted, compare_places);
    for (unsigned at = 0; at < sorted->len;) {
        Group group = find_group(code, (Transfer **)sorted->pdata + at, sorted->len - at);
        if (group.width > 1)
            (are_stores ? store_group : load_group)(&group);
        at += group.width;
    }
}

/* Stores come first, since one may hold a value that is replaced. */
void transfers_finish(const Code *code, GArray *transfers) {
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(code->context);
    Code own = *code;
    own.builder = builder;
    if (transfers->len) {
        regroup(own, transfers, true);
        regroup(own, transfers, false);
    }
    g_array_unref(transfers);
}
