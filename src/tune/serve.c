/* A score is found by walking the recipe's route through the state graph; code is generated only
 * for a state that has not been scored under the same knobs. */
#include "tune/serve.h"

#include "ir/fingerprint.h"
#include "ir/module.h"
#include "ir/slice.h"
#include "objective/objective.h"
#include "passes/knob.h"
#include "probe/graph.h"
#include "probe/worker.h"
#include "recipe/adapt.h"
#include "recipe/apply.h"
#include "recipe/guards.h"
#include "recipe/sites.h"
#include "toolchain/job.h"
#include "tune/protocol.h"

/* Bytes of bitcode that a graph may keep as modules, which take about fifteen times as much. */
enum { GRAPH_CAPACITY = 12 << 20 };

typedef struct {
    Job *job;
    Machine *machine;
    Graph *graph;
    const Objective *objective;
    Words *allowed;
    GHashTable *scores; /* The hash of a state and the back end's options, to its Score. */
} Subject;

static void subject_clear(Subject *subject) {
    g_clear_pointer(&subject->graph, graph_free);
    g_clear_pointer(&subject->machine, machine_free);
    g_clear_pointer(&subject->job, job_free);
    g_clear_pointer(&subject->allowed, g_ptr_array_unref);
    g_clear_pointer(&subject->scores, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

static bool subject_open(Subject *subject, const char *const *argv, GError **error) {
    subject_clear(subject);
    subject->job = job_parse(argv, "/");
    subject->machine = machine_new(&subject->job->target, error);
    return subject->machine != NULL;
}

/* What a slice takes from the rest of its unit is no import of the unit's. */
static void allow_neighbours(LLVMModuleRef slice, Words *allowed) {
    FOR_EACH_GLOBAL (global, slice)
        words_add(allowed, value_name(global) + (*value_name(global) == '\1'));
    FOR_EACH_FUNCTION (function, slice)
        if (slice_has_neighbour(function))
            words_add(allowed, value_name(function) + (*value_name(function) == '\1'));
}

static GVariant *load(Subject *subjects, GVariant *arguments, GError **error) {
    Slot slot;
    const char *objective;
    g_autofree const char **argv = NULL;
    g_autofree const char **imports = NULL;
    g_autoptr(GVariant) contents = NULL;
    g_variant_get(arguments, "(u^a&ay&s^a&ay@ay)", &slot, &argv, &objective, &imports, &contents);
    g_autoptr(GBytes) bitcode = g_variant_get_data_as_bytes(contents);
    Subject *subject = &subjects[slot];
    LLVMModuleRef root =
        subject_open(subject, argv, error) ? machine_read(subject->machine, bitcode, error) : NULL;
    if (!root)
        return NULL;
    module_anonymise(root);
    subject->objective = objective_find(objective);
    subject->scores = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    subject->allowed = words_new();
    words_add_all(subject->allowed, imports);
    if (slot == SLOT_SLICE)
        allow_neighbours(root, subject->allowed);
    subject->graph = graph_new(root, GRAPH_CAPACITY);
    return g_variant_new("()");
}

static bool run_leg(const void *route, unsigned leg, LLVMModuleRef module, GError **error) {
    return route_run_leg(route, leg, module, error);
}

static Path path_of(const Route *route) {
    return (Path){route->length, route->keys, run_leg, route};
}

static Score measure(const Subject *subject, Slot slot, const Path *path, const char *options) {
    g_auto(LLVMModuleRef) module = graph_take(subject->graph, path, NULL);
    g_auto(LLVMMemoryBufferRef) code = module && module_verify(module, NULL)
                                           ? machine_emit(subject->machine, module, options, NULL)
                                           : NULL;
    g_autoptr(Object) object =
        code ? object_parse(LLVMGetBufferStart(code), LLVMGetBufferSize(code), NULL) : NULL;
    if (!object)
        return SCORE_FAILED;
    if (slot == SLOT_SLICE)
        object->size -= object->shared_size;
    return subject->objective->score(object) +
           NEW_IMPORT_PENALTY * object_count_new_imports(object, subject->allowed);
}

static GVariant *score(Subject *subjects, GVariant *arguments, GError **error) {
    Slot slot;
    const char *text;
    g_variant_get(arguments, "(u^&ay)", &slot, &text);
    const Subject *subject = &subjects[slot];
    g_autoptr(Recipe) recipe = recipe_parse(text, "recipe", 1, error);
    if (!recipe)
        return NULL;
    Route route =
        route_plan(subject->machine, recipe, slot == SLOT_SLICE ? ROUTE_SLICE : ROUTE_WHOLE);
    Path path = path_of(&route);
    Hash state;
    if (!graph_walk(subject->graph, &path, &state, error))
        return NULL;
    g_autofree char *options = knobs_options(&recipe->parts[PART_KNOBS], &subject->job->target);
    void *key = GSIZE_TO_POINTER(hash_text(state, options));
    Score *known = g_hash_table_lookup(subject->scores, key);
    if (!known) {
        known = g_new(Score, 1);
        *known = measure(subject, slot, &path, options);
        g_hash_table_insert(subject->scores, key, known);
    }
    return g_variant_new_double(*known);
}

static void add_slice(LLVMValueRef function, LLVMModuleRef slice, void *list) {
    g_autoptr(Words) neighbours = words_new();
    FOR_EACH_FUNCTION (other, slice)
        if (other != function && slice_has_neighbour(other))
            words_add(neighbours, value_name(other));
    g_autoptr(GBytes) bitcode = module_write(slice);
    g_variant_builder_add(list, "(^ay^aay@ay)", value_name(function), words_of(neighbours),
                          g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bitcode, true));
}

static GVariant *cut(Subject *subjects, GVariant *arguments, GError **error) {
    const Subject *subject = &subjects[SLOT_UNIT];
    g_autoptr(Recipe) recipe =
        recipe_parse(g_variant_get_bytestring(arguments), "recipe", 1, error);
    if (!recipe)
        return NULL;
    Route route = route_plan(subject->machine, recipe, ROUTE_TO_FUNCTIONS);
    Path path = path_of(&route);
    Hash state;
    g_auto(LLVMModuleRef) module = graph_walk(subject->graph, &path, &state, error)
                                       ? graph_take(subject->graph, &path, error)
                                       : NULL;
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayaayay)"));
    return module && slices_cut(subject->machine, module, add_slice, &list, error)
               ? g_variant_builder_end(&list)
               : NULL;
}

