/* Knocks out one thing at a time and scores what is left. A function's own steps are scored on its
 * slice unless they need a run, and everything else on the whole unit. */
#include "tune/hunt/explain.h"

#include "recipe/hints.h"
#include "support/interrupt.h"

/* What to take out of the recipe for one finding: at most one of the four kinds. */
typedef struct {
    const Gene *gene; /* In `part`. */
    Part part;
    const char *site;
    const void *hint;     /* Its key. */
    const char *function; /* Which gets `steps`, */
    Sequence steps;
    const Slice *slice; /* and is scored alone if this is not NULL. */
} Knockout;

typedef struct {
    const Judge *judge;
    const Unit *unit; /* May be NULL. */
    const Recipe *recipe;
    GArray *findings;
    GArray *knockouts; /* One for each finding. */
} Inquiry;

static void finding_clear(void *data) {
    Finding *finding = data;
    g_free(finding->function);
    g_free(finding->what);
}

static void explanation_free(void *data) {
    g_array_unref(((Explanation *)data)->findings);
    g_free(data);
}

static void add(const Inquiry *inquiry, Finding finding, const Knockout *knockout) {
    finding.worth = NAN;
    g_array_append_val(inquiry->findings, finding);
    g_array_append_vals(inquiry->knockouts, knockout, 1);
}

static char *spell(Part part, Gene gene) {
    return part_format(part, &(Sequence){1, {gene}});
}

static void list_part(const Inquiry *inquiry, Part part) {
    const Sequence *sequence = &inquiry->recipe->parts[part];
    for (unsigned i = 0; i < sequence->length; i++) {
        if (part == PART_KNOBS && knob_at(sequence->genes[i].kind)->is_fixed)
            continue;
        Knockout knockout = {&sequence->genes[i], part};
        add(inquiry, (Finding){PART_NAMES[part], NULL, spell(part, sequence->genes[i])}, &knockout);
    }
}

static void list_inlining(const Inquiry *inquiry) {
    FOR_EACH_NODE (node, inquiry->recipe->inlining) {
        const char *site = g_tree_node_key(node);
        Knockout knockout = {.site = site};
        const char *choice = INLINING_NAMES[recipe_inlining(inquiry->recipe, site)];
        add(inquiry, (Finding){"inline", NULL, g_strjoin(" ", choice, site, NULL)}, &knockout);
    }
}

static void list_marks(const Inquiry *inquiry) {
    FOR_EACH_NODE (node, inquiry->recipe->hints) {
        Knockout knockout = {.hint = g_tree_node_key(node)};
        GString *text = g_string_new(NULL);
        hint_write(g_tree_node_key(node), g_tree_node_value(node), text);
        add(inquiry, (Finding){"hint", NULL, g_string_free(text, false)}, &knockout);
    }
    int counted = g_tree_nnodes(inquiry->recipe->profile);
    if (counted > 0)
        add(inquiry, (Finding){"profile", NULL, g_strdup_printf("of %d functions", counted)},
            &(Knockout){});
}

static void list_functions(const Inquiry *inquiry, const GPtrArray *slices) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; slices && i < slices->len; i++)
        g_hash_table_insert(by_name, ((Slice *)slices->pdata[i])->name, slices->pdata[i]);
    FOR_EACH_NODE (node, inquiry->recipe->functions) {
        const char *name = g_tree_node_key(node);
        const Sequence *steps = ((const FunctionPlan *)g_tree_node_value(node))->steps;
        if (!steps)
            continue;
        Knockout knockout = {.function = name,
                             .steps = inquiry->recipe->parts[PART_FUNCTIONS],
                             .slice = g_hash_table_lookup(by_name, name)};
        add(inquiry, (Finding){"function", g_strdup(name)}, &knockout);
        for (unsigned i = 0; i < steps->length; i++) {
            knockout.steps = *steps;
            sequence_remove(&knockout.steps, i, 1);
            add(inquiry,
                (Finding){"function", g_strdup(name), spell(PART_FUNCTIONS, steps->genes[i])},
                &knockout);
        }
    }
}

/* NULL if the whole unit is not to be scored. */
static Recipe *knock_out(const Inquiry *inquiry, const Knockout *knockout) {
    if (!knockout->gene && !knockout->site && !knockout->hint &&
        !(knockout->function && inquiry->judge->run))
        return NULL;
    Recipe *rest = recipe_copy(inquiry->recipe);
    if (knockout->gene)
        sequence_remove(&rest->parts[knockout->part],
                        (unsigned)(knockout->gene - inquiry->recipe->parts[knockout->part].genes),
                        1);
    else if (knockout->site)
        recipe_set_inlining(rest, knockout->site, INLINE_DEFAULT);
    else if (knockout->hint)
        g_tree_remove(rest->hints, knockout->hint);
    else
        recipe_set_steps(rest, knockout->function, &knockout->steps);
    return rest;
}

