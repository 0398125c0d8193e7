/* Chooses the factors: those of the whole program, and one for each of its hottest spots. */
#include "tune/program/factors.h"

#include "recipe/priors.h"
#include "recipe/spots.h"

/* The part of the run that may lie in units which are left as they are. */
static const double NEGLIGIBLE_SHARE = 0.003;

/* The likely effect of a choice for the whole program, or for a spot that is the whole of its run.
 */
static const double USUAL_REACH = 0.012;
static const double WIDE_REACH = 0.03;
static const double START_REACH = 0.15;
static const double SPOT_REACH = 0.04;
static const double NESTS_REACH = 1;

/* A spot gets a factor if it has this part of the run's heat, and is among so many of its kind. */
static const double LEAST_SHARE = 0.01;
static const unsigned MOST_SPOTS[] = {[SPOT_SITE] = 12, [SPOT_LOOP] = 8, [SPOT_CHOICE] = 10};

typedef struct {
    Spot spot;
    const Unit *unit;
} Whereabouts;

static void factor_clear(void *data) {
    Factor *factor = data;
    g_free(factor->name);
    g_clear_pointer(&factor->steps, g_array_unref);
    g_clear_pointer(&factor->units, g_ptr_array_unref);
    g_clear_pointer(&factor->variants, g_ptr_array_unref);
}

static void add(const Factors *factors, Factor factor) {
    g_array_append_val(factors->all, factor);
}

static int compare_places(const void *a, const void *b) {
    return (((const Whereabouts *)a)->spot.heat < ((const Whereabouts *)b)->spot.heat) -
           (((const Whereabouts *)a)->spot.heat > ((const Whereabouts *)b)->spot.heat);
}

typedef struct {
    const Factors *factors;
    GPtrArray *spots; /* For each unit. */
} Survey;

static void survey_unit(unsigned index, void *data) {
    const Survey *survey = data;
    const Project *project = survey->factors->arena->workshop->project;
    const GPtrArray *profiles = survey->factors->profiles;
    g_autoptr(Recipe) recipe = recipe_new();
    if (profiles->len)
        recipe_set_profile(recipe, profiles->pdata[index]);
    survey->spots->pdata[index] =
        profiles->len && g_tree_nnodes(recipe->profile) == 0
            ? spots_new()
            : prober_list_spots(project->prober, project->units->pdata[index], recipe);
}

static bool is_about_code(const Goal *goal) {
    return goal_has(goal, METER_SIZE) || goal_has(goal, METER_STACK) ||
           goal_has(goal, METER_ESTIMATE) || goal_has(goal, METER_PAGE_FAULTS);
}

static void choose_units(Factors *factors, const GPtrArray *spots) {
    const GPtrArray *units = factors->arena->workshop->project->units;
    g_autoptr(GArray) by_heat = g_array_new(false, false, sizeof(Whereabouts));
    for (unsigned i = 0; i < units->len; i++) {
        const GArray *own = spots->pdata[i];
        Whereabouts place = {.unit = units->pdata[i]};
        for (const Spot *spot = (const Spot *)own->data; spot < (const Spot *)own->data + own->len;
             spot++)
            place.spot.heat += spot->kind == SPOT_FUNCTION ? spot->heat : 0;
        factors->heat += place.spot.heat;
        g_array_append_val(by_heat, place);
    }
    g_array_sort(by_heat, compare_places);
    bool takes_all = factors->profiles->len == 0 || is_about_code(factors->arena->goal);
    double left = factors->heat;
    for (unsigned i = 0; i < units->len && (takes_all || left > NEGLIGIBLE_SHARE * factors->heat);
         i++) {
        g_ptr_array_add(factors->open, (void *)g_array_index(by_heat, Whereabouts, i).unit);
        left -= g_array_index(by_heat, Whereabouts, i).spot.heat;
    }
}

