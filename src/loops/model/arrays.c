/* Strides are guessed from what the counters are multiplied by, after Grosser and others,
 * "Optimistic delinearization of parametrically sized arrays". Any guess gives the right addresses.
 * That distinct subscripts are distinct elements is checked at run time. */
#include "loops/model/arrays.h"

#include "loops/nest/domains.h"
#include "loops/nest/inputs.h"
#include "loops/nest/numbers.h"

#include <llvm-c/Target.h>

/* A multiple of a known stride, up to this, is no new stride. */
enum { LARGEST_MULTIPLE = 7 };

typedef struct {
    LLVMValueRef instruction;
    Set where;
    Polynomial address; /* In elements. */
    Mapping subscripts;
} Access;

static Dims counters_in(const Polynomial *p) {
    return (Dims)polynomial_symbols(p) & dims_below(MOST_DEPTH);
}

static int compare_accesses(const void *a, const void *b) {
    return (int)dims_count(counters_in(&(*(Access *const *)b)->address)) -
           (int)dims_count(counters_in(&(*(Access *const *)a)->address));
}

static bool is_less(const Polynomial *a, const Polynomial *b) {
    Monomial first = a->monomials[0], second = b->monomials[0];
    return first.symbols != second.symbols ? first.symbols < second.symbols
                                           : llabs(first.factor) < llabs(second.factor);
}

/* Returns what no stride accounts for. */
static Polynomial decompose(const Array *array, Polynomial address, Mapping *subscripts) {
    *subscripts = (Mapping){};
    for (unsigned i = array->rank; i-- > 0;)
        subscripts->of[i] = polynomial_divide(&address, &array->strides[i]);
    return address;
}

static bool add_stride(Array *array, Polynomial stride) {
    if (array->rank == MOST_DEPTH || stride.count == 0)
        return false;
    int64_t content = polynomial_content(&stride);
    stride = polynomial_shrink(stride,
                               polynomial_is_constant(&stride) ? (content < 0 ? -1 : 1) : content);
    unsigned at = array->rank++;
    for (; is_less(&stride, &array->strides[at - 1]); at--)
        array->strides[at] = array->strides[at - 1];
    array->strides[at] = stride;
    return true;
}

static bool is_known_stride(const Array *array, const Polynomial *factor) {
    Mapping multiples;
    bool is_known = decompose(array, *factor, &multiples).count == 0;
    for (unsigned i = 0; i < array->rank; i++)
        is_known &= affine_is_constant(&multiples.of[i]) &&
                    (llabs(multiples.of[i].constant) <= LARGEST_MULTIPLE ||
                     !polynomial_is_constant(&array->strides[i]));
    return is_known;
}

static bool learn_strides(Array *array, const Access *access) {
    for (Dims left = counters_in(&access->address); left;) {
        unsigned least = dims_first(left);
        Polynomial factor = polynomial_factor_of(&access->address, least);
        FOR_EACH_DIM (dim, left) {
            Polynomial other = polynomial_factor_of(&access->address, dim);
            if (is_less(&other, &factor)) {
                least = dim;
                factor = other;
            }
        }
        left &= ~DIM(least);
        if (!is_known_stride(array, &factor) && !add_stride(array, factor))
            return false;
    }
    return true;
}

/* An offset that is a product of sizes becomes a stride of its own. */
static bool decompose_all(Array *array, const GPtrArray *accesses) {
    FOR_EACH_ITEM (Access, access, accesses) {
        Polynomial rest = decompose(array, access->address, &access->subscripts);
        if (rest.count == 0 && !rest.is_broken)
            continue;
        rest.count = MIN(rest.count, 1);
        return !counters_in(&rest) && !rest.is_broken && add_stride(array, rest) &&
               decompose_all(array, accesses);
    }
    return true;
}

/* Division leaves [i][n - 1 - j] as [i + 1][-1 - j]. */
static void borrow(const Array *array, Access *access) {
    for (unsigned i = 0; i + 1 < array->rank; i++) {
        Polynomial rest = array->strides[i + 1];
        Affine length = polynomial_divide(&rest, &array->strides[i]);
        Affine *subscript = &access->subscripts.of[i];
        if (rest.count == 0 && set_is_empty(set_where(access->where, *subscript))) {
            subscript[0] = affine_add(subscript[0], 1, length);
            subscript[1].constant--;
        }
    }
}

static Set image_of(const Array *array, const Access *access) {
    return set_image(access->where, &access->subscripts, array->rank);
}

static void find_filled(Model *model, Array *array, Set written, Set largest) {
    Set hull = set_hull(written);
    Set convex = set_is_subset(hull, written) ? hull : largest;
    Condition condition = set_condition(convex);
    if (condition.count == 1 && set_is_plain(convex))
        array->filled = realm_copy(model->realm, condition.regions, sizeof(Region));
}

