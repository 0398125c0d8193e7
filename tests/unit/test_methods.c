/* The papers' searches on synthetic landscapes, and the rules that all searches keep. */
#include "check.h"

#include "search/search.h"

typedef Score (*Landscape)(const Sequence *string);

typedef struct {
    Sequence best;
    Score score;
    unsigned probes;
    unsigned shortest;
    unsigned longest;
} Result;

static Space *space_of(unsigned letters, unsigned length) {
    Space *space = space_new(length, length);
    space->is_of_strings = true;
    for (unsigned kind = 0; kind < letters; kind++)
        space_add_symbol(space, &(Symbol){(uint16_t)kind, {}, 1, 1});
    return space;
}

/* Asks for up to `batch` candidates before it tells any. */
static Result run(const char *name, const Space *space, Landscape landscape, Hash seed,
                  unsigned batch, unsigned most) {
    Method method;
    assert_true(method_read(name, &method, NULL));
    g_autoptr(Search) search =
        search_new(&method, space, &(Sequence){}, landscape(&(Sequence){}), seed);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree Sequence *asked = g_new(Sequence, batch);
    Result result = {.shortest = G_MAXUINT};
    for (unsigned count = 1; count > 0 && result.probes < most;) {
        for (count = 0; count < batch && search_ask(search, &asked[count]);)
            count++;
        for (const Sequence *string = asked; string < asked + count; string++) {
            assert_true(g_hash_table_add(seen, GSIZE_TO_POINTER(sequence_hash(string))));
            assert_true(string->length <= space->longest && rules_allow(&space->rules, string));
            search_tell(search, string, landscape(string), NULL);
            result.shortest = MIN(result.shortest, string->length);
            result.longest = MAX(result.longest, string->length);
        }
        result.probes += count;
    }
    result.best = search->best;
    result.score = search->best_score;
    return result;
}

/* One slope, down to 0 1 2 ... */
static Score distance(const Sequence *string) {
    Score wrong = 10;
    for (unsigned at = 0; at < string->length; at++)
        wrong -= string->genes[at].kind == at;
    return wrong;
}

static Score flat(const Sequence *string) {
    return string->length ? 1 : 2;
}

/* Longer is better, and no two strings tie. */
static Score noisy(const Sequence *string) {
    return 100 - string->length + (double)(sequence_hash(string) % 1000003) / 2e6;
}

static Score longer(const Sequence *string) {
    return 100 - string->length;
}

TEST(the_costs_are_the_papers) {
    g_autoptr(Space) space = space_of(16, 10);
    assert_int_equal(run("ga-50x50", space, noisy, 1, 1, G_MAXUINT).probes, 2300);
    assert_int_equal(run("ga-50x100", space, noisy, 1, 7, G_MAXUINT).probes, 4550);
    assert_in_range(run("gc-10", space, noisy, 1, 1, G_MAXUINT).probes, 295, 303);
    assert_int_equal(run("hc-10", space, flat, 1, 1, G_MAXUINT).probes, 10 * (1 + 15));
    assert_int_equal(run("hc-50", space, flat, 1, 1, G_MAXUINT).probes, 50 * (1 + 15));
    assert_int_equal(run("hc-steepest:restarts=1", space, flat, 1, 1, G_MAXUINT).probes, 1 + 150);
    assert_int_equal(run("hc-10:patience=20,restarts=2", space, flat, 1, 1, G_MAXUINT).probes,
                     2 * (1 + 30));
    assert_in_range(run("hc-adaptive:restarts=1", space, flat, 1, 1, G_MAXUINT).probes, 40,
                    1 + 3 * 15);
}

TEST(patient_searches_reach_the_foot_of_one_slope) {
    static const char *const names[] = {"hc-steepest:restarts=1", "hc-random:restarts=1",
                                        "ga-50x100"};
    g_autoptr(Space) space = space_of(10, 10);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        for (Hash seed = 0; seed < 5; seed++)
            assert_true(run(names[i], space, distance, seed, 1, 5000).score == 0);
}

TEST(greedy_variants_differ_in_how_many_ties_they_pursue) {
    g_autoptr(Space) space = space_of(3, 4);
    assert_int_equal(run("gc-exh", space, longer, 1, 1, G_MAXUINT).probes, 3 + 9 + 27 + 81);
    assert_in_range(run("gc-10:restarts=1", space, longer, 1, 1, G_MAXUINT).probes, 3 + 3 * 5,
                    3 + 3 * 6);
    assert_int_equal(run("gc-bf", space, flat, 1, 1, G_MAXUINT).probes, 3 + 9);
    assert_true(run("gc-bf", space, distance, 1, 1, G_MAXUINT).score == 7);
}

/* Two changes at once lead down from where all letters are 0, and no single one does. */
static Score trap(const Sequence *string) {
    unsigned ones = 0;
    for (unsigned at = 0; at < string->length; at++)
        ones += string->genes[at].kind;
    return string->length == 0 ? 9 : ones == 2 ? 0 : 1 + ones;
}

TEST(longer_steps_leave_a_minimum_that_short_ones_cannot) {
    g_autoptr(Space) space = space_of(2, 6);
    const char *const names[] = {"hc-random:restarts=1", "hc-adaptive:restarts=1,patience=100"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Method method;
        assert_true(method_read(names[i], &method, NULL));
        Sequence string = {6};
        g_autoptr(Search) search = search_new(&method, space, &string, trap(&string), 1);
        while (search_ask(search, &string))
            search_tell(search, &string, trap(&string), NULL);
        assert_true(search->best_score == (i ? 0 : 1));
    }
}