static void add_spot(const Factors *factors, const Whereabouts *place, double share) {
    double reach = SPOT_REACH * sqrt(MIN(share, 1));
    if (place->spot.kind == SPOT_SITE)
        add(factors, (Factor){FACTOR_SITE, INLINE_NEVER + 1, reach, 0, place->unit,
                              g_strdup(place->spot.name)});
    for (HintKind kind = 0; place->spot.kind != SPOT_SITE && kind < HINT_COUNT; kind++)
        if ((kind == HINT_UNPREDICTABLE) == (place->spot.kind == SPOT_CHOICE) &&
            hint_applies(kind, &place->unit->job->target) &&
            (place->spot.is_simple || kind == HINT_UNROLL || kind == HINT_UNPREDICTABLE))
            add(factors, (Factor){FACTOR_HINT, parameter_choices(&HINTS[kind]) + 1, reach, kind,
                                  place->unit, g_strdup(place->spot.name)});
}

/* For the stack, the calls that count are those in and to the functions of the deepest chain. */
static bool touches_chain(const Spot *spot, const Words *chain) {
    g_autoptr(Words) words = words_split(spot->name);
    return spot->kind == SPOT_SITE &&
           (words_contain(chain, words->pdata[0]) || words_contain(chain, words->pdata[1]));
}

static void add_spots(const Factors *factors, const GPtrArray *spots) {
    const Arena *arena = factors->arena;
    g_autoptr(Words) chain = words_new();
    if (goal_has(arena->goal, METER_STACK))
        meter_stack(arena->workshop, arena_specimen(arena, arena->baseline), chain);
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(Whereabouts));
    for (unsigned i = 0; i < factors->open->len; i++) {
        const Unit *unit = factors->open->pdata[i];
        const GArray *own = spots->pdata[unit->number];
        for (unsigned j = 0; j < own->len; j++) {
            Whereabouts place = {g_array_index(own, Spot, j), unit};
            place.spot.heat += touches_chain(&place.spot, chain) ? factors->heat : 0;
            g_array_append_val(places, place);
        }
    }
    g_array_sort(places, compare_places);
    unsigned taken[G_N_ELEMENTS(MOST_SPOTS)] = {};
    for (const Whereabouts *place = (const Whereabouts *)places->data;
         place < (const Whereabouts *)places->data + places->len; place++)
        if (place->spot.heat > LEAST_SHARE * factors->heat &&
            taken[place->spot.kind]++ < MOST_SPOTS[place->spot.kind] * (chain->len ? 2 : 1))
            add_spot(factors, place, place->spot.heat / factors->heat);
}

static unsigned count_choices(const Factors *factors, unsigned kind) {
    const Project *project = factors->arena->workshop->project;
    const Knob *knob = knob_at(kind);
    bool has = knob->is_for_speed || word_matches(knob->parameter.name, PRIOR_SPEED_KNOBS) ||
               (goal_has(factors->arena->goal, METER_SIZE) &&
                word_matches(knob->parameter.name, PRIOR_SIZE_KNOBS));
    unsigned fewest = has ? parameter_choices(&knob->parameter) : 0;
    for (unsigned i = 0; i < factors->open->len; i++) {
        unsigned choices = pool_knob_choices(&project->options->bounds.pool, kind,
                                             &((const Unit *)factors->open->pdata[i])->job->target);
        fewest = MIN(fewest, choices);
    }
    return fewest;
}

static void add_pipelines(const Factors *factors) {
    const Unit *hottest = factors->open->pdata[0];
    add(factors, (Factor){FACTOR_PIPELINE, g_strv_length((GStrv)PRIOR_PIPELINES), WIDE_REACH});
    if (factors->profiles->len)
        add(factors, (Factor){FACTOR_PROFILE, 2, WIDE_REACH});
    if (is_about_code(factors->arena->goal) || factors->profiles->len == 0)
        add(factors,
            (Factor){FACTOR_SMALL, factors->profiles->len ? TEMPER_LEVELS + 1 : 2, START_REACH});
    if (factors->profiles->len && word_matches(hottest->job->target.level, "s z"))
        add(factors, (Factor){FACTOR_FAST, TEMPER_LEVELS + 1, START_REACH});
    Gene retune = gene_of(PROCESSOR_STEP);
    if (step_applies(step_at(retune.kind), &hottest->job->target) && factors->profiles->len)
        add(factors, (Factor){FACTOR_PROCESSOR,
                              parameter_choices(step_at(retune.kind)->parameters) + 1, WIDE_REACH});
}