static void weigh(unsigned index, void *data) {
    const Inquiry *inquiry = data;
    const Knockout *knockout = &g_array_index(inquiry->knockouts, Knockout, index);
    const Sequence *knobs = &inquiry->recipe->parts[PART_KNOBS];
    Prober *prober = inquiry->judge->prober;
    Score worth = 0;
    g_autoptr(Recipe) rest = knock_out(inquiry, knockout);
    if (rest)
        worth = judge_recipe(inquiry->judge, inquiry->unit, rest) -
                judge_recipe(inquiry->judge, inquiry->unit, inquiry->recipe);
    else if (knockout->slice)
        worth = prober_score_slice(prober, knockout->slice, knobs, &knockout->steps) -
                prober_score_slice(prober, knockout->slice, knobs,
                                   recipe_steps(inquiry->recipe, knockout->slice->name));
    g_array_index(inquiry->findings, Finding, index).worth =
        !inquiry->judge->run && worth > NEW_IMPORT_PENALTY / 2 ? SCORE_FAILED : worth;
}

/* With `unit` NULL, nothing is measured. */
static Explanation *inquire(const Judge *judge, const Unit *unit, const Recipe *recipe) {
    g_autoptr(GPtrArray) slices =
        unit && !judge->run ? prober_cut(judge->prober, unit, recipe) : NULL;
    g_autoptr(GArray) knockouts = g_array_new(false, false, sizeof(Knockout));
    Inquiry inquiry = {judge, unit, recipe, g_array_new(false, false, sizeof(Finding)), knockouts};
    g_array_set_clear_func(inquiry.findings, finding_clear);
    for (Part part = 0; part < PART_COUNT; part++)
        list_part(&inquiry, part);
    list_inlining(&inquiry);
    list_marks(&inquiry);
    list_functions(&inquiry, slices);
    bool measured = slices || judge->run;
    if (measured)
        crew_run(judge->prober->crew, knockouts->len, weigh, &inquiry);
    return g_memdup2(&(Explanation){NULL, measured, inquiry.findings}, sizeof(Explanation));
}

static Explanation *explain_entry(Prober *prober, const Lock *lock, const Entry *entry,
                                  const char *folder, GError **error) {
    g_autoptr(Recipe) recipe = recipe_parse(entry->recipe, lock->path, entry->line, error);
    if (!recipe)
        return NULL;
    prober->objective = objective_find(entry->objective);
    bool is_unitwise = false;
    for (Meter meter = 0; meter < METER_STACK; meter++)
        is_unitwise |= prober->objective == OBJECTIVES[meter];
    g_autoptr(Unit) unit =
        is_unitwise ? unit_restore_entry(prober->store, entry, lock->path, folder) : NULL;
    Judge judge = unit ? judge_recall(prober, unit) : (Judge){prober};
    Explanation *explanation = inquire(&judge, unit, recipe);
    explanation->entry = entry;
    explanation->is_unitwise = is_unitwise;
    return explanation;
}

void explain_in_advance(const Judge *judge, const Unit *unit) {
    g_autoptr(Recipe) recipe = recipe_parse(unit->found.text, "recipe", 1, NULL);
    explanation_free(inquire(judge, unit, recipe));
}

GPtrArray *explain(const Lock *lock, const GPtrArray *entries, unsigned jobs, GError **error) {
    g_autoptr(Store) store = store_open(lock->path, error);
    g_autoptr(Scratch) folder = store ? store_new_scratch(store, error) : NULL;
    if (!folder)
        return NULL;
    g_autoptr(Prober) prober = prober_new(store, NULL, jobs);
    g_autoptr(GPtrArray) explanations = g_ptr_array_new_with_free_func(explanation_free);
    for (unsigned i = 0; i < entries->len; i++) {
        Explanation *explanation = explain_entry(prober, lock, entries->pdata[i], folder, error);
        if (!explanation)
            return NULL;
        g_ptr_array_add(explanations, explanation);
        if (interrupt_pending()) {
            fail(error, ERROR_INTERRUPTED, "interrupted");
            return NULL;
        }
    }
    return g_steal_pointer(&explanations);
}
