/* Each recipe is the one that takes most off the losses which those before it leave. Jurors are
 * then clustered by their properties (k-means), and each cluster orders the chosen in the same way.
 */
#include "learn/cover.h"

#include "learn/fixed.h"

enum { JURORS_PER_KINDRED = 40, CLUSTERING_ROUNDS = 10 };

/* What a juror outside a cluster counts for in its order. */
static const double STRANGER = 0.1;

/* The centres are rounded to this, to be short in the model's file. */
static const double CENTRE_GRAIN = 0.1;

static double total_with(const double *column, const double *floor, const double *weights,
                         unsigned count) {
    double total = 0;
    for (unsigned i = 0; i < count; i++)
        total += weights[i] > 0 ? weights[i] * MIN(column[i], floor[i]) : 0;
    return total;
}

/* Returns how many it chose, from column `first` on if that is one. It stops when none helps. */
static unsigned choose(const GPtrArray *columns, const double *weights, unsigned jurors,
                       unsigned first, unsigned most, unsigned *chosen) {
    g_autofree double *floor = g_new(double, jurors);
    for (unsigned i = 0; i < jurors; i++)
        floor[i] = INFINITY;
    double least = INFINITY;
    for (unsigned count = 0; count < most; count++) {
        double before = least;
        for (unsigned i = 0; i < columns->len; i++) {
            double total = total_with(columns->pdata[i], floor, weights, jurors);
            if (total < least && (count > 0 || first >= columns->len || i == first)) {
                least = total;
                chosen[count] = i;
            }
        }
        if (!(least < before))
            return count;
        for (unsigned i = 0; i < jurors; i++)
            floor[i] = MIN(floor[i], ((const double *)columns->pdata[chosen[count]])[i]);
    }
    return most;
}

/* Recipes to choose from, and their losses. */
typedef struct {
    GPtrArray *recipes, *columns;
} Ballot;

static void ballot_clear(Ballot *ballot) {
    g_ptr_array_unref(ballot->recipes);
    g_ptr_array_unref(ballot->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ballot, ballot_clear)

/* Copies the losses of the recipes that have been added since. */
static void ballot_count(Ballot *ballot, Panel *panel) {
    g_autoptr(GPtrArray) columns = panel_score(panel, ballot->recipes);
    for (unsigned i = ballot->columns->len; i < columns->len; i++)
        g_ptr_array_add(ballot->columns,
                        g_memdup2(columns->pdata[i], panel->jurors->len * sizeof(double)));
}

/* A winner suits its own project partly by luck, so there it earns no more than the first seed. */
static void discount(const Panel *panel, unsigned project, const double *seed, double *column) {
    for (unsigned i = 0; i < panel->jurors->len; i++)
        if (juror_at(panel, i)->project == project)
            column[i] = MAX(column[i], seed[i]);
}

/* The same jurors supply winners in every fold, so that the folds share their scores. */
static Ballot gather(Panel *panel, Fold fold, const Brief *brief) {
    Ballot ballot = {g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free),
                     g_ptr_array_new_with_free_func(g_free)};
    for (unsigned i = 0; i < brief->seeds->len; i++)
        g_ptr_array_add(ballot.recipes, recipe_copy(brief->seeds->pdata[i]));
    g_autoptr(GPtrArray) donors = g_ptr_array_new();
    bool has_strangers = false;
    for (unsigned i = 0; i < panel->jurors->len; i++) {
        const Juror *juror = juror_at(panel, i);
        if (!fold_trains(fold, juror->project))
            continue;
        has_strangers |= donors->len && juror->project != ((const Juror *)*donors->pdata)->project;
        if (i >= brief->candidates)
            continue;
        Recipe *winner = recipe_copy(juror->winner);
        if (brief->common)
            winner->parts[PART_FUNCTIONS] = *brief->common;
        g_ptr_array_add(ballot.recipes, winner);
        g_ptr_array_add(donors, (Juror *)juror);
    }
    ballot_count(&ballot, panel);
    for (unsigned i = 0; has_strangers && brief->seeds->len && i < donors->len; i++)
        discount(panel, ((const Juror *)donors->pdata[i])->project, *ballot.columns->pdata,
                 ballot.columns->pdata[brief->seeds->len + i]);
    return ballot;
}

