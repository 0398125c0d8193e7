/* Shrinks the units, and then each one's functions, decisions and parameters. Only a failure with
 * the first one's symptom counts, so that the search does not stray to another fault. */
#include "tune/isolation/isolate.h"

#include "recipe/sieves.h"
#include "search/shrink.h"
#include "support/process.h"

typedef struct {
    Inquest *inquest;
    Fault *fault;
    Effort effort;
    const Unit *unit; /* Whose recipe is being sifted; NULL while it is the units. */
    Sifter sift;
    GError *error;
} Isolation;

static void culprit_clear(void *culprit) {
    g_ptr_array_unref(((Culprit *)culprit)->functions);
}

void fault_free(Fault *fault) {
    g_free(fault->message);
    g_ptr_array_unref(fault->recipes);
    g_array_unref(fault->culprits);
    g_free(fault);
}

static GPtrArray *copy_recipes(const GPtrArray *recipes, Sieve *sieve) {
    GPtrArray *copies = recipes_new(recipes->len);
    for (unsigned i = 0; i < recipes->len; i++)
        if (recipes->pdata[i] && sieve_keeps(sieve))
            copies->pdata[i] = recipe_copy(recipes->pdata[i]);
    return copies;
}

/* Sets *count to the number of items. */
static GPtrArray *sifted(const Isolation *isolation, const bool *kept, unsigned *count) {
    const Unit *unit = isolation->unit;
    g_autoptr(Words) functions = unit ? unit_list_functions(unit) : NULL;
    Sieve sieve = {kept, functions};
    GPtrArray *recipes = copy_recipes(isolation->fault->recipes, unit ? &(Sieve){} : &sieve);
    if (unit)
        isolation->sift(recipes->pdata[unit->number], &sieve);
    *count = sieve.count;
    return recipes;
}

static Showing try_recipes(Isolation *isolation, const GPtrArray *recipes) {
    Fault *fault = isolation->fault;
    if (isolation->error || isolation->inquest->trials >= isolation->effort.trials ||
        clock_now() > isolation->effort.deadline)
        return SHOWING_UNKNOWN;
    Symptom symptom = inquest_try(isolation->inquest, recipes,
                                  !symptom_is_compilers(fault->symptom), &isolation->error);
    if (isolation->error || symptom != fault->symptom)
        return isolation->error ? SHOWING_UNKNOWN : SHOWING_NO;
    g_free(fault->message);
    fault->message = g_strdup(isolation->inquest->message);
    return SHOWING_YES;
}

static Showing try_kept(const bool *kept, void *data) {
    g_autoptr(GPtrArray) recipes = sifted(data, kept, &(unsigned){});
    return try_recipes(data, recipes);
}

static void narrow(Isolation *isolation) {
    unsigned count;
    g_ptr_array_unref(sifted(isolation, NULL, &count));
    if (!isolation->unit && count == 1)
        return;
    g_autofree bool *kept = g_new(bool, count);
    isolation->fault->is_least &= shrink(count, kept, try_kept, isolation);
    g_autoptr(GPtrArray) before = isolation->fault->recipes;
    isolation->fault->recipes = sifted(isolation, kept, &count);
}

/* Then any recipe could be shrunk to nothing, which would say nothing of the one that failed. */
static bool fails_unoptimised(Isolation *isolation) {
    const GPtrArray *units = isolation->inquest->project->units;
    g_autoptr(GPtrArray) bare = recipes_new(units->len);
    for (unsigned i = 0; i < units->len; i++) {
        g_autoptr(Words) functions = unit_list_functions(units->pdata[i]);
        g_autofree bool *none = g_new0(bool, functions->len + 1);
        if (isolation->fault->recipes->pdata[i])
            sift_functions(bare->pdata[i] = recipe_new(), &(Sieve){none, functions});
    }
    return try_recipes(isolation, bare) == SHOWING_YES;
}

