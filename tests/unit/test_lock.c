/* The lock's text and the recipes in it. */
#include "check.h"

#include "recipe/lock.h"
#include "recipe/starts.h"

static const Target X86 = {.options = (const char *const[]){NULL}, .family = FAMILY_X86};

#define AFTER_UNIT "target t\nflags 1\ncode 2\nobjective size\nbaseline 9\ntuned 8\n"
#define HEADER "hone-lock 1\nunit a.c\n" AFTER_UNIT

static char *random_name(GRand *random) {
    static const char *const pieces[] = {"a",    " ", "é", "%",  "#",  "\n",
                                         "\xff", "/", "=", "\r", "%20"};
    GString *name = g_string_new("n");
    for (unsigned left = random_below(random, 6); left > 0; left--)
        g_string_append(name, pieces[random_below(random, G_N_ELEMENTS(pieces))]);
    return g_string_free(name, false);
}

static Recipe *random_recipe(GRand *random) {
    Recipe *recipe = recipe_new();
    for (Part part = PART_MODULE; part < PART_COUNT; part++) {
        g_autoptr(Space) space =
            space_of_part(part, &(Bounds){POOLS[1], .is_for_size = true}, &X86);
        for (unsigned left = random_below(random, 12); left > 0; left--)
            space_add_gene(space, random, &recipe->parts[part]);
    }
    for (int i = 0; i < 4; i++) {
        unsigned kind = random_below(random, knob_count());
        knobs_set(&recipe->parts[PART_KNOBS], kind, parameter_choices(&knob_at(kind)->parameter));
        g_autofree char *name = random_name(random);
        g_autofree char *site = word_escape(name);
        recipe_set_inlining(recipe, site, (Inlining)random_below(random, 3));
        recipe_plan(recipe, name)->fingerprint = hash_text(0, name);
        const Sequence *steps[] = {NULL, &(Sequence){}, &recipe->parts[PART_FUNCTIONS]};
        recipe_set_steps(recipe, name, steps[random_below(random, G_N_ELEMENTS(steps))]);
    }
    return recipe;
}

static char *reformat(const char *text) {
    g_autoptr(Lock) lock = lock_parse("lock", text, NULL, NULL);
    assert_non_null(lock);
    for (unsigned i = 0; i < lock->entries->len; i++) {
        Entry *entry = lock->entries->pdata[i];
        g_autoptr(Recipe) recipe = recipe_parse(entry->recipe, "lock", entry->line, NULL);
        assert_non_null(recipe);
        g_free(entry->recipe);
        entry->recipe = recipe_format(recipe);
    }
    return lock_format(lock);
}

TEST(random_locks_survive_saving_in_any_editor) {
    for (Hash seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) random = random_new(seed);
        g_autoptr(Lock) lock = lock_new("lock");
        for (Hash i = 0; i < 3; i++) {
            g_autoptr(Recipe) recipe = random_recipe(random);
            g_autofree char *text = recipe_format(recipe);
            g_autofree char *source = random_name(random);
            lock_add(lock, &(Entry){{source, "a b -Oz pic", ~i, seed}, "size", 123456789, 7, text});
        }
        g_autofree char *text = lock_format(lock);
        g_autofree char *again = reformat(text);
        assert_string_equal(again, text);

        g_autoptr(GString) saved = g_string_new(text);
        g_string_replace(saved, "\n  ", "\n\t", 0);
        g_string_replace(saved, "\n", " \r\n\r\n", 0);
        g_autofree char *cleaned = reformat(g_string_prepend(saved, "\xEF\xBB\xBF")->str);
        assert_string_equal(cleaned, text);
    }
}

static char *complaint_about(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Lock) lock = lock_parse("lock", text, NULL, &error);
    const Entry *entry = lock ? lock->entries->pdata[0] : NULL;
    g_autoptr(Recipe) recipe =
        entry ? recipe_parse(entry->recipe, "lock", entry->line, &error) : NULL;
    assert_true(g_error_matches(error, HONE_ERROR, ERROR_LOCK));
    return g_strdup(error->message);
}