static void move_centres(const GPtrArray *jurors, Repertoire *repertoire) {
    unsigned count = repertoire->kindreds->len;
    g_autofree Properties *sums = g_new0(Properties, count);
    g_autofree double *members = g_new0(double, count);
    for (unsigned i = 0; i < jurors->len; i++) {
        const Properties *properties = ((const Juror *)jurors->pdata[i])->properties;
        unsigned nearest = repertoire_find_kindred(repertoire, properties);
        members[nearest]++;
        for (Property property = 0; property < PROPERTY_COUNT; property++)
            sums[nearest].of[property] += log1p(properties->of[property]);
    }
    for (unsigned i = 0; i < count; i++)
        for (Property property = 0; members[i] > 0 && property < PROPERTY_COUNT; property++)
            g_array_index(repertoire->kindreds, Kindred, i).centre.of[property] =
                CENTRE_GRAIN * round(expm1(sums[i].of[property] / members[i]) / CENTRE_GRAIN);
}

static void cluster(Panel *panel, Fold fold, const double *training, Repertoire *repertoire) {
    g_autoptr(GPtrArray) jurors = g_ptr_array_new();
    for (unsigned i = 0; i < panel->jurors->len; i++)
        if (fold_trains(fold, juror_at(panel, i)->project))
            g_ptr_array_add(jurors, (Juror *)juror_at(panel, i));
    unsigned count = jurors->len / JURORS_PER_KINDRED;
    if (count < 2)
        return;
    for (unsigned i = 0; i < count; i++)
        g_array_append_vals(repertoire->kindreds,
                            &(Kindred){*((const Juror *)jurors->pdata[i])->properties}, 1);
    for (unsigned round = 0; round < CLUSTERING_ROUNDS; round++)
        move_centres(jurors, repertoire);
    g_autoptr(GPtrArray) columns = panel_score(panel, repertoire->recipes);
    g_autofree double *weights = g_new(double, panel->jurors->len);
    for (unsigned k = 0; k < count; k++) {
        for (unsigned i = 0; i < panel->jurors->len; i++) {
            bool is_member =
                repertoire_find_kindred(repertoire, juror_at(panel, i)->properties) == k;
            weights[i] = training[i] * (is_member ? 1 : STRANGER);
        }
        Kindred *kindred = &g_array_index(repertoire->kindreds, Kindred, k);
        kindred->count =
            choose(columns, weights, panel->jurors->len, G_MAXUINT, columns->len, kindred->order);
    }
}

void cover_fit(Panel *panel, Fold fold, const Brief *brief, Repertoire *repertoire) {
    unsigned jurors = panel->jurors->len, trained = 0, chosen[MOST_RECIPES] = {};
    g_autofree double *training = g_new(double, jurors);
    for (unsigned i = 0; i < jurors; i++) {
        training[i] = fold_trains(fold, juror_at(panel, i)->project);
        trained += training[i] > 0;
    }
    g_auto(Ballot) ballot = gather(panel, fold, brief);
    GPtrArray *pool = ballot.recipes;
    /* A winner brings all its luck with it, so the fixed recipe grows from a seed if there is one.
     */
    GPtrArray parents = {ballot.columns->pdata, brief->seeds->len ? brief->seeds->len : pool->len};
    if (!trained || !choose(&parents, training, jurors, G_MAXUINT, 1, chosen))
        return;
    g_ptr_array_add(pool, fixed_breed(panel, fold, pool->pdata[*chosen], brief->runs));
    ballot_count(&ballot, panel);
    unsigned count = choose(ballot.columns, training, jurors, pool->len - 1, brief->count, chosen);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(repertoire->recipes, recipe_copy(pool->pdata[chosen[i]]));
    cluster(panel, fold, training, repertoire);
}

void cover_test(Panel *panel, Fold fold, const Repertoire *repertoire, Shortfall *shortfall) {
    g_autoptr(GPtrArray) columns = panel_score(panel, repertoire->recipes);
    const double *const *losses = (const double *const *)columns->pdata;
    for (unsigned i = 0; columns->len && i < panel->jurors->len; i++) {
        const Juror *juror = juror_at(panel, i);
        if (fold.held < FOLDS && fold_trains(fold, juror->project))
            continue;
        const Kindred *kindreds = (const Kindred *)repertoire->kindreds->data;
        unsigned first =
            repertoire->kindreds->len
                ? kindreds[repertoire_find_kindred(repertoire, juror->properties)].order[0]
                : 0;
        double least = INFINITY;
        for (unsigned k = 0; k < columns->len; k++)
            least = MIN(least, losses[k][i]);
        shortfall->stock += juror_loss(juror, juror->stock);
        shortfall->fixed += losses[0][i];
        shortfall->suggested += losses[first][i];
        shortfall->all += least;
    }
}
