/* A scalar's array, or a pack's, covers only what the tiers inside its scope reach. */
#include "loops/code/storage.h"

#include "loops/code/access.h"
#include "loops/code/packing.h"

/* So that small stacks are safe, anything larger goes in the buffer. */
enum { MOST_STACK_BYTES = 2048 };

typedef struct {
    LLVMValueRef *pointer;
    Index offset;
} Claim;

static Index round_up(const Code *code, Index index, Index grain) {
    return index_multiply(code, index_divide_up(code, index, grain), grain);
}

static void claim(Storage *storage, LLVMValueRef *pointer, Index count, int64_t bytes_each) {
    const Code *code = storage->scene.code;
    Index bytes = round_up(code, index_multiply(code, count, index_constant(bytes_each)),
                           index_constant(LINE_BYTES));
    if (!bytes.base && storage->stack_bytes + bytes.offset <= MOST_STACK_BYTES) {
        storage->stack_bytes += bytes.offset;
        *pointer = code_slot(
            code, LLVMArrayType2(LLVMInt8TypeInContext(code->context), (uint64_t)bytes.offset));
        LLVMSetAlignment(*pointer, LINE_BYTES);
        return;
    }
    g_ptr_array_add(storage->claims,
                    NEW(storage->scene.plan->model->realm, Claim, pointer, storage->bytes));
    storage->bytes = index_add(code, storage->bytes, 1, bytes);
}

static Index whole_length(const Storage *storage, unsigned dim) {
    return index_max(storage->scene.code, span_length(storage->scene.code, storage->whole.of[dim]),
                     index_constant(1));
}

/* The most of a dim that the tiers from this one on can reach, but for rounding. */
static Index length_within(const Storage *storage, unsigned dim, unsigned tier) {
    const Plan *plan = storage->scene.plan;
    const Stratum *outer = plan_tier_before(plan, dim, tier);
    return dim < plan->band->kept ? index_constant(1)
           : outer                ? storage->steps[outer - plan->tiers]
                                  : whole_length(storage, dim);
}

/* A dim's outermost tiles are of equal size, so that the last is not a sliver. */
static void find_steps(Storage *storage) {
    const Code *code = storage->scene.code;
    const Plan *plan = storage->scene.plan;
    for (unsigned i = 0; i < plan->tier_count; i++) {
        const Stratum *tier = &plan->tiers[i];
        storage->steps[i] = index_constant(tier->step);
        if (!tier->grain || plan_tier_before(plan, tier->dim, i))
            continue;
        Index length = whole_length(storage, tier->dim);
        Index tiles =
            index_max(code, index_divide_up(code, length, storage->steps[i]), index_constant(1));
        storage->steps[i] =
            round_up(code, index_divide_up(code, length, tiles), index_constant(tier->grain));
        storage->steps[i].least =
            storage->steps[i].base ? (double)(tier->grain - storage->steps[i].offset) : 0;
    }
}

static void house_array(Storage *storage, const Array *array) {
    Home *home = &storage->scene.homes[array->number];
    home->pointer = storage->scene.inputs[array->base->number];
    for (unsigned i = 0; i < array->rank; i++) {
        home->signs[i] = 1;
        home->strides[i] = code_polynomial(storage->scene.code, &array->strides[i]);
    }
}

static LLVMValueRef is_brief(const Storage *storage, const Expansion *expansion) {
    const Code *code = storage->scene.code;
    const Plan *plan = storage->scene.plan;
    LLVMValueRef is_so = truth_constant(code, true);
    for (unsigned i = expansion->scope; i < plan->tier_count; i++)
        if (!(expansion->element->dims & DIM(plan->tiers[i].dim)))
            is_so = truth_and(code, is_so,
                              plan->tiers[i].grain
                                  ? index_at_least(code, storage->steps[i],
                                                   whole_length(storage, plan->tiers[i].dim))
                                  : truth_constant(code, plan->tiers[i].is_single));
    return is_so;
}

/* With room for the last register tile to stick out. */
static Index side_of_scalar(const Storage *storage, const Expansion *expansion, unsigned dim,
                            LLVMValueRef brief) {
    const Code *code = storage->scene.code;
    const Plan *plan = storage->scene.plan;
    Index tile = length_within(storage, dim, plan->tier_count),
          side = length_within(storage, dim, expansion->scope);
    int64_t extent = plan_extent(plan, dim);
    if (dim == plan->stream)
        return index_plus(side, plan->layout.vector == dim ? plan->layout.lanes : 0);
    if (side.base || side.offset != extent)
        side = index_plus(round_up(code, side, index_constant(extent)), extent > 1 ? extent : 0);
    return index_select(code, brief, tile, side);
}