static void add_options(const Factors *factors) {
    g_autoptr(Recipe) stock = starts_stock();
    const Parameter *options = step_at(stock->parts[PART_MODULE].genes[0].kind)->parameters;
    for (unsigned i = FIRST_OPTION; i < GENE_PARAMETERS && options[i].name; i++)
        add(factors, (Factor){FACTOR_OPTION, parameter_choices(&options[i]) + 1, USUAL_REACH, i});
    for (unsigned kind = 0; kind < knob_count(); kind++) {
        unsigned choices = count_choices(factors, kind);
        if (choices)
            add(factors, (Factor){FACTOR_KNOB, choices + 1, USUAL_REACH, kind});
    }
}

Factors *factors_new(const Arena *arena, const GPtrArray *profiles) {
    const Project *project = arena->workshop->project;
    const Options *options = project->options;
    Factors *factors = g_new(Factors, 1);
    *factors = (Factors){arena,
                         profiles,
                         g_array_new(false, false, sizeof(Factor)),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         g_ptr_array_new(),
                         .starts_alone = options->bounds.pool.letters ||
                                         OBJECTIVES[arena->goal->meters[0]] == options->objective};
    g_array_set_clear_func(factors->all, factor_clear);
    GPtrArray *spots = factors->spots;
    g_ptr_array_set_size(spots, (int)project->units->len);
    crew_run(project->prober->crew, spots->len, survey_unit, &(Survey){factors, spots});
    choose_units(factors, spots);
    if (factors->open->len == 0 || options->bounds.pool.letters)
        return factors;
    for (unsigned i = 0; i < factors->open->len; i++) {
        const Unit *unit = factors->open->pdata[i];
        if (unit->best)
            add(factors,
                (Factor){FACTOR_START, 2, START_REACH / sqrt(factors->open->len), .unit = unit});
    }
    if (!options->bounds.pool.is_stock)
        add_pipelines(factors);
    add_options(factors);
    if (!options->bounds.pool.is_stock)
        add_spots(factors, spots);
    return factors;
}

void factors_free(Factors *factors) {
    g_array_unref(factors->all);
    g_ptr_array_unref(factors->spots);
    g_ptr_array_unref(factors->open);
    g_free(factors);
}

void factors_offer_steps(Factors *factors, const Unit *unit, const char *function,
                         const Sequence *steps) {
    Factor *last =
        factors->all->len ? &g_array_index(factors->all, Factor, factors->all->len - 1) : NULL;
    if (!last || last->kind != FACTOR_STEPS || last->unit != unit ||
        !g_str_equal(last->name, function)) {
        add(factors, (Factor){FACTOR_STEPS, 1, USUAL_REACH, 0, unit, g_strdup(function),
                              g_array_new(false, false, sizeof(Sequence))});
        last = &g_array_index(factors->all, Factor, factors->all->len - 1);
    }
    g_array_append_vals(last->steps, steps, 1);
    last->levels++;
}

void factors_offer_nest(Factors *factors, const Unit *unit, GArray *variants, bool is_sure) {
    unsigned index = 0;
    while (index < factors->all->len &&
           !(is_sure && g_array_index(factors->all, Factor, index).kind == FACTOR_NESTS &&
             g_array_index(factors->all, Factor, index).which))
        index++;
    if (index == factors->all->len)
        add(factors, (Factor){FACTOR_NESTS, 2, is_sure ? NESTS_REACH : START_REACH, is_sure,
                              .units = g_ptr_array_new(), .variants = g_ptr_array_new()});
    g_ptr_array_add(g_array_index(factors->all, Factor, index).units, (void *)unit);
    g_ptr_array_add(g_array_index(factors->all, Factor, index).variants, variants);
    ((Unit *)unit)->variants += variants->len;
}

bool factors_have_nests(const Factors *factors) {
    return factors->all->len &&
           g_array_index(factors->all, Factor, factors->all->len - 1).kind == FACTOR_NESTS;
}