TEST(faults_are_named_with_their_line) {
    static const char *const cases[][2] = {
        {"unit a.c\n", "lock:1: expected 'hone-lock VERSION'"},
        {"hone-lock 2\n", "lock:1: format 2 is from a newer hone"},
        {"hone-lock 1\nunit a.c\ntarget t\nflags xyz\n", "lock:4: expected 'flags HASH'"},
        {"hone-lock 1\nunit a.c\n", "expected 'target"},
        {HEADER "<<<<<<< HEAD\n", "lock:9: a merge conflict"},
        {HEADER "module sroa\n\n# note\nfunctions gvn asan\n", "lock:12: unknown step 'asan'"},
        {HEADER "module default<O3>\n", "unknown step"},
        {HEADER "module gvn<no-pre>,asan\n", "unknown step"},
        {HEADER "module gvn<load=x.so>\n", "step gvn has no parameter 'load=x.so'"},
        {HEADER "module inline<inline-threshold=999999>\n", "out of range"},
        {HEADER "knobs load=evil.so\n", "lock:9: unknown knob 'load=evil.so'"},
        {HEADER "knobs tail-merge-size=77\n", "out of range (values: 1 2)"},
        {HEADER "function f 12 = globalopt\n", "cannot run on one function"},
        {HEADER "function f\n", "expected 'function NAME HASH"},
        {HEADER "inline maybe f\n", "expected 'inline always|never"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *complaint = complaint_about(cases[i][0]);
        assert_contains(complaint, cases[i][1]);
    }
    g_autoptr(GString) long_line = g_string_new(HEADER "module");
    for (int i = 0; i <= SEQUENCE_CAPACITY; i++)
        g_string_append(long_line, " dce");
    g_autofree char *complaint = complaint_about(long_line->str);
    assert_contains(complaint, "at most 64 steps");
}

TEST(one_source_can_be_read_alone) {
    const char *text =
        HEADER "module dce\nunit b.c\n" AFTER_UNIT "module gvn\n\nunit c.c\n" AFTER_UNIT;
    g_autoptr(Lock) lock = lock_parse("lock", text, "b.c", NULL);
    assert_int_equal(lock->entries->len, 1);
    assert_string_equal(((Entry *)lock->entries->pdata[0])->recipe, "module gvn");
    assert_int_equal(((Entry *)lock->entries->pdata[0])->line, 17);
    g_autoptr(GError) error = NULL;
    assert_null(lock_parse("lock", HEADER "<<<<<<< HEAD\n", "b.c", &error));
    assert_contains(error->message, "lock:9: a merge conflict");
}

TEST(the_closest_entry_is_found_but_never_across_targets) {
    g_autoptr(Lock) lock = lock_new("lock");
    lock_add(lock, &(Entry){{"a.c", "pie", 1, 10}, "size", .recipe = "first"});
    lock_add(lock, &(Entry){{"a.c", "pie", 2, 20}, "size", .recipe = "second"});
    lock_add(lock, &(Entry){{"a.c", "pie", 2, 30}, "size", .recipe = "third"});
    assert_string_equal(lock_find(lock, &(Identity){"a.c", "pie", 2, 30})->recipe, "third");
    assert_string_equal(lock_find(lock, &(Identity){"a.c", "pie", 2, 10})->recipe, "first");
    assert_string_equal(lock_find(lock, &(Identity){"a.c", "pie", 2, 40})->recipe, "second");
    assert_string_equal(lock_find(lock, &(Identity){"a.c", "pie", 7, 30})->recipe, "third");
    assert_null(lock_find(lock, &(Identity){"a.c", "pic", 1, 10}));
    assert_null(lock_find(lock, &(Identity){"b.c", "pie", 1, 10}));
}

int main(void) {
    return RUN(cmocka_unit_test(random_locks_survive_saving_in_any_editor),
               cmocka_unit_test(faults_are_named_with_their_line),
               cmocka_unit_test(one_source_can_be_read_alone),
               cmocka_unit_test(the_closest_entry_is_found_but_never_across_targets));
}