static void house_scalar(Storage *storage, const Expansion *expansion, LLVMValueRef brief) {
    const Plan *plan = storage->scene.plan;
    const Array *array = expansion->element->array;
    Home *home = &storage->scene.homes[array->number];
    Index count = index_constant(1);
    home->usual = expansion->element;
    for (unsigned turn = 0; turn < 2 * array->rank; turn++) {
        unsigned i = array->rank - 1 - turn % array->rank;
        const Affine *subscript = &expansion->element->subscripts->of[i];
        unsigned dim = dims_first(affine_dims(subscript));
        if ((dim == plan->layout.vector) != (turn < array->rank))
            continue;
        home->signs[i] = subscript->of[dim];
        home->shifts[i] = subscript->constant;
        home->sides[i] = side_of_scalar(storage, expansion, dim, brief);
        home->strides[i] =
            dim == plan->layout.vector && plan->descends ? index_constant(-1) : count;
        count = index_multiply(storage->scene.code, count, home->sides[i]);
    }
    claim(storage, &home->pointer, count, array->bytes);
}

static void add_shelf(Storage *storage, const Pack *pack) {
    const Code *code = storage->scene.code;
    const Plan *plan = storage->scene.plan;
    Shelf *shelf = NEW(plan->model->realm, Shelf, pack);
    Index extent = index_constant(plan_extent(plan, pack->dim)),
          depth = length_within(storage, plan->stream, plan->tier_count);
    int64_t line = LINE_BYTES / pack->bytes;
    if (pack->is_lengthwise) {
        int64_t longest = depth.base ? plan_tier_before(plan, plan->stream, plan->tier_count)->step
                                     : depth.offset;
        depth = index_constant(shelf->row = ((longest + line - 1) / line | 1) * line);
    }
    shelf->length = round_up(code, index_multiply(code, extent, depth), index_constant(line));
    shelf->count = index_divide_up(code, length_within(storage, pack->dim, pack->scope), extent);
    claim(storage, &shelf->marks, shelf->count, 2 * sizeof(int64_t));
    claim(storage, &shelf->panels, index_multiply(code, shelf->count, shelf->length), pack->bytes);
    g_ptr_array_add(storage->scene.shelves, shelf);
}

Storage *storage_new(const Code *code, const Plan *plan, const LLVMValueRef *inputs,
                     LLVMValueRef sink, int64_t stack_bytes) {
    Realm *realm = plan->model->realm;
    Storage *storage = NEW(
        realm, Storage,
        {code, plan, inputs, realm_adopt(realm, g_new0(Home, plan->model->arrays->len), g_free),
         realm_list(realm), sink},
        .claims = realm_list(realm), .stack_bytes = stack_bytes, .are_brief = realm_list(realm));
    Box anywhere = box_everywhere();
    for (unsigned dim = 0; dim < plan->band->depth; dim++)
        storage->whole.of[dim] =
            plan->bounded & DIM(dim)
                ? (Span){index_constant(plan->least[dim]), index_constant(plan->most[dim])}
                : box_cover(code, &anywhere, plan->ranges[dim], dim);
    find_steps(storage);
    FOR_EACH_ITEM (const Array, array, plan->model->arrays)
        if (array->base)
            house_array(storage, array);
    FOR_EACH_ITEM (const Expansion, expansion, plan->expansions) {
        g_ptr_array_add(storage->are_brief, is_brief(storage, expansion));
        house_scalar(storage, expansion, storage->are_brief->pdata[storage->are_brief->len - 1]);
    }
    FOR_EACH_ITEM (const Phase, phase, plan->phases)
        FOR_EACH_ITEM (const Pack, pack, phase->packs)
            add_shelf(storage, pack);
    return storage;
}

void storage_place(Storage *storage, LLVMValueRef buffer) {
    const Code *code = storage->scene.code;
    FOR_EACH_ITEM (const Claim, claim, storage->claims)
        *claim->pointer =
            code_offset(code, LLVMInt8TypeInContext(code->context), buffer, claim->offset);
}

static void move_scalar(Storage *storage, unsigned index, unsigned tier, const Box *box) {
    const Code *code = storage->scene.code;
    const Plan *plan = storage->scene.plan;
    const Expansion *expansion = plan->expansions->pdata[index];
    Home *home = &storage->scene.homes[expansion->element->array->number];
    for (unsigned i = 0; i < expansion->element->array->rank; i++) {
        Index low = box->of[dims_first(affine_dims(&expansion->element->subscripts->of[i]))].low;
        if (tier == expansion->scope)
            home->corners[i] = low;
        if (tier < plan->tier_count)
            continue;
        home->origins[i] =
            index_select(code, storage->are_brief->pdata[index], low, home->corners[i]);
        if (index_is(home->strides[i], -1))
            home->origins[i] = index_plus(index_add(code, home->origins[i], 1, home->sides[i]), -1);
    }
}

void storage_enter(Storage *storage, unsigned tier, const Box *box) {
    for (unsigned i = 0; i < storage->scene.plan->expansions->len; i++)
        move_scalar(storage, i, tier, box);
    FOR_EACH_ITEM (Shelf, shelf, storage->scene.shelves)
        if (shelf->pack->scope == tier)
            packing_reset(&storage->scene, shelf, box);
}
