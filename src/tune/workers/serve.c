/* A score is found by walking the recipe's route through the state graph; code is generated only
 * for a state that has not been scored under the same knobs. */
#include "tune/workers/serve.h"

#include "ir/module.h"
#include "ir/properties.h"
#include "ir/slice.h"
#include "objective/counting.h"
#include "objective/objective.h"
#include "passes/knob.h"
#include "probe/graph.h"
#include "probe/loader.h"
#include "probe/worker.h"
#include "recipe/apply.h"
#include "toolchain/job.h"
#include "tune/workers/serve_files.h"
#include "tune/workers/serve_nests.h"

/* Bytes of bitcode that the units' graphs may keep as modules, which take about fifteen times as
 * much. */
enum { GRAPH_CAPACITY = 12 << 20 };

typedef struct {
    Job *job;
    Machine *machine;
    Graph *graph;
    const Objective *objective;
    Words *allowed;     /* NULL if any import is. */
    GHashTable *scores; /* The hash of a state and the back end's options, to its Score. */
} Subject;

typedef struct {
    Subject subjects[WORKER_SLOTS];
    Loader *loader;
} Server;

static void subject_clear(Subject *subject) {
    g_clear_pointer(&subject->graph, graph_free);
    g_clear_pointer(&subject->machine, machine_free);
    g_clear_pointer(&subject->job, job_free);
    g_clear_pointer(&subject->allowed, g_ptr_array_unref);
    g_clear_pointer(&subject->scores, g_hash_table_unref);
}

static bool subject_open(Subject *subject, const char *const *argv, GError **error) {
    subject_clear(subject);
    subject->job = job_parse(argv, "/");
    subject->machine = machine_new(&subject->job->target, error);
    return subject->machine != NULL;
}

static const char *symbol_of(LLVMValueRef global) {
    return value_name(global) + (*value_name(global) == '\1');
}

/* What a slice takes from the rest of its unit is no import of the unit's. */
static void allow_neighbours(LLVMModuleRef slice, Words *allowed) {
    FOR_EACH_GLOBAL (global, slice)
        words_add(allowed, symbol_of(global));
    FOR_EACH_FUNCTION (function, slice)
        if (slice_has_neighbour(function))
            words_add(allowed, symbol_of(function));
}

static GVariant *load(Server *server, GVariant *arguments, GError **error) {
    unsigned slot, shares;
    const char *objective;
    gboolean limits_imports;
    g_autofree const char **argv = NULL;
    g_autofree const char **imports = NULL;
    g_autoptr(GVariant) contents = NULL;
    g_variant_get(arguments, "(uu^a&ay&sb^a&ay@ay)", &slot, &shares, &argv, &objective,
                  &limits_imports, &imports, &contents);
    g_autoptr(GBytes) bitcode = g_variant_get_data_as_bytes(contents);
    Subject *subject = &server->subjects[slot];
    LLVMModuleRef root =
        subject_open(subject, argv, error) ? machine_read(subject->machine, bitcode, error) : NULL;
    if (!root)
        return NULL;
    module_anonymise(root);
    subject->objective = objective_find(objective) ? objective_find(objective) : &objective_proxy;
    subject->scores = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (limits_imports)
        words_add_all(subject->allowed = words_new(), imports);
    if (limits_imports && slot == SLOT_SLICE)
        allow_neighbours(root, subject->allowed);
    subject->graph = graph_new(root, GRAPH_CAPACITY / shares);
    return g_variant_new("()");
}

/* A recipe's way through a subject's graph. A route's closing leg only tidies, so it is no edge. */
typedef struct {
    const Subject *subject;
    bool is_slice;
    Recipe *recipe;
    Route route;
    Path path;
    Hash state;
} Journey;