static void narrow_recipes(Isolation *isolation) {
    static const Sifter sifters[] = {sift_functions, sift_decisions, sift_parameters};
    const GPtrArray *units = isolation->inquest->project->units;
    for (unsigned i = 0; i < units->len; i++) {
        for (size_t k = 0; isolation->fault->recipes->pdata[i] && k < G_N_ELEMENTS(sifters); k++) {
            isolation->unit = units->pdata[i];
            isolation->sift = sifters[k];
            narrow(isolation);
        }
    }
}

static void list_culprits(Fault *fault, const GPtrArray *units) {
    for (unsigned i = 0; i < units->len; i++) {
        if (!fault->recipes->pdata[i])
            continue;
        Culprit culprit = {units->pdata[i], fault->recipes->pdata[i],
                           unit_list_functions(units->pdata[i])};
        for (unsigned at = culprit.functions->len; at-- > 0;)
            if (recipe_spares(culprit.recipe, culprit.functions->pdata[at]))
                g_ptr_array_remove_index(culprit.functions, at);
        g_array_append_val(fault->culprits, culprit);
    }
}

Fault *isolate(Project *project, const GPtrArray *recipes, Effort effort, GError **error) {
    g_autoptr(Inquest) inquest = inquest_new(project);
    g_autoptr(Fault) fault = g_new(Fault, 1);
    *fault = (Fault){.recipes = copy_recipes(recipes, &(Sieve){}),
                     .culprits = g_array_new(false, false, sizeof(Culprit)),
                     .is_least = true};
    g_array_set_clear_func(fault->culprits, culprit_clear);
    Isolation isolation = {inquest, fault, effort};
    fault->symptom = inquest_try(inquest, recipes, true, &isolation.error);
    fault->message = g_strdup(inquest->message);
    if (fault->symptom != SYMPTOM_NONE) {
        narrow(&isolation);
        fault->needs_no_recipe = fails_unoptimised(&isolation);
        if (!fault->needs_no_recipe)
            narrow_recipes(&isolation);
        list_culprits(fault, project->units);
    }
    fault->trials = inquest->trials;
    if (!isolation.error)
        return g_steal_pointer(&fault);
    g_propagate_error(error, isolation.error);
    return NULL;
}

Words *culprit_list_decisions(const Culprit *culprit) {
    g_autofree char *text = recipe_format(culprit->recipe);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Words *decisions = words_new();
    for (char **line = lines; *line; line++) {
        const char *steps = strstr(*line, " = ");
        if (g_str_has_prefix(*line, "function ") && steps)
            g_ptr_array_add(
                decisions,
                g_strdup_printf("%.*s%s", (int)(steps - *line) - HASH_DIGITS - 1, *line, steps));
        else if (g_str_has_prefix(*line, "counts ") && !words_contain(decisions, "profile"))
            words_add(decisions, "profile");
        else if (strchr(*line, ' ') &&
                 !g_regex_match_simple("^(function|spare|counts) ", *line, G_REGEX_RAW, 0))
            words_add(decisions, *line);
    }
    return decisions;
}

static void describe_culprit(const Fault *fault, const Culprit *culprit, GString *text) {
    g_autoptr(Words) decisions = culprit_list_decisions(culprit);
    g_autofree char *functions = g_strjoinv(", ", (GStrv)culprit->functions->pdata);
    g_autofree char *steps = g_strjoinv("`, `", (GStrv)decisions->pdata);
    g_string_append(text, culprit->unit->identity.source);
    if (!fault->is_least || fault->needs_no_recipe)
        return;
    if (*functions)
        g_string_append_printf(text, ", in %s,", functions);
    g_string_append_printf(text, *steps ? " with `%s`" : " with no step%s", steps);
}

char *fault_describe(const Fault *fault) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < fault->culprits->len; i++)
        describe_culprit(fault, &g_array_index(fault->culprits, Culprit, i),
                         g_string_append(text, i ? ", together with " : ""));
    g_string_append_printf(text, " %s%s.", SYMPTOM_PHRASES[fault->symptom],
                           fault->needs_no_recipe ? ", even with nothing optimised" : "");
    return g_string_free(text, false);
}
