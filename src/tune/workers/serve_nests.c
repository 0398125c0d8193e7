/* Trials run in the worker itself, so one that crashes costs only that. */
#include "tune/workers/serve_nests.h"

#include "ir/module.h"
#include "loops/plan/starts.h"
#include "loops/survey.h"
#include "loops/transform.h"
#include "loops/trial/rig.h"
#include "loops/trial/trial.h"
#include "probe/jit.h"
#include "tune/workers/protocol.h"

#include <unistd.h>

/* Where the system does not say. */
static const Caches USUAL_CACHES = {32 << 10, 512 << 10, 8 << 20};

/* All trials share the buffers, so that none gains by where its own happen to lie. */
static struct {
    GPtrArray *rigs;
    GHashTable *jits; /* By the hash of an object that has been compared. */
    void *spare[TRIAL_SPARE_SLOTS];
} bench;

static void add_sighting(const Sighting *sighting, void *list) {
    g_variant_builder_add(list, "(^ayuutuu^ayus)", sighting->function, sighting->number,
                          sighting->outer, sighting->hash, sighting->sizes, sighting->flags,
                          sighting->file, sighting->line, sighting->reason ? sighting->reason : "");
}

GVariant *serve_sightings(Machine *machine, LLVMModuleRef module, GError **error) {
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayuutuuayus)"));
    return nests_survey(machine, module, add_sighting, &list, error) ? g_variant_builder_end(&list)
                                                                     : NULL;
}

typedef struct {
    const GArray *variants;
    bool reassociates;
    GVariantBuilder list;
    TrialFunction original;
    GError *error;
} Errand;

static const Variant *variant_at(const Errand *errand, unsigned index) {
    return &g_array_index(errand->variants, Variant, index);
}

static GVariant *run_errand(Machine *machine, LLVMModuleRef module, NestVisitor visit,
                            Errand errand, const char *type, GError **error) {
    g_variant_builder_init(&errand.list, G_VARIANT_TYPE(type));
    if (nests_visit(machine, module, errand.variants, visit, &errand, &errand.error) &&
        !errand.error)
        return g_variant_builder_end(&errand.list);
    g_variant_builder_clear(&errand.list);
    g_propagate_error(error, errand.error);
    return NULL;
}

static void gauge_shapes(Nest *nest, const Variant *, const Target *, void *data) {
    Errand *errand = data;
    g_autoptr(GHashTable) models = g_hash_table_new(NULL, NULL);
    FOR_EACH_VARIANT (variant, errand->variants) {
        Shape flags = {};
        FOR_EACH_ITEM (const Input, input, nest->inputs) {
            if (input->kind == INPUT_FLAG) {
                flags.given |= 1U << (input->symbol - FIRST_SIZE);
                flags.of[input->symbol - FIRST_SIZE] =
                    variant->shape.of[input->symbol - FIRST_SIZE];
            }
        }
        void *key = GSIZE_TO_POINTER(hash_bytes(0, flags.of, sizeof flags.of));
        if (!g_hash_table_contains(models, key))
            g_hash_table_insert(models, key, model_build(nest, &flags, false));
        const Model *model = g_hash_table_lookup(models, key);
        Gauge gauge = model->reason ? (Gauge){} : shape_gauge(model, &variant->shape);
        uint64_t strides = 0;
        FOR_EACH_ITEM (const Array, array, model->arrays)
            for (unsigned i = 0; array->base && i < array->rank; i++)
                strides |= polynomial_symbols(&array->strides[i]);
        g_variant_builder_add(&errand->list, "(suuxx)",
                              model->reason ? model->reason
                              : gauge.is_sound
                                  ? ""
                                  : "its sizes are negative or too small, or its rows overlap",
                              (uint32_t)(model->symbols >> FIRST_SIZE),
                              (uint32_t)(strides >> FIRST_SIZE), gauge.work, gauge.longest);
    }
}

GVariant *serve_gauges(Machine *machine, LLVMModuleRef module, const GArray *variants,
                       GError **error) {
    return run_errand(machine, module, gauge_shapes, (Errand){variants}, "a(suuxx)", error);
}

static double cache_bytes(int name, double usual) {
    return sysconf(name) > 0 ? (double)sysconf(name) : usual;
}

