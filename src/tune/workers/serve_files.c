/* Nothing here outlives its request. */
#include "tune/workers/serve_files.h"

#include "ir/fingerprint.h"
#include "ir/module.h"
#include "ir/properties.h"
#include "loops/survey.h"
#include "objective/counting.h"
#include "objective/objective.h"
#include "objective/stack.h"
#include "recipe/apply.h"
#include "recipe/guards.h"
#include "recipe/sites.h"
#include "recipe/spots.h"
#include "recipe/training.h"
#include "toolchain/job.h"
#include "tune/workers/serve_nests.h"

enum { ARGUMENT_JOB, ARGUMENT_FILE, ARGUMENT_FIRST_OWN };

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

static bool allows_reassociation(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTRUCTION (instruction, block)
                if (LLVMCanValueUseFastMathFlags(instruction) &&
                    (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc))
                    return true;
    return false;
}

static GVariant *survey(Machine *machine, LLVMModuleRef module, GVariant *, GError **) {
    Hash code = fingerprint_module(module);
    Properties properties = properties_of_module(module);
    g_autofree char *described = properties_format(&properties);
    return g_variant_new("(tbb@*@*s)", code, guard_finds_bounds(machine, module),
                         allows_reassociation(module), list_fingerprints(module),
                         list_sites(module), described);
}

static Recipe *recipe_among(GVariant *arguments, GError **error) {
    const char *text;
    g_variant_get_child(arguments, ARGUMENT_FIRST_OWN, "^&ay", &text);
    return recipe_parse(text, "recipe", 1, error);
}

static GVariant *apply(Machine *machine, LLVMModuleRef module, GVariant *arguments,
                       GError **error) {
    const char *output;
    Flavour flavour;
    unsigned unit;
    gboolean is_atomic;
    g_variant_get(arguments, "(@aay@ay@ay^&ayuub)", NULL, NULL, NULL, &output, &flavour, &unit,
                  &is_atomic);
    g_autoptr(Recipe) recipe = recipe_among(arguments, error);
    if (flavour == FLAVOUR_TRAINING)
        training_add(module);
    if (!recipe ||
        (flavour == FLAVOUR_SHAPES && !shapes_watch(machine, module, recipe->nests, error)))
        return NULL;
    if (flavour == FLAVOUR_SHAPES)
        g_array_set_size(recipe->nests, 0);
    if (!recipe_apply(machine, module, recipe, error))
        return NULL;
    if (flavour == FLAVOUR_TRAINING || flavour == FLAVOUR_SHAPES)
        counters_map(module, (Counting){unit});
    g_autoptr(Words) bodies = flavour == FLAVOUR_COUNTING
                                  ? counting_add(module, (Counting){unit, is_atomic})
                                  : words_new();
    if (!module_save(module, output, error))
        return NULL;
    FOR_EACH_FUNCTION (function, module)
        if (flavour == FLAVOUR_PLAIN && !LLVMIsDeclaration(function))
            words_add(bodies, value_name(function));
    g_autofree char *calls = stack_list_calls(module);
    return g_variant_new("(^aay^aydd)", words_of(bodies), calls,
                         OBJECTIVES[METER_ESTIMATE]->of_module(module),
                         objective_proxy.of_module(module));
}

static GVariant *read_profile(Machine *, LLVMModuleRef module, GVariant *arguments, GError **) {
    g_autoptr(GVariant) contents = g_variant_get_child_value(arguments, ARGUMENT_FIRST_OWN);
    g_autoptr(GBytes) stretch = g_variant_get_data_as_bytes(contents);
    g_autoptr(GTree) profile = training_read(module, stretch);
    g_autoptr(GString) text = g_string_new(NULL);
    profile_write(profile, text);
    return g_variant_new_bytestring(text->str);
}

static GVariant *list_spots(Machine *, LLVMModuleRef module, GVariant *arguments, GError **error) {
    g_autoptr(Recipe) recipe = recipe_among(arguments, error);
    if (!recipe)
        return NULL;
    profile_apply(recipe->profile, module);
    g_autoptr(GArray) spots = spots_list(module, g_tree_nnodes(recipe->profile) > 0);
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uaydb)"));
    for (const Spot *spot = (const Spot *)spots->data;
         spot < (const Spot *)spots->data + spots->len; spot++)
        g_variant_builder_add(&list, "(u^aydb)", spot->kind, spot->name, spot->heat,
                              spot->is_simple);
    return g_variant_builder_end(&list);
}

static GVariant *serve_nests(Request request, Machine *machine, LLVMModuleRef module,
                             GVariant *arguments, GError **error) {
    g_autoptr(Recipe) recipe = recipe_among(arguments, error);
    gboolean reassociates;
    g_variant_get_child(arguments, ARGUMENT_FIRST_OWN + 1, "b", &reassociates);
    return !recipe                        ? NULL
           : request == REQUEST_SIGHTINGS ? serve_sightings(machine, module, error)
           : request == REQUEST_GAUGES    ? serve_gauges(machine, module, recipe->nests, error)
           : request == REQUEST_STARTS
               ? serve_starts(machine, module, recipe->nests, reassociates, error)
           : request == REQUEST_TRIAL
               ? serve_trial(machine, module, recipe->nests, reassociates, error)
               : serve_rigs(machine, module, recipe->nests, error);
}

GVariant *serve_file(Request request, GVariant *arguments, GError **error) {
    static GVariant *(*const handlers[])(Machine *, LLVMModuleRef, GVariant *,
                                         GError **) = {[REQUEST_SURVEY] = survey,
                                                       [REQUEST_APPLY] = apply,
                                                       [REQUEST_PROFILE] = read_profile,
                                                       [REQUEST_SPOTS] = list_spots};
    g_autofree const char **argv = NULL;
    const char *path;
    g_variant_get_child(arguments, ARGUMENT_JOB, "^a&ay", &argv);
    g_variant_get_child(arguments, ARGUMENT_FILE, "^&ay", &path);
    g_autoptr(Job) job = job_parse(argv, "/");
    g_autoptr(Machine) machine = machine_new(&job->target, error);
    g_auto(LLVMModuleRef) module = machine ? machine_load(machine, path, error) : NULL;
    if (!module)
        return NULL;
    return request < REQUEST_SIGHTINGS ? handlers[request](machine, module, arguments, error)
                                       : serve_nests(request, machine, module, arguments, error);
}
