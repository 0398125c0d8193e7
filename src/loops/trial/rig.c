/* Matrices get a heavy diagonal, so that solving and factoring them stays finite and stable. */
#include "loops/trial/rig.h"

#include "loops/code/guards.h"
#include "loops/nest/inputs.h"
#include "support/process.h"
#include "support/random.h"

#include <float.h>
#include <math.h>

/* Of all copies of all arrays. */
static const int64_t MOST_BYTES = INT64_C(800) << 20;

/* Short calls are timed in batches, each from fresh data, for about this long in all. */
static const double LAP_SECONDS = 6e-4, BATCH_SECONDS = 2e-5, LONG_SECONDS = 0.02;
static const double LONGEST_BATCH = 32;

/* As from malloc. */
enum { PAGE_BYTES = 4096, MISALIGNMENT = 16 };

typedef struct {
    char *allocation, *bytes;
    char *fresh, *expected; /* NULL unless it is written. */
    size_t size;
    int64_t real_bytes; /* Of an element, if it is a float or a double; otherwise 0. */
} Memory;

struct Rig {
    uint64_t *inputs;
    GArray *memories;
    double tolerance; /* In units of the last place of an array's greatest element. */
    double first_seconds;
};

/* Its builder is nowhere: with constant sizes, all that it is asked for folds. */
static Code code_for(const Model *model, const Shape *shape) {
    LLVMContextRef context = value_context(model->nest->function);
    Code code = {realm_adopt(model->realm, LLVMCreateBuilderInContext(context),
                             (GDestroyNotify)LLVMDisposeBuilder),
                 context};
    for (unsigned i = 0; i < MOST_SIZES; i++)
        code.sizes[i] = index_constant(shape->of[i]);
    realm_renew(model->realm);
    return code;
}

Gauge shape_gauge(const Model *model, const Shape *shape) {
    Code code = code_for(model, shape);
    if (!truth_is(guard_sizes(&code, model), true) ||
        !truth_is(guard_arithmetic(&code, model), true))
        return (Gauge){};
    Extents extents = guard_extents(&code, model);
    return (Gauge){true, extents.work.offset, extents.longest.offset};
}

static void put(char *place, LLVMTypeRef type, int64_t bytes, double real, uint64_t integer) {
    float single = (float)real;
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    memcpy(place,
           kind == LLVMDoubleTypeKind  ? (const void *)&real
           : kind == LLVMFloatTypeKind ? (const void *)&single
                                       : &integer,
           (size_t)bytes);
}

static void fill(const Memory *memory, const Array *array, int64_t first, int64_t diagonal,
                 double scale) {
    enum { PERIOD = 8191, INTEGERS = 100 };
    g_autoptr(GRand) random = random_new(array->number);
    size_t count = memory->size / (size_t)array->bytes;
    for (size_t i = 0; i < MIN(count, PERIOD); i++) {
        double real = scale * g_rand_double_range(random, -1, 1);
        put(memory->bytes + i * (size_t)array->bytes, array->type, array->bytes, real,
            random_below(random, INTEGERS));
    }
    for (size_t period = PERIOD * (size_t)array->bytes, at = period; at < memory->size;
         at += period)
        memcpy(memory->bytes + at, memory->bytes, MIN(period, memory->size - at));
    for (int64_t at = diagonal > 1 ? (diagonal - first % diagonal) % diagonal : (int64_t)count;
         at < (int64_t)count; at += diagonal)
        put(memory->bytes + at * array->bytes, array->type, array->bytes,
            g_rand_double_range(random, 1, 2), 1);
}

static void memory_clear(void *data) {
    Memory *memory = data;
    g_aligned_free(memory->allocation);
    g_free(memory->fresh);
    g_free(memory->expected);
}

/* Whether it computes with what it has computed, and so could diverge. */
static bool has_recurrence(const Model *model) {
    FOR_EACH_ITEM (const Dependence, dependence, model->dependences)
        if (dependence->source->array->base && dependence->sink != dependence->to->target)
            return true;
    return false;
}

static bool allows_other_rounding(const Model *model) {
    g_autoptr(GPtrArray) operations = g_ptr_array_new();
    FOR_EACH_ITEM (const Statement, statement, model->statements)
        term_collect(statement->value, TERM_OPERATION, operations);
    FOR_EACH_ITEM (const Term, term, operations)
        if (term->operation.flags &
            (LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc))
            return true;
    return false;
}

static bool add_memory(Rig *rig, const Code *code, const Model *model, const Array *array,
                       double scale, int64_t *room) {
    Span span = array_span(code, model, array);
    int64_t size = MAX(span_length(code, span).offset, 0) * array->bytes, diagonal = 0;
    if ((*room -= size * (array->is_written ? 3 : 1)) < 0)
        return false;
    for (unsigned i = 0; i < array->rank; i++)
        diagonal += code_polynomial(code, &array->strides[i]).offset;
    Memory memory = {
        g_aligned_alloc(1, (size_t)size + MISALIGNMENT, PAGE_BYTES), .size = (size_t)size,
        .real_bytes = LLVMGetTypeKind(array->type) == LLVMIntegerTypeKind ? 0 : array->bytes};
    memory.bytes = memory.allocation + MISALIGNMENT;
    fill(&memory, array, span.low.offset, diagonal, scale);
    memory.fresh = array->is_written ? g_memdup2(memory.bytes, memory.size) : NULL;
    /* Fields of several types under one base cannot be made up apart. */
    bool is_shared = rig->inputs[array->base->number];
    rig->inputs[array->base->number] =
        (uint64_t)((intptr_t)memory.bytes - span.low.offset * array->bytes);
    g_array_append_val(rig->memories, memory);
    return !is_shared;
}

