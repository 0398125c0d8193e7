/* The learners on a world with known laws, and the model's text. */
#include "check.h"

#include "learn/learners.h"
#include "recipe/climb.h"
#include "recipe/starts.h"

static const Target X86 = {.options = (const char *const[]){NULL}, .family = FAMILY_X86};

static uint16_t kind_of(const char *name) {
    Gene gene;
    assert_true(step_read(name, &gene, NULL));
    return gene.kind;
}

static Sequence sequence_of(const char *text) {
    g_autoptr(Words) words = words_split(text);
    Sequence sequence;
    assert_true(part_read(PART_FUNCTIONS, words_of(words), &sequence, NULL));
    return sequence;
}

static Properties with_loops(double loops) {
    return (Properties){{[PROPERTY_LOOPS] = loops}};
}

static Edit edit_of(const char *from, const char *to, double loops) {
    Properties properties = with_loops(loops);
    Situation situation = situation_new(PART_FUNCTIONS, &properties);
    Sequence before = sequence_of(from), after = sequence_of(to);
    return situation_describe(&situation, &before, &after);
}

/* `licm` gains only in loops, and `gvn` mostly after `sroa`. `dce` never gains, and `adce` after it
 * hides that it was there. */
static GArray *observe(Hash seed) {
    static const char *const steps[] = {"licm", "gvn", "dce"};
    static const char *const neighbours[] = {"sroa", "sink", "adce"};
    g_autoptr(GRand) random = random_new(seed);
    GArray *rows = g_array_new(false, false, sizeof(Row));
    for (unsigned i = 0; i < 3000; i++) {
        unsigned climb = i / 30, step = random_below(random, 3), before = random_below(random, 3),
                 after = random_below(random, 3);
        g_autofree char *from = g_strjoin(" ", neighbours[before], neighbours[after], NULL);
        g_autofree char *to =
            g_strjoin(" ", neighbours[before], steps[step], neighbours[after], NULL);
        double chances[] = {climb % 2 ? 0.5 : 0, before == 0 ? 0.6 : 0.1, 0};
        bool gains = g_rand_double(random) < chances[step];
        g_array_append_vals(rows,
                            &(Row){edit_of(from, to, climb % 2), climb / 20, climb, gains, 1,
                                   step == 2 && after == 2},
                            1);
    }
    return rows;
}

static Expert *study(Hash seed) {
    g_autoptr(GArray) rows = observe(seed);
    Expert *expert = expert_new(field_of("size", "x86", false));
    const Lore *lore = &expert->lores[PART_FUNCTIONS];
    belief_fit(rows, (Fold){}, lore->belief);
    surrogate_fit(rows, (Fold){}, lore->surrogate);
    tree_fit(rows, (Fold){}, lore->leaves);
    return expert;
}

TEST(every_learner_finds_the_laws) {
    Edit in_loop = edit_of("sink sink", "sink licm sink", 1),
         outside = edit_of("sink sink", "sink licm sink", 0),
         enabled = edit_of("sroa sink", "sroa gvn sink", 0),
         alone = edit_of("sink sink", "sink gvn sink", 0),
         useless = edit_of("sroa sink", "sroa dce sink", 1);
    for (Hash seed = 0; seed < 3; seed++) {
        g_autoptr(Expert) expert = study(seed);
        const Lore *lore = &expert->lores[PART_FUNCTIONS];
        CueWeights *both[] = {lore->belief, lore->surrogate};
        for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
            assert_true(weights_rate(both[i], &in_loop) > weights_rate(both[i], &outside) + 1);
            assert_true(weights_rate(both[i], &enabled) > weights_rate(both[i], &alone) + 1);
            assert_true(weights_rate(both[i], &enabled) > weights_rate(both[i], &useless) + 1);
        }
        assert_true(lore_find_leaf(lore, &outside)->is_futile);
        assert_true(lore_find_leaf(lore, &useless)->is_futile);
        assert_false(lore_find_leaf(lore, &in_loop)->is_futile);
        assert_int_equal(lore_find_leaf(lore, &in_loop)->depth, 1);
    }
}

TEST(steps_that_enable_and_undo_are_found) {
    g_autoptr(GArray) rows = observe(1);
    g_autoptr(GArray) relations = relations_find(rows, (Fold){});
    assert_int_equal(relations->len, 2);
    const Relation *found = (const Relation *)relations->data;
    assert_true(found[0].undoes && found[0].step == kind_of("adce") &&
                found[0].other == kind_of("dce"));
    assert_true(!found[1].undoes && found[1].step == kind_of("sroa") &&
                found[1].other == kind_of("gvn"));
    unsigned tested = 0, held = 0;
    relations_test(relations, rows, (Fold){}, &tested, &held);
    assert_true(tested == 2 && held == 2);
}

TEST(a_held_out_project_teaches_nothing) {
    g_autoptr(GArray) rows = observe(2);
    for (unsigned i = 0; i < rows->len; i++)
        g_array_index(rows, Row, i).project = 3;
    g_autoptr(Expert) expert = expert_new(field_of("size", "x86", false));
    const Lore *lore = expert->lores;
    belief_fit(rows, (Fold){3}, lore->belief);
    surrogate_fit(rows, (Fold){3}, lore->surrogate);
    tree_fit(rows, (Fold){3}, lore->leaves);
    assert_int_equal(g_hash_table_size(lore->belief) + g_hash_table_size(lore->surrogate), 0);
    assert_int_equal(lore->leaves->len, 0);
}