static void list_starts(Nest *nest, const Variant *variant, const Target *target, void *data) {
    Errand *errand = data;
    const Model *model = nest_model(nest, &variant->shape, errand->reassociates);
    Hardware hardware = hardware_of(nest->function, target);
    Caches caches = {cache_bytes(_SC_LEVEL1_DCACHE_SIZE, USUAL_CACHES.first),
                     cache_bytes(_SC_LEVEL2_CACHE_SIZE, USUAL_CACHES.second),
                     cache_bytes(_SC_LEVEL3_CACHE_SIZE, USUAL_CACHES.third)};
    g_autoptr(GArray) starts =
        model ? schedules_start(model, &variant_at(errand, 1)->shape, &hardware, caches) : NULL;
    for (unsigned i = 0; starts && i < starts->len; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        schedule_write(&g_array_index(starts, Sequence, i), text);
        g_variant_builder_add(&errand->list, "s", text->str);
    }
}

GVariant *serve_starts(Machine *machine, LLVMModuleRef module, const GArray *variants,
                       bool reassociates, GError **error) {
    return run_errand(machine, module, list_starts, (Errand){variants, reassociates}, "as", error);
}

static GBytes *compile(Machine *machine, LLVMModuleRef module, const GArray *variants,
                       TrialKind kind, GError **error) {
    LLVMMemoryBufferRef object =
        trial_make(machine, module, (const Variant *)variants->data, kind, error)
            ? machine_emit_to_load(machine, module, false, error)
            : NULL;
    return object ? bytes_of_buffer(object) : NULL;
}

GVariant *serve_trial(Machine *machine, LLVMModuleRef module, const GArray *variants,
                      bool reassociates, GError **error) {
    g_autoptr(GBytes) object = compile(machine, module, variants,
                                       reassociates ? TRIAL_REASSOCIATED : TRIAL_SCHEDULED, error);
    return object ? variant_of_bytes(object) : NULL;
}

void serve_forget_rigs(void) {
    g_clear_pointer(&bench.rigs, g_ptr_array_unref);
    g_clear_pointer(&bench.jits, g_hash_table_unref);
}

static void *key_of(GBytes *object) {
    return GSIZE_TO_POINTER(
        hash_bytes(0, g_bytes_get_data(object, NULL), g_bytes_get_size(object)));
}

static TrialFunction load(GBytes *object, GError **error) {
    Jit *jit = g_hash_table_lookup(bench.jits, key_of(object));
    if (!jit && (jit = jit_new(object, TRIAL_SPARE, bench.spare, error)))
        g_hash_table_insert(bench.jits, key_of(object), jit);
    return jit ? (TrialFunction)jit_find(jit, TRIAL_FUNCTION, error) : NULL;
}

static void make_rigs(Nest *nest, const Variant *variant, const Target *, void *data) {
    Errand *errand = data;
    const Model *model = nest_model(nest, &variant->shape, false);
    for (unsigned i = 1; model && !errand->error && i < errand->variants->len; i++) {
        Rig *rig = rig_new(model, &variant_at(errand, i)->shape, errand->original, &errand->error);
        if (!rig)
            return;
        g_ptr_array_add(bench.rigs, rig);
        g_variant_builder_add(&errand->list, "d",
                              rig_first_seconds(rig) > 0 ? rig_first_seconds(rig)
                                                         : rig_time(rig, errand->original));
    }
}

GVariant *serve_rigs(Machine *machine, LLVMModuleRef module, const GArray *variants,
                     GError **error) {
    serve_forget_rigs();
    bench.rigs = g_ptr_array_new_with_free_func((GDestroyNotify)rig_free);
    bench.jits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)jit_free);
    g_auto(LLVMModuleRef) copy = LLVMCloneModule(module);
    g_autoptr(GBytes) object = compile(machine, copy, variants, TRIAL_ORIGINAL, error);
    TrialFunction original = object ? load(object, error) : NULL;
    return original ? run_errand(machine, module, make_rigs,
                                 (Errand){variants, .original = original}, "ad", error)
                    : NULL;
}

GVariant *serve_lap(GVariant *arguments, GError **error) {
    g_autoptr(GVariant) contents = NULL;
    gboolean compares;
    g_variant_get(arguments, "(@ayb)", &contents, &compares);
    g_autoptr(GBytes) object = g_variant_get_data_as_bytes(contents);
    TrialFunction trial = load(object, error);
    g_auto(GVariantBuilder) seconds = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("ad"));
    for (unsigned i = 0; trial && i < bench.rigs->len; i++) {
        Rig *rig = bench.rigs->pdata[i];
        g_variant_builder_add(&seconds, "d", rig_time(rig, trial));
        if (compares && !rig_compare(rig, trial)) {
            fail(error, ERROR_COMMAND, "its results are not the original's");
            return NULL;
        }
    }
    return trial ? g_variant_builder_end(&seconds) : NULL;
}