#define FOR_EACH_MEMORY(memory, rig)                                                               \
    for (Memory *memory = (Memory *)(rig)->memories->data;                                         \
         (memory) < (Memory *)(rig)->memories->data + (rig)->memories->len; (memory)++)

static void restore(const Rig *rig) {
    FOR_EACH_MEMORY (memory, rig)
        if (memory->fresh)
            memcpy(memory->bytes, memory->fresh, memory->size);
}

/* One that is also used in addresses or tests must agree with the sizes. */
static void make_up(const Code *code, const Nest *nest, const Input *datum, uint64_t *word) {
    LLVMTypeRef type = LLVMTypeOf(datum->value);
    const Input *flag = input_find(nest, (Input){datum->value, INPUT_FLAG});
    int64_t integer = flag ? code->sizes[flag->symbol - FIRST_SIZE].offset
                      : type == LLVMInt1TypeInContext(code->context) ? 1
                                                                     : 3;
    GHashTableIter numbers;
    g_hash_table_iter_init(&numbers, nest->numbers);
    for (void *value, *number; g_hash_table_iter_next(&numbers, &value, &number);)
        if (number && values_are_alike(nest, value, datum->value))
            integer = code_polynomial(
                          code, &((const Case *)((const Number *)number)->cases->pdata[0])->value)
                          .offset;
    put((char *)word, type,
        LLVMGetTypeKind(type) == LLVMFloatTypeKind ? sizeof(float) : sizeof *word,
        1 - 1.0 / (datum->number + 4), (uint64_t)integer);
}

Rig *rig_new(const Model *model, const Shape *shape, TrialFunction original, GError **error) {
    double root = sqrt((double)shape_gauge(model, shape).longest);
    Code code = code_for(model, shape);
    Rig *rig = g_new(Rig, 1);
    *rig = (Rig){g_new0(uint64_t, model->nest->inputs->len + 1),
                 g_array_new(false, false, sizeof(Memory)),
                 allows_other_rounding(model) ? 8 * root + 32 : 0};
    g_array_set_clear_func(rig->memories, memory_clear);
    FOR_EACH_ITEM (const Input, input, model->nest->inputs) {
        if (input->symbol)
            rig->inputs[input->number] = (uint64_t)shape->of[input->symbol - FIRST_SIZE];
        if (input->kind == INPUT_DATUM)
            make_up(&code, model->nest, input, &rig->inputs[input->number]);
    }
    int64_t room = MOST_BYTES;
    FOR_EACH_ITEM (const Array, array, model->arrays) {
        if (array->base && !add_memory(rig, &code, model, array,
                                       has_recurrence(model) ? 1 / (4 * root) : 1, &room)) {
            fail(error, ERROR_FAILED, "its data cannot be made up");
            rig_free(rig);
            return NULL;
        }
    }
    double start = clock_now();
    original(rig->inputs);
    rig->first_seconds = clock_now() - start;
    FOR_EACH_MEMORY (memory, rig)
        memory->expected = memory->fresh ? g_memdup2(memory->bytes, memory->size) : NULL;
    return rig;
}

void rig_free(Rig *rig) {
    g_array_unref(rig->memories);
    g_free(rig->inputs);
    g_free(rig);
}

double rig_first_seconds(const Rig *rig) {
    return rig->first_seconds > LONG_SECONDS ? rig->first_seconds : 0;
}

static double real_at(const Memory *memory, const char *bytes, size_t index) {
    return memory->real_bytes == sizeof(float) ? (double)((const float *)bytes)[index]
                                               : ((const double *)bytes)[index];
}

/* Any NaN is as good as another, since LLVM does not keep their bits either. */
static bool is_close(const Memory *memory, double tolerance) {
    size_t count = memory->size / (size_t)memory->real_bytes;
    double greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = isfinite(real_at(memory, memory->expected, i))
                       ? fmax(greatest, fabs(real_at(memory, memory->expected, i)))
                       : greatest;
    double slack = tolerance * greatest *
                   (memory->real_bytes == sizeof(float) ? (double)FLT_EPSILON : DBL_EPSILON);
    for (size_t i = 0; i < count; i++) {
        double ours = real_at(memory, memory->bytes, i),
               theirs = real_at(memory, memory->expected, i);
        if (!(ours == theirs && signbit(ours) == signbit(theirs)) &&
            !(isnan(ours) && isnan(theirs)) &&
            !(tolerance > 0 && (fabs(ours - theirs) <= slack || !isfinite(theirs))))
            return false;
    }
    return true;
}

bool rig_compare(Rig *rig, TrialFunction trial) {
    restore(rig);
    bool agrees = trial(rig->inputs);
    FOR_EACH_MEMORY (memory, rig)
        agrees = agrees &&
                 (!memory->expected || memcmp(memory->bytes, memory->expected, memory->size) == 0 ||
                  (memory->real_bytes && is_close(memory, rig->tolerance)));
    return agrees;
}

static double time_batch(const Rig *rig, TrialFunction trial, unsigned calls) {
    restore(rig);
    double start = clock_now();
    for (unsigned i = 0; i < calls; i++)
        trial(rig->inputs);
    return (clock_now() - start) / calls;
}

/* The least, since whatever disturbs a short batch only slows it. */
double rig_time(Rig *rig, TrialFunction trial) {
    double start = clock_now(), least = time_batch(rig, trial, 1);
    while (clock_now() - start < LAP_SECONDS)
        least = MIN(least, time_batch(rig, trial,
                                      (unsigned)CLAMP(BATCH_SECONDS / least, 1, LONGEST_BATCH)));
    return least;
}
