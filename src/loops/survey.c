/* Each watched nest has a hash table of shapes, which shapes.ll fills. */
#include "loops/survey.h"

#include "ir/counters.h"
#include "ir/loop.h"
#include "ir/routines.h"
#include "loops/nest/prepare.h"
#include "loops/plan/hardware.h"
#include "loops/transform.h"

static const char ROUTINES[] = {
#embed "shapes.ll"
    , 0};

/* A row has a hash, a count and the sizes. The first counter is the unit's own. */
enum {
    ROWS = 127,
    COUNT = 1,
    FIRST_VALUE = 2,
    ROW_LENGTH = FIRST_VALUE + MOST_SIZES,
    FIRST_TABLE = 1
};

static bool has_loop(LLVMValueRef function) {
    g_autoptr(Flow) flow = flow_new(function);
    g_autoptr(Loops) loops = loops_find(flow);
    return loops->all->len > 0;
}

static unsigned find_outer(const Nest *nest, const GPtrArray *headers, LLVMBasicBlockRef header) {
    g_autoptr(Loops) loops = loops_find(nest->flow);
    unsigned place = flow_place(nest->flow, header);
    for (const NaturalLoop *loop = (const NaturalLoop *)loops->all->data;
         loop < (const NaturalLoop *)loops->all->data + loops->all->len; loop++) {
        unsigned index = 0;
        if (g_array_index(loop->places, unsigned, 0) != place && loop_holds(loop, place) &&
            g_ptr_array_find((GPtrArray *)headers,
                             flow_block(nest->flow, g_array_index(loop->places, unsigned, 0)),
                             &index))
            return index + 1;
    }
    return 0;
}

static void survey_function(LLVMValueRef function, const Target *target,
                            void (*report)(const Sighting *sighting, void *data), void *data) {
    g_autoptr(GPtrArray) headers = nests_list(function);
    const char *obstacle = hardware_obstacle(function, target);
    for (unsigned i = 0; i < headers->len; i++) {
        g_autoptr(Realm) realm = realm_new();
        const Nest *nest = nest_open(realm, headers->pdata[i]);
        LLVMValueRef placed = NULL;
        FOR_EACH_INSTRUCTION (instruction, (LLVMBasicBlockRef)headers->pdata[i])
            placed = !placed && LLVMGetDebugLocLine(instruction) ? instruction : placed;
        unsigned length = 0;
        const char *start = placed ? LLVMGetDebugLocFilename(placed, &length) : "";
        g_autofree char *file = g_strndup(start, length);
        Sighting sighting = {value_name(function),
                             i + 1,
                             find_outer(nest, headers, headers->pdata[i]),
                             nest_hash(nest),
                             nest->depth,
                             .file = file,
                             .line = placed ? LLVMGetDebugLocLine(placed) : 0,
                             .reason = obstacle ? obstacle : nest->reason};
        FOR_EACH_ITEM (const Input, input, nest->inputs)
            if (input->symbol)
                *(input->kind == INPUT_FLAG ? &sighting.flags : &sighting.sizes) |=
                    1U << (input->symbol - FIRST_SIZE);
        report(&sighting, data);
    }
}

bool nests_survey(Machine *machine, LLVMModuleRef module,
                  void (*report)(const Sighting *sighting, void *data), void *data,
                  GError **error) {
    g_autoptr(Words) names = words_new();
    FOR_EACH_FUNCTION (function, module)
        if (function_is_tunable(function) && has_loop(function))
            words_add(names, value_name(function));
    if (!nests_prepare(machine, module, names, error))
        return false;
    for (const char *const *name = words_of(names); *name; name++)
        if (LLVMGetNamedFunction(module, *name))
            survey_function(LLVMGetNamedFunction(module, *name), machine_target(machine), report,
                            data);
    return true;
}

typedef struct {
    const GArray *variants;
    LLVMValueRef counters;
} Watching;

static void watch(Nest *nest, const Variant *variant, const Target *, void *data) {
    const Watching *watching = data;
    const Entrance *entrance = entrance_open(nest);
    const Code *code = &entrance->code;
    LLVMTypeRef word = LLVMInt64TypeInContext(code->context);
    LLVMValueRef values = code_slot(code, LLVMArrayType2(word, MOST_SIZES));
    for (unsigned i = 0; i < MAX(nest->sizes, 1); i++)
        LLVMBuildStore(code->builder, index_value(code, code->sizes[i]),
                       code_offset(code, word, values, index_constant(i)));
    int64_t first =
        FIRST_TABLE + (variant - (const Variant *)watching->variants->data) * ROWS * ROW_LENGTH;
    routine_call(code->builder, ROUTINES, "hone.note",
                 VALUES(code_offset(code, word, watching->counters, index_constant(first)),
                        index_value(code, index_constant(ROWS)),
                        index_value(code, index_constant(ROW_LENGTH)), values,
                        index_value(code, index_constant(MAX(nest->sizes, 1)))));
    LLVMBuildBr(code->builder, entrance->original);
}

bool shapes_watch(Machine *machine, LLVMModuleRef module, const GArray *variants, GError **error) {
    g_ptr_array_unref(counters_prepare(module));
    Watching watching = {
        variants, counters_new(module, FIRST_TABLE + (size_t)variants->len * ROWS * ROW_LENGTH)};
    return nests_visit(machine, module, variants, watch, &watching, error);
}

GArray *shapes_read(GBytes *stretch, unsigned index) {
    GArray *occurrences = g_array_new(false, false, sizeof(Occurrence));
    size_t length = g_bytes_get_size(stretch) / sizeof(int64_t);
    const int64_t *counters = g_bytes_get_data(stretch, NULL);
    for (size_t row = 0, at = FIRST_TABLE + (size_t)index * ROWS * ROW_LENGTH;
         row < ROWS && at + COUNT < length; row++, at += ROW_LENGTH) {
        Occurrence occurrence = {.calls = (double)counters[at + COUNT]};
        for (size_t i = 0; i < MOST_SIZES && at + FIRST_VALUE + i < length; i++)
            occurrence.shape.of[i] = counters[at + FIRST_VALUE + i];
        g_array_append_vals(occurrences, &occurrence, occurrence.calls > 0);
    }
    return occurrences;
}