static void journey_clear(Journey *journey) {
    recipe_replace(&journey->recipe, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Journey, journey_clear)

static bool run_leg(const void *route, unsigned leg, LLVMModuleRef module, GError **error) {
    return route_run_leg(route, leg, module, error);
}

/* The arguments begin with a slot and a recipe. */
static bool travel(Journey *journey, Server *server, GVariant *arguments, Extent extent,
                   GError **error) {
    unsigned slot;
    const char *text;
    g_variant_get_child(arguments, 0, "u", &slot);
    g_variant_get_child(arguments, 1, "^&ay", &text);
    journey->subject = &server->subjects[slot];
    journey->is_slice = slot == SLOT_SLICE;
    if (!(journey->recipe = recipe_parse(text, "recipe", 1, error)))
        return false;
    const Route *route = &journey->route;
    journey->route = route_plan(journey->subject->machine, journey->recipe,
                                journey->is_slice ? ROUTE_SLICE : extent);
    journey->path = (Path){route->length - (route->kinds[route->length - 1] == LEG_LAST),
                           route->keys, run_leg, route};
    return graph_walk(journey->subject->graph, &journey->path, &journey->state, error);
}

static LLVMModuleRef arrive(const Journey *journey, GError **error) {
    g_auto(LLVMModuleRef) module = graph_take(journey->subject->graph, &journey->path, error);
    return module &&
                   (journey->path.length == journey->route.length ||
                    route_run_leg(&journey->route, journey->path.length, module, error)) &&
                   module_verify(module, error)
               ? g_steal_pointer(&module)
               : NULL;
}

static Score measure_module(const Subject *subject, LLVMModuleRef module) {
    unsigned imports = 0;
    FOR_EACH_FUNCTION (function, module)
        imports += subject->allowed && LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
                   !LLVMGetIntrinsicID(function) &&
                   !words_contain(subject->allowed, symbol_of(function));
    Score score = subject->objective->of_module(module);
    return score + imports * MAX(NEW_IMPORT_PENALTY, score);
}

static Score measure(const Journey *journey, const char *options) {
    const Subject *subject = journey->subject;
    g_auto(LLVMModuleRef) module = arrive(journey, NULL);
    if (module && subject->objective->of_module)
        return measure_module(subject, module);
    g_auto(LLVMMemoryBufferRef) code =
        module ? machine_emit(subject->machine, module, options, NULL) : NULL;
    g_autoptr(Object) object =
        code ? object_parse(LLVMGetBufferStart(code), LLVMGetBufferSize(code), NULL) : NULL;
    if (!object)
        return SCORE_FAILED;
    if (journey->is_slice)
        object->size -= object->shared_size;
    return subject->objective->of_object(object) +
           (subject->allowed
                ? NEW_IMPORT_PENALTY * object_count_new_imports(object, subject->allowed)
                : 0);
}

static GVariant *score(Server *server, GVariant *arguments, GError **error) {
    g_auto(Journey) journey = {};
    if (!travel(&journey, server, arguments, ROUTE_WHOLE, error))
        return NULL;
    const Subject *subject = journey.subject;
    g_autofree char *options =
        knobs_options(&journey.recipe->parts[PART_KNOBS], &subject->job->target);
    void *key = GSIZE_TO_POINTER(hash_text(journey.state, options));
    Score *known = g_hash_table_lookup(subject->scores, key);
    if (!known) {
        known = g_new(Score, 1);
        *known = measure(&journey, options);
        g_hash_table_insert(subject->scores, key, known);
    }
    return g_variant_new_double(*known);
}

static GVariant *walk(Server *server, GVariant *arguments, GError **error) {
    g_auto(Journey) journey = {};
    if (!travel(&journey, server, arguments, ROUTE_WHOLE, error))
        return NULL;
    unsigned steps = journey.recipe->parts[PART_FINISH].length;
    return g_variant_new_fixed_array(
        G_VARIANT_TYPE_UINT64, graph_trail(journey.subject->graph) + journey.path.length - steps,
        steps + 1, sizeof(Hash));
}

static void add_slice(LLVMValueRef function, LLVMModuleRef slice, void *list) {
    g_autoptr(Words) neighbours = words_new();
    FOR_EACH_FUNCTION (other, slice)
        if (other != function && slice_has_neighbour(other))
            words_add(neighbours, value_name(other));
    g_autoptr(GBytes) bitcode = module_write(slice);
    Properties properties = properties_of_function(function);
    g_autofree char *described = properties_format(&properties);
    g_variant_builder_add(list, "(^ay^aay@ays)", value_name(function), words_of(neighbours),
                          variant_of_bytes(bitcode), described);
}

static GVariant *cut(Server *server, GVariant *arguments, GError **error) {
    g_auto(Journey) journey = {};
    g_auto(LLVMModuleRef) module = travel(&journey, server, arguments, ROUTE_TO_FUNCTIONS, error)
                                       ? arrive(&journey, error)
                                       : NULL;
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayaayays)"));
    return module && slices_cut(journey.subject->machine, module, add_slice, &list, error)
               ? g_variant_builder_end(&list)
               : NULL;
}