/* How many of 40 proposals add `licm`. */
static unsigned count_licm(const Expert *expert, const char *search_name, double loops) {
    Method method;
    assert_true(method_read(search_name, &method, NULL));
    g_autoptr(Space) space = space_new(USUAL_LENGTH, SEQUENCE_CAPACITY);
    Sequence steps = sequence_of("licm dce sink"), start = {}, asked;
    for (unsigned i = 0; i < steps.length; i++)
        space_add_symbol(space, &(Symbol){steps.genes[i].kind, {}, 1, 1});
    unsigned count = 0;
    for (Hash seed = 0; seed < 40; seed++) {
        g_autoptr(Search) search = search_new(&method, space, &start, 1, seed);
        Properties properties = with_loops(loops);
        search->adviser =
            lore_advise(&expert->lores[PART_FUNCTIONS], PART_FUNCTIONS, &properties, &method);
        assert_true(search_ask(search, &asked));
        count += sequence_find(&asked, steps.genes->kind) >= 0;
    }
    return count;
}

TEST(each_use_of_the_model_steers_auto) {
    g_autoptr(Expert) expert = study(0);
    assert_in_range(count_licm(expert, "auto:weights=0,pruning=0,surrogate=0", 0), 5, 25);
    assert_int_equal(count_licm(expert, "auto:weights=0,pruning=1,surrogate=0", 0), 0);
    static const char *const rankers[] = {"auto:weights=1,pruning=0,surrogate=0",
                                          "auto:weights=0,pruning=0,surrogate=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(rankers); i++)
        assert_true(count_licm(expert, rankers[i], 1) > count_licm(expert, rankers[i], 0) + 15);
}

TEST(the_default_model_reads_as_it_is_written) {
    g_autoptr(Knowledge) first = knowledge_load("", NULL, NULL);
    g_autofree char *text = knowledge_format(first);
    g_autoptr(Knowledge) second = knowledge_parse("m", text, NULL, NULL);
    g_autofree char *again = knowledge_format(second);
    assert_string_equal(text, again);
    assert_true(second->len >= 4);
}

TEST(a_damaged_model_is_read_or_refused) {
    g_autoptr(Knowledge) whole = knowledge_load("", "x86", NULL);
    g_autofree char *text = knowledge_format(whole);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GRand) random = random_new(0);
    for (unsigned i = 0, count = g_strv_length(lines); i < 3000; i++) {
        g_autofree char *line = g_strdup(lines[random_below(random, count)]);
        if (*line)
            line[random_below(random, (unsigned)strlen(line))] =
                "\0 :=<9-x"[random_below(random, 8)];
        g_autofree char *damaged = g_strconcat("hone-model 1\nexpert a b default\n", line, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(Knowledge) read = knowledge_parse("m", damaged, NULL, &error);
        assert_true(read || g_str_has_prefix(error->message, "m:3: "));
    }
}

static void check_trial(const Trial *leader G_GNUC_UNUSED, const Trial *trial,
                        double seconds G_GNUC_UNUSED, void *expected) {
    const Trial *first = (const Trial *)((GArray *)expected)->data;
    assert_true(sequence_equal(&trial->sequence, &first->sequence) && trial->score == first->score);
    g_array_remove_index(expected, 0);
}

TEST(climbs_give_back_their_trials) {
    g_autoptr(Space) space =
        space_of_part(PART_FUNCTIONS, &(Bounds){POOLS[0], .is_for_size = true}, &X86);
    for (Hash seed = 0; seed < 20; seed++) {
        g_autoptr(Search) search = search_new(METHODS[0], space, &(Sequence){}, 1000, seed);
        g_autoptr(Climb) climb = climb_new(PART_FUNCTIONS, &search->start);
        g_autoptr(GArray) trials = g_array_new(false, false, sizeof(Trial));
        for (Trial trial; trials->len < 100 && search_ask(search, &trial.sequence);) {
            trial.score = search->best_score - 2 + random_below(search->random, 6);
            search_tell(search, &trial.sequence, trial.score, NULL);
            climb_add(climb, &trial, 0);
            g_array_append_val(trials, trial);
        }
        assert_true(climb_read(PART_FUNCTIONS, climb->text->str, check_trial, trials, NULL));
        assert_int_equal(trials->len, 0);
    }
}

int main(void) {
    return RUN(cmocka_unit_test(every_learner_finds_the_laws),
               cmocka_unit_test(steps_that_enable_and_undo_are_found),
               cmocka_unit_test(a_held_out_project_teaches_nothing),
               cmocka_unit_test(each_use_of_the_model_steers_auto),
               cmocka_unit_test(the_default_model_reads_as_it_is_written),
               cmocka_unit_test(a_damaged_model_is_read_or_refused),
               cmocka_unit_test(climbs_give_back_their_trials));
}