static GVariant *list_fingerprints(LLVMModuleRef module) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayt)"));
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            g_variant_builder_add(&list, "(^ayt)", value_name(function),
                                  fingerprint_function(function));
    return g_variant_builder_end(&list);
}

static GVariant *list_sites(LLVMModuleRef module) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayayubb)"));
    g_autoptr(GArray) sites = sites_list(module);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        g_variant_builder_add(&list, "(^ay^ayubb)", site->callee, site->caller, site->number,
                              site->has_constant, site->is_local);
    }
    return g_variant_builder_end(&list);
}

/* This and `apply` start from a fresh context, as a replay does. */
static GVariant *survey(Subject *subjects, GVariant *arguments, GError **error) {
    (void)subjects;
    g_autofree const char **argv = NULL;
    const char *input;
    g_variant_get(arguments, "(^a&ay^&ay)", &argv, &input);
    g_auto(Subject) fresh = {0};
    g_auto(LLVMModuleRef) module =
        subject_open(&fresh, argv, error) ? machine_load(fresh.machine, input, error) : NULL;
    if (!module)
        return NULL;
    Hash code = fingerprint_module(module);
    return g_variant_new("(tb@*@*)", code, guard_finds_bounds(fresh.machine, module),
                         list_fingerprints(module), list_sites(module));
}

static GVariant *apply(Subject *subjects, GVariant *arguments, GError **error) {
    subject_clear(&subjects[SLOT_UNIT]);
    g_autofree const char **argv = NULL;
    const char *input, *text, *output;
    g_variant_get(arguments, "(^a&ay^&ay^&ay^&ay)", &argv, &input, &text, &output);
    g_autoptr(Recipe) recipe = recipe_parse(text, "recipe", 1, error);
    g_auto(Subject) fresh = {0};
    g_auto(LLVMModuleRef) module = recipe && subject_open(&fresh, argv, error)
                                       ? machine_load(fresh.machine, input, error)
                                       : NULL;
    if (!module || !recipe_apply(fresh.machine, module, recipe, error) ||
        !module_save(module, output, error))
        return NULL;
    g_autoptr(Words) bodies = words_new();
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            words_add(bodies, value_name(function));
    return g_variant_new_bytestring_array(words_of(bodies), -1);
}

static GVariant *answer(GVariant *request, void *subjects, GError **error) {
    static GVariant *(*const handlers[])(Subject *, GVariant *,
                                         GError **) = {[REQUEST_LOAD] = load,
                                                       [REQUEST_SCORE] = score,
                                                       [REQUEST_CUT] = cut,
                                                       [REQUEST_SURVEY] = survey,
                                                       [REQUEST_APPLY] = apply};
    Request kind;
    g_autoptr(GVariant) arguments = NULL;
    g_variant_get(request, "(uv)", &kind, &arguments);
    return handlers[kind](subjects, arguments, error);
}

void serve(void) {
    Subject subjects[WORKER_SLOTS] = {0};
    worker_serve(answer, subjects);
    for (size_t slot = 0; slot < WORKER_SLOTS; slot++)
        subject_clear(&subjects[slot]);
}
