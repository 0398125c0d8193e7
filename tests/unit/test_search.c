/* Searches on synthetic landscapes with known optima. */
#include "check.h"

#include "search/search.h"

enum { KINDS = 12, LENGTH = 6, LONGEST = 16 };

static Space *space_of_letters(void) {
    Space *space = space_new(LENGTH, LONGEST);
    for (unsigned kind = 0; kind < KINDS; kind++)
        space_add_symbol(space, &(Symbol){(uint16_t)kind, {2}, 1, 1});
    return space;
}

/* 0 when kinds 3, 7 and 5 come in that order, the last with its second value, and 0 is absent. */
static Score ordered(const Sequence *sequence) {
    static const uint16_t wanted[] = {3, 7, 5};
    unsigned found = 0;
    unsigned faults = 1;
    for (const Gene *gene = sequence->genes; gene < sequence->genes + sequence->length; gene++) {
        if (found < 3 && gene->kind == wanted[found]) {
            found++;
            faults -= found == 3 && gene->values[0] == 2;
        }
        faults += gene->kind == 0;
    }
    return 10.0 * (3 - found) + faults;
}

static unsigned drive(Search *search, Score (*landscape)(const Sequence *), unsigned probes) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    unsigned used = 0;
    for (Sequence candidate; used < probes && search_ask(search, &candidate); used++) {
        assert_true(candidate.length <= LONGEST);
        assert_true(g_hash_table_add(seen, GSIZE_TO_POINTER(sequence_hash(&candidate))));
        search_tell(search, &candidate, landscape(&candidate), NULL);
    }
    return used;
}

static Sequence best_of(const Method *method, Hash seed, unsigned probes) {
    g_autoptr(Space) space = space_of_letters();
    Sequence start = {2, {{}, {1}}};
    g_autoptr(Search) search = search_new(method, space, &start, ordered(&start), seed);
    drive(search, ordered, probes);
    return search->best;
}

TEST(auto_finds_the_optimum_and_beats_random_probing) {
    Score climbed = 0;
    Score probed = 0;
    for (Hash seed = 0; seed < 20; seed++) {
        Sequence patient = best_of(METHODS[0], seed, 2000);
        assert_true(ordered(&patient) == 0);
        Sequence first = best_of(METHODS[0], seed, 200);
        Sequence second = best_of(METHODS[1], seed, 200);
        climbed += ordered(&first);
        probed += ordered(&second);
    }
    assert_true(climbed < probed);
}

TEST(a_search_depends_only_on_its_seed) {
    for (const Method *const *method = METHODS; *method; method++) {
        Sequence first = best_of(*method, 5, 100);
        Sequence again = best_of(*method, 5, 100);
        assert_true(sequence_equal(&first, &again));
    }
}

TEST(hints_and_favourites_come_first) {
    g_autoptr(Space) space = space_of_letters();
    g_array_append_vals(space->favourites, &(Favourite){ZONE_BEFORE, {5, {2}}}, 1);
    g_autoptr(Search) search = search_new(METHODS[0], space, &(Sequence){}, 31, 1);
    search_hint(search, &(Sequence){2, {{3}, {7}}});
    drive(search, ordered, 2);
    assert_true(search->best_score == 0);
}

TEST(minimising_leaves_only_what_matters) {
    g_autoptr(Space) space = space_of_letters();
    for (Hash seed = 0; seed < 50; seed++) {
        g_autoptr(GRand) random = random_new(seed);
        Sequence padded = {3, {{3, {1}}, {7, {1}}, {5, {2}}}};
        while (padded.length < LONGEST)
            sequence_insert(&padded, random_below(random, padded.length + 1),
                            (Gene){(uint16_t)(8 + random_below(random, 4))});
        g_autoptr(Search) search = search_new(&method_minimise, space, &padded, 0, 0);
        assert_true(drive(search, ordered, 1000) < 40);
        assert_true(sequence_equal(&search->best, &(Sequence){3, {{3}, {7}, {5, {2}}}}));
    }
}

/* Kind 2 undoes kind 1, so either alone makes things worse. */
static Score cancelling(const Sequence *sequence) {
    return (sequence_find(sequence, 1) < 0) != (sequence_find(sequence, 2) < 0) ||
           sequence_find(sequence, 9) < 0;
}

TEST(minimising_knocks_out_steps_in_combination) {
    g_autoptr(Space) space = space_of_letters();
    const Sequence starts[] = {{3, {{1}, {2}, {9}}}, {3, {{9}, {1}, {2}}}};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autoptr(Search) search = search_new(&method_minimise, space, &starts[i], 0, 0);
        drive(search, cancelling, 1000);
        assert_true(sequence_equal(&search->best, &(Sequence){1, {{9}}}));
    }
}

int main(void) {
    return RUN(cmocka_unit_test(auto_finds_the_optimum_and_beats_random_probing),
               cmocka_unit_test(a_search_depends_only_on_its_seed),
               cmocka_unit_test(hints_and_favourites_come_first),
               cmocka_unit_test(minimising_leaves_only_what_matters),
               cmocka_unit_test(minimising_knocks_out_steps_in_combination));
}