static GVariant *count(Server *server, GVariant *arguments, GError **error) {
    unsigned unit;
    gboolean is_atomic;
    Form form;
    g_variant_get(arguments, "(u@ayubu)", NULL, NULL, &unit, &is_atomic, &form);
    g_auto(Journey) journey = {};
    g_auto(LLVMModuleRef) module =
        travel(&journey, server, arguments, ROUTE_WHOLE, error) ? arrive(&journey, error) : NULL;
    if (!module)
        return NULL;
    g_autoptr(Words) functions =
        counting_add(module, (Counting){unit, is_atomic, form != FORM_BITCODE});
    LLVMMemoryBufferRef object =
        form == FORM_BITCODE
            ? NULL
            : machine_emit_to_load(journey.subject->machine, module, form == FORM_QUICK, error);
    if (!object && form != FORM_BITCODE)
        return NULL;
    g_autoptr(GBytes) code = object ? bytes_of_buffer(object) : module_write(module);
    return g_variant_new("(@ay^aay)", variant_of_bytes(code), words_of(functions));
}

static GVariant *host(Server *server, GVariant *arguments, GError **error) {
    const char *command;
    g_autofree const char **environment = NULL;
    g_variant_get(arguments, "(^&ay^a&ay)", &command, &environment);
    g_clear_pointer(&server->loader, loader_free);
    return (server->loader = loader_new(command, environment, error)) ? g_variant_new("()") : NULL;
}

static GVariant *run(Server *server, GVariant *arguments, GError **error) {
    g_autoptr(GVariantIter) codes = NULL;
    g_autofree const char **starts = NULL;
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Program program = {objects};
    gboolean is_sealed;
    g_variant_get(arguments, "(aay^a&ay^&ay^&ayb)", &codes, &starts, &program.name,
                  &program.setting, &is_sealed);
    for (GVariant *code; g_variant_iter_loop(codes, "@ay", &code);)
        g_ptr_array_add(objects, g_variant_get_data_as_bytes(code));
    program.starts = starts;
    program.is_sealed = is_sealed;
    g_auto(Outcome) outcome = {};
    return loader_run(server->loader, &program, &outcome, error)
               ? g_variant_new("(i@ay)", outcome.status,
                               g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, outcome.output,
                                                         outcome.size, 1))
               : NULL;
}

static GVariant *lap(Server *, GVariant *arguments, GError **error) {
    return serve_lap(arguments, error);
}

static GVariant *answer(GVariant *request, void *server, GError **error) {
    static GVariant *(*const handlers[])(Server *, GVariant *, GError **) = {
        [REQUEST_LOAD] = load, [REQUEST_SCORE] = score, [REQUEST_WALK] = walk,
        [REQUEST_CUT] = cut,   [REQUEST_COUNT] = count, [REQUEST_HOST] = host,
        [REQUEST_RUN] = run,   [REQUEST_LAP] = lap};
    Request kind;
    g_autoptr(GVariant) arguments = NULL;
    g_variant_get(request, "(uv)", &kind, &arguments);
    if (kind == REQUEST_APPLY)
        subject_clear(&((Server *)server)->subjects[SLOT_UNIT]);
    return kind < REQUEST_SURVEY ? handlers[kind](server, arguments, error)
                                 : serve_file(kind, arguments, error);
}

void serve(void) {
    Server server = {};
    worker_serve(answer, &server);
    for (size_t slot = 0; slot < WORKER_SLOTS; slot++)
        subject_clear(&server.subjects[slot]);
    serve_forget_rigs();
    g_clear_pointer(&server.loader, loader_free);
}