/* Only the next of the letters 5, 4, ... 0 does anything, so a state is how many have come. */
static Score follow(const Sequence *string, Hash *trail) {
    trail[0] = 1;
    for (unsigned at = 0; at < string->length; at++)
        trail[at + 1] = trail[at] + (string->genes[at].kind + trail[at] == 6);
    return 7 - (Score)trail[string->length];
}

static Score ordered(const Sequence *string) {
    Hash trail[SEQUENCE_CAPACITY + 1];
    return follow(string, trail);
}

TEST(trails_let_auto_find_soon_what_breeding_does_not) {
    enum { FEW = 400 };
    g_autoptr(Space) space = space_of(16, 6);
    Score bred = 0;
    for (Hash seed = 0; seed < 10; seed++) {
        g_autoptr(Search) search = search_new(METHODS[0], space, &(Sequence){}, 6, seed);
        Sequence string;
        for (unsigned probe = 0; probe < FEW && search_ask(search, &string); probe++) {
            Hash trail[SEQUENCE_CAPACITY + 1];
            search_tell(search, &string, follow(&string, trail), trail);
        }
        assert_true(search->best_score == 0);
        bred += run("ga-50x100", space, ordered, seed, 1, FEW).score;
    }
    assert_true(bred > 10);
}

static Score has_three(const Sequence *string) {
    return sequence_find(string, 3) < 0;
}

TEST(the_second_genetic_algorithm_sheds_what_does_not_help) {
    g_autoptr(Space) space = space_of(16, 10);
    Result result = run("ga-variable:generations=20", space, has_three, 1, 1, G_MAXUINT);
    assert_true(result.best.length == 1 && result.score == 0 && result.longest == 10);
    assert_int_equal(run("ga-50x50", space, has_three, 1, 1, G_MAXUINT).shortest, 10);
}

static const Rules RULES = {2, {{RULE_BEFORE, 1, 0, 2}, {RULE_AFTER, 2, 3, NO_SPOILER}}};

/* Each 1 has a 0 before it with no 2 between, and each 2 a 3 after it. */
static bool keeps_rules(const Sequence *string) {
    char text[SEQUENCE_CAPACITY + 1] = {};
    for (unsigned at = 0; at < string->length; at++)
        text[at] = (char)('0' + string->genes[at].kind);
    return !g_regex_match_simple("(^|2)[^0]*1|2[^3]*$", text, 0, 0);
}

TEST(rules_mean_what_they_say) {
    g_autoptr(Space) space = space_of(4, 5);
    g_autoptr(GRand) random = random_new(1);
    for (unsigned i = 0; i < 2000; i++) {
        Sequence string = space_draw_string(space, random, i % 9);
        assert_int_equal(rules_allow(&RULES, &string), keeps_rules(&string));
        rules_enforce(&RULES, &string);
        assert_true(keeps_rules(&string));
    }
}

TEST(enumeration_visits_all_that_the_rules_allow) {
    g_autoptr(Space) space = space_of(4, 4);
    assert_int_equal(run("enumerate", space, noisy, 1, 5, G_MAXUINT).probes, 256);
    unsigned allowed = 0;
    for (uint16_t code = 0; code < 256; code++)
        allowed += keeps_rules(
            &(Sequence){4, {{code & 3}, {code >> 2 & 3}, {code >> 4 & 3}, {code >> 6}}});
    space->rules = RULES;
    assert_int_equal(run("enumerate", space, noisy, 1, 5, G_MAXUINT).probes, allowed);
}

static Score often_failing(const Sequence *string) {
    return sequence_hash(string) % 3 ? SCORE_FAILED : noisy(string);
}

TEST(every_search_keeps_the_rules_and_copes_with_tiny_spaces_and_failures) {
    for (const Method *const *method = METHODS; *method; method++) {
        for (unsigned letters = 1; letters <= 5; letters += 2) {
            g_autoptr(Space) space = space_of(letters, letters + 1);
            space->rules = RULES;
            assert_true(run((*method)->name, space, often_failing, 1, 3, 200).probes > 0);
        }
    }
}

TEST(a_round_gives_the_same_result_in_batches_of_any_size) {
    g_autoptr(Space) space = space_of(6, 4);
    for (const Method *const *method = METHODS; *method; method++) {
        if (!(*method)->plan)
            continue;
        Result alone = run((*method)->name, space, noisy, 2, 1, G_MAXUINT);
        Result together = run((*method)->name, space, noisy, 2, 32, G_MAXUINT);
        assert_true(alone.probes == together.probes && sequence_equal(&alone.best, &together.best));
    }
}

int main(void) {
    return RUN(
        cmocka_unit_test(the_costs_are_the_papers),
        cmocka_unit_test(patient_searches_reach_the_foot_of_one_slope),
        cmocka_unit_test(greedy_variants_differ_in_how_many_ties_they_pursue),
        cmocka_unit_test(longer_steps_leave_a_minimum_that_short_ones_cannot),
        cmocka_unit_test(the_second_genetic_algorithm_sheds_what_does_not_help),
        cmocka_unit_test(trails_let_auto_find_soon_what_breeding_does_not),
        cmocka_unit_test(rules_mean_what_they_say),
        cmocka_unit_test(enumeration_visits_all_that_the_rules_allow),
        cmocka_unit_test(every_search_keeps_the_rules_and_copes_with_tiny_spaces_and_failures),
        cmocka_unit_test(a_round_gives_the_same_result_in_batches_of_any_size));
}