static bool find_footprint(Model *model, Array *array, const GPtrArray *accesses) {
    Set none = set_none(image_of(array, accesses->pdata[0]));
    Set sure = none, unsure = none, written = none, perhaps_written = none, largest = none;
    FOR_EACH_ITEM (const Access, access, accesses) {
        Set image = image_of(array, access);
        bool is_conditional = nest_home(model->nest, access->instruction)->is_conditional;
        Set *touched = is_conditional ? &unsure : &sure,
            *changed = is_conditional ? &perhaps_written : &written;
        *touched = set_or(*touched, image);
        if (!LLVMIsAStoreInst(access->instruction))
            continue;
        array->is_written = true;
        *changed = set_or(*changed, image);
        largest = !is_conditional && largest.raw == none.raw ? image : largest;
    }
    array->footprint = sure;
    array->is_spared = !set_is_subset(perhaps_written, written);
    find_filled(model, array, written, largest);
    return set_is_subset(unsure, sure) ||
           model_decline(model, "data decide which elements it touches");
}

static bool shape_array(Model *model, Array *array, GPtrArray *accesses, GHashTable *elements) {
    g_ptr_array_sort(accesses, compare_accesses);
    bool is_affine = true;
    FOR_EACH_ITEM (const Access, access, accesses)
        is_affine = is_affine && learn_strides(array, access);
    if (!is_affine || !decompose_all(array, accesses))
        return model_decline(model, "an address is not that of an array with strides");
    FOR_EACH_ITEM (Access, access, accesses) {
        borrow(array, access);
        Term element = {TERM_ELEMENT, array->type, .array = array,
                        .subscripts = &access->subscripts, .where = access->where};
        g_ptr_array_add(g_hash_table_lookup(elements, access->instruction),
                        (void *)term_new(model->realm, element));
    }
    return find_footprint(model, array, accesses);
}

Array *array_new(Model *model, LLVMTypeRef type, const Input *base) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(model->nest->function));
    int64_t bytes = (int64_t)LLVMABISizeOfType(layout, type);
    Array *array = NEW(model->realm, Array, model->arrays->len, type, 1, base, bytes,
                       (unsigned)bytes, {polynomial_constant(1)});
    g_ptr_array_add(model->arrays, array);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind ||
        (int64_t)LLVMSizeOfTypeInBits(layout, type) != CHAR_BIT * bytes)
        model_decline(model, "it keeps a pointer or a condition from one statement to another");
    return array;
}

static Array *array_under(Model *model, const Input *base, LLVMTypeRef type) {
    FOR_EACH_ITEM (Array, array, model->arrays)
        if (array->base == base && array->type == type)
            return array;
    return array_new(model, type, base);
}

static uint64_t sizes_of_one(const Shape *shape) {
    uint64_t ones = 0;
    for (unsigned symbol = FIRST_SIZE; symbol < SYMBOLS; symbol++)
        ones |= (uint64_t)(shape_gives(shape, symbol) && shape->of[symbol - FIRST_SIZE] == 1)
                << symbol;
    return ones;
}

/* `accesses` has a list for each array. */
static void add_accesses(Model *model, const Block *block, LLVMValueRef instruction,
                         GHashTable *accesses) {
    const Number *address =
        number_of(model->nest, accessed_pointer(model->nest, instruction), block->level);
    FOR_EACH_ITEM (const Case, one, address->cases) {
        Set where = set_and(model_domain(model, block), model_localise(model, one->where));
        if (set_is_empty(where))
            continue;
        Array *array = array_under(model, address->base, access_type(instruction));
        Polynomial bytes = polynomial_with_one_for(&one->value, sizes_of_one(&model->shape));
        if (polynomial_content(&bytes) % array->bytes)
            model_decline(model, "an array's elements are not whole numbers of their size apart");
        model->symbols |= polynomial_symbols(&bytes);
        array->alignment = MIN(array->alignment, LLVMGetAlignment(instruction));
        if (!g_hash_table_contains(accesses, array))
            g_hash_table_insert(accesses, array, realm_list(model->realm));
        g_ptr_array_add(
            g_hash_table_lookup(accesses, array),
            NEW(model->realm, Access, instruction, where, polynomial_shrink(bytes, array->bytes)));
    }
}

GHashTable *arrays_find(Model *model) {
    GHashTable *elements = realm_table(model->realm), *accesses = realm_table(model->realm);
    FOR_EACH_ITEM (const Block, block, model->nest->blocks) {
        FOR_EACH_INSTRUCTION (instruction, block->block) {
            if (!accessed_pointer(model->nest, instruction))
                continue;
            g_hash_table_insert(elements, instruction, realm_list(model->realm));
            add_accesses(model, block, instruction, accesses);
        }
    }
    FOR_EACH_ITEM (Array, array, model->arrays)
        if (model->reason ||
            !shape_array(model, array, g_hash_table_lookup(accesses, array), elements))
            return NULL;
    return elements;
}
