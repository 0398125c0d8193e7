/* A worker holds one piece of code at a time, so each juror is given all the new recipes at once.
 */
#include "learn/panel.h"

#include "recipe/starts.h"

static const unsigned MOST_JURORS[GRAIN_COUNT] = {80, 640};

/* Smaller functions have little to decide, and larger ones would take most of the time. */
static const double FEWEST_INSTRUCTIONS = 16;
static const double MOST_INSTRUCTIONS = 1000;

/* A function's score counts as no more than so many times its stock one. */
static const double WORST = 1.25;

static Score score(const Panel *panel, const Juror *juror, const Recipe *recipe) {
    if (juror->slice)
        return prober_score_slice(panel->prober, juror->slice,
                                  &juror->unit->best->parts[PART_KNOBS],
                                  &recipe->parts[PART_FUNCTIONS]);
    g_autoptr(Recipe) guarded = recipe_copy(recipe);
    unit_guard(juror->unit, guarded);
    return prober_score_unit(panel->prober, juror->unit, guarded);
}

/* A unit never ships worse than stock. Large functions count for more, but not in proportion. */
double juror_loss(const Juror *juror, Score score) {
    return juror->slice ? (MIN(score, WORST * juror->stock) - juror->best) / sqrt(juror->stock)
                        : (MIN(score, juror->stock) - juror->best) / juror->stock;
}

static void seat(unsigned index, void *data) {
    const Panel *panel = data;
    Juror *juror = &g_array_index(panel->jurors, Juror, index);
    const Recipe *won = juror->unit->best;
    g_autoptr(Recipe) stock = starts_stock();
    juror->winner = recipe_new();
    if (juror->slice) {
        juror->winner->parts[PART_FUNCTIONS] = *recipe_steps(won, juror->slice->name);
        stock->parts[PART_FUNCTIONS] = starts_stock_function();
    } else {
        memcpy(juror->winner->parts, won->parts, sizeof won->parts);
    }
    juror->best = score(panel, juror, juror->slice ? juror->winner : won);
    juror->stock = score(panel, juror, stock);
}

typedef struct {
    Panel *panel;
    const GPtrArray *units;
} Cutting;

static void cut(unsigned index, void *data) {
    const Cutting *cutting = data;
    const Unit *unit = cutting->units->pdata[index];
    GPtrArray *slices = prober_cut(cutting->panel->prober, unit, unit->best);
    cutting->panel->cuts->pdata[index] = slices ? slices : g_ptr_array_new();
}

static int compare_by_lot(const void *a, const void *b) {
    const Juror *first = a, *second = b;
    Hash one = first->slice ? first->slice->key : first->unit->identity.code,
         other = second->slice ? second->slice->key : second->unit->identity.code;
    return (one > other) - (one < other);
}

static void draw(GArray *jurors, unsigned most) {
    g_array_sort(jurors, compare_by_lot);
    g_array_set_size(jurors, MIN(jurors->len, most));
}

static void list_functions(Panel *panel) {
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    for (unsigned i = 0; i < panel->jurors->len; i++)
        g_ptr_array_add(units, (Unit *)juror_at(panel, i)->unit);
    g_ptr_array_set_size(panel->cuts, (int)units->len);
    crew_run(panel->prober->crew, units->len, cut, &(Cutting){panel, units});
    g_array_set_size(panel->jurors, 0);
    for (unsigned i = 0; i < units->len; i++) {
        const GPtrArray *slices = panel->cuts->pdata[i];
        for (unsigned at = 0; at < slices->len; at++) {
            const Slice *slice = slices->pdata[at];
            double size = slice->properties.of[PROPERTY_INSTRUCTIONS];
            g_array_append_vals(
                panel->jurors,
                &(Juror){slice->unit, slice, &slice->properties, slice->unit->number},
                size >= FEWEST_INSTRUCTIONS && size <= MOST_INSTRUCTIONS);
        }
    }
}

static void juror_clear(void *juror) {
    recipe_replace(&((Juror *)juror)->winner, NULL);
}

Panel *panel_new(Prober *prober, const Corpus *corpus, Grain grain) {
    Panel *panel = g_new(Panel, 1);
    *panel = (Panel){prober, grain, g_array_new(false, false, sizeof(Juror)),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    g_array_set_clear_func(panel->jurors, juror_clear);
    for (unsigned i = 0; i < corpus->units->len; i++) {
        const Unit *unit = corpus->units->pdata[i];
        g_array_append_vals(panel->jurors, &(Juror){unit, NULL, &unit->properties, unit->number},
                            1);
    }
    draw(panel->jurors, MOST_JURORS[grain]);
    if (grain == GRAIN_FUNCTION)
        list_functions(panel);
    draw(panel->jurors, MOST_JURORS[grain]);
    crew_run(prober->crew, panel->jurors->len, seat, panel);
    for (unsigned i = panel->jurors->len; i-- > 0;) {
        const Juror *juror = juror_at(panel, i);
        if (!(juror->stock > 0 && MAX(juror->best, juror->stock) < SCORE_FAILED))
            g_array_remove_index(panel->jurors, i);
    }
    return panel;
}

void panel_free(Panel *panel) {
    g_array_unref(panel->jurors);
    g_hash_table_unref(panel->columns);
    g_ptr_array_unref(panel->cuts);
    g_free(panel);
}

typedef struct {
    const Panel *panel;
    GPtrArray *recipes, *columns;
} Hearing;

static void hear(unsigned index, void *data) {
    const Hearing *hearing = data;
    const Juror *juror = juror_at(hearing->panel, index);
    for (unsigned i = 0; i < hearing->recipes->len; i++)
        ((double *)hearing->columns->pdata[i])[index] =
            juror_loss(juror, score(hearing->panel, juror, hearing->recipes->pdata[i]));
}

GPtrArray *panel_score(Panel *panel, const GPtrArray *recipes) {
    g_autoptr(GPtrArray) new = g_ptr_array_new(), unfilled = g_ptr_array_new();
    GPtrArray *columns = g_ptr_array_new();
    for (unsigned i = 0; i < recipes->len; i++) {
        g_autofree char *text = recipe_format(recipes->pdata[i]);
        double *column = g_hash_table_lookup(panel->columns, text);
        if (!column) {
            column = g_new(double, panel->jurors->len);
            g_hash_table_insert(panel->columns, g_steal_pointer(&text), column);
            g_ptr_array_add(new, recipes->pdata[i]);
            g_ptr_array_add(unfilled, column);
        }
        g_ptr_array_add(columns, column);
    }
    crew_run(panel->prober->crew, panel->jurors->len, hear, &(Hearing){panel, new, unfilled});
    return columns;
}
