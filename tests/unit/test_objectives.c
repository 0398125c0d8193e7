/* Goals, answers, traces and chains of calls. */
#include "check.h"

#include "objective/answers.h"
#include "objective/goal.h"
#include "objective/stack.h"
#include "objective/trace.h"

static bool agree(const char *expected, const char *found, double tolerance) {
    g_autoptr(GBytes) first = g_bytes_new(expected, strlen(expected));
    g_autoptr(GBytes) second = g_bytes_new(found, strlen(found));
    return answers_agree(first, second, tolerance);
}

TEST(numbers_agree_within_a_tolerance) {
    static const char *const same[][2] = {{"x=1.000001;", "x=1.000002;"},
                                          {"0.12 s", "0.13 s"},
                                          {" -0.000", "  0.000"},
                                          {"1.5D+03", "1.500001D+03"},
                                          {"r 1.1e-16", "r 4.2e-15"},
                                          {"2", "2.000001"},
                                          {"", ""}};
    static const char *const other[][2] = {
        {"1000000", "1000001"}, {"1.00000", "1.00100"}, {"0.12", "0.14"}, {"1.5 a", "1.5 b"},
        {"1.5", "nan"},         {"1.5", "1.5 2"},       {"1.5", ""},      {"3.0e-8", "5.0e-8"},
        {"1.5", "-1.5"},        {"1 2", "12"},          {"1e5", "2e5"},   {"1.0", "1.0e999"}};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        assert_true(agree(same[i][0], same[i][1], 1e-5) && agree(same[i][1], same[i][0], 1e-5));
    for (size_t i = 0; i < G_N_ELEMENTS(other); i++)
        assert_false(agree(other[i][0], other[i][1], 1e-5) ||
                     agree(other[i][1], other[i][0], 1e-5));
    assert_false(agree("1.000001", "1.000002", 0));
}

TEST(any_text_agrees_with_itself_under_other_spacing) {
    g_autoptr(GRand) random = random_new(0);
    for (unsigned turn = 0; turn < 3000; turn++) {
        char text[12] = {};
        for (unsigned i = 0; i + 1 < sizeof text; i++)
            text[i] = "019.eD+- x"[random_below(random, 10)];
        g_autofree char *padded = g_strconcat(" ", text, "  ", NULL);
        assert_true(agree(text, padded, 1e-5));
    }
}

TEST(a_score_is_the_last_number) {
    assert_true(answer_number("run 3 on stm32: -1.25e2 mJ (channel A12)\r\n") == -125);
    assert_true(isnan(answer_number("failed")));
}

TEST(goals_are_read) {
    Goal goal = {};
    assert_true(goal_read("3*speed + size, stack", &goal, NULL) &&
                goal_read_limit("size<=64KiB", &goal, NULL) &&
                goal_read_limit("page-faults=+5%", &goal, NULL) &&
                goal_read_limit("speed=2ms", &goal, NULL));
    g_autofree char *text = goal_format(&goal);
    assert_string_equal(text, "0.75*speed+0.25*size,stack;size=65536;speed=2000;page-faults=1.05x");
    assert_int_equal(goal.meter_count, 4);
    assert_true(goal_ceiling(&goal, METER_SIZE, 1) == 65536 &&
                goal_ceiling(&goal, METER_TIME, 1) == 2000);
    assert_true(fabs(goal_ceiling(&goal, METER_PAGE_FAULTS, 200) - 210) < 1e-9 &&
                isinf(goal_ceiling(&goal, METER_STACK, 1)));
    for (const char *const *bad =
             WORDS("", "size,", "size+size", "0*size", "size*2", "nan*size", "+");
         *bad; bad++)
        assert_false(goal_read(*bad, &(Goal){}, NULL));
    for (const char *const *bad =
             WORDS("", "size", "size=", "size=%", "speed=5", "size=5ms", "size=1=2", "bulk=1");
         *bad; bad++)
        assert_false(goal_read_limit(*bad, &(Goal){}, NULL));
}

TEST(a_trace_counts_the_bits_between_blocks_too) {
    char log[] = "IN: f\n0x10:  00000000  nop\n0x14:  0000000f  b        #0x20\n\nTrace 0: 0x7f "
                 "[0/0010/1/2] f\n"
                 "IN: g\n0x20:  ff00000f  ret      \n\nTrace 0: 0x7f [0/0020/1/2] g\nTrace 0: 0x7f "
                 "[0/0010/1/2] f\n";
    FILE *file = fmemopen(log, strlen(log), "r");
    Trace trace = trace_read(file);
    (void)fclose(file);
    assert_true(trace.instructions == 5 && trace.bit_flips == 4 + 8 + 12 + 4 &&
                !trace.has_other_widths);
}

TEST(the_deepest_chain_crosses_units_pointers_and_cycles) {
    g_autoptr(Chains) chains = chains_new();
    chains_add_unit(chains, "%pointer global 0 \nmain global 8 help far\nhelp local 8 ",
                    "a.c:1:main\t16\tstatic\na.c:2:help\t100\tstatic\n");
    chains_add_unit(chains,
                    "%pointer global 0 help\nfar global 8 far %pointer\nhelp local 8 far puts",
                    "b:c.c:1:far\t32\tstatic\nb:c.c:2:help\t64\tstatic\n");
    g_autoptr(Words) names = words_new();
    assert_true(chains_deepest(chains, names) == 24 + 40 + 72);
    g_autofree char *chain = g_strjoinv(" ", (char **)names->pdata);
    assert_string_equal(chain, "main far help puts");
}

int main(void) {
    return RUN(cmocka_unit_test(numbers_agree_within_a_tolerance),
               cmocka_unit_test(any_text_agrees_with_itself_under_other_spacing),
               cmocka_unit_test(a_score_is_the_last_number), cmocka_unit_test(goals_are_read),
               cmocka_unit_test(a_trace_counts_the_bits_between_blocks_too),
               cmocka_unit_test(the_deepest_chain_crosses_units_pointers_and_cycles));
}
