/* A libFuzzer target for the parsers that we wrote. An input's first line names one, and the rest
 * is its text. Whatever is read and can be written must come back the same from a second round. */
#include "knowledge/knowledge.h"
#include "objective/answers.h"
#include "objective/goal.h"
#include "objective/trace.h"
#include "passes/pool.h"
#include "recipe/climb.h"
#include "recipe/constraints.h"
#include "recipe/lock.h"
#include "recipe/strings.h"
#include "toolchain/arguments.h"
#include "toolchain/compdb.h"
#include "toolchain/job.h"

#include <sys/mman.h>
#include <unistd.h>

static char *rewrite_recipe(const char *text) {
    g_autoptr(Recipe) recipe = recipe_parse(text, "recipe", 1, NULL);
    return recipe ? recipe_format(recipe) : NULL;
}

static char *rewrite_lock(const char *text) {
    g_autoptr(Lock) one = lock_parse("lock", text, "a.c", NULL);
    g_autoptr(Lock) lock = lock_parse("lock", text, NULL, NULL);
    return lock ? lock_format(lock) : NULL;
}

static char *rewrite_model(const char *text) {
    g_autoptr(Knowledge) knowledge = knowledge_parse("model", text, NULL, NULL);
    return knowledge ? knowledge_format(knowledge) : NULL;
}

static void visit(const Trial *, const Trial *trial, double, void *) {
    g_free(part_format(PART_FUNCTIONS, &trial->sequence));
}

static char *read_climb(const char *text) {
    properties_parse(text);
    climb_read(PART_FUNCTIONS, text, visit, NULL, NULL);
    return NULL;
}

/* Each line is the value of every option. */
static char *read_options(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Goal limits = {};
    Rules rules = {};
    for (char **line = lines; *line; line++) {
        Goal goal = {};
        if (goal_read(*line, &goal, NULL))
            g_free(goal_format(&goal));
        goal_read_limit(*line, &limits, NULL);
        constraint_read(*line, &rules, NULL);
        method_read(*line, &(Method){}, NULL);
        pool_read(*line, &(Pool){}, NULL);
        string_read(*line, POOLS, &(Sequence){}, NULL);
        letters_read(*line, &(Sequence){}, NULL);
    }
    return NULL;
}

static char *read_answers(const char *text) {
    size_t half = strlen(text) / 2;
    g_autoptr(GBytes) first = g_bytes_new(text, half), second = g_bytes_new(text + half, half);
    answer_number(text);
    g_assert_true(answers_agree(first, first, 1e-5));
    g_assert_true(answers_agree(first, second, 1e-5) == answers_agree(second, first, 1e-5));
    return NULL;
}

/* The path of a file in memory that holds the text until the next call. */
static const char *as_file(const char *text) {
    static int file;
    static char path[32];
    file = file ? file : memfd_create("input", 0);
    g_snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    g_assert_true(ftruncate(file, 0) == 0 && pwrite(file, text, strlen(text), 0) >= 0);
    return path;
}

static char *read_trace(const char *text) {
    FILE *log = fopen(as_file(text), "r");
    g_assert(log);
    trace_read(log);
    g_assert_true(fclose(log) == 0);
    return NULL;
}

/* An input may name no other file to read. */
static char *read_arguments(const char *text) {
    g_autofree char *own = g_strdelimit(g_strdup(text), "@", ' ');
    g_autofree char *response = g_strconcat("@", as_file(own), NULL);
    g_autoptr(Arguments) arguments = arguments_parse(WORDS(response));
    g_autoptr(Words) words = words_split(own);
    g_autoptr(Job) job = words->len ? job_parse(words_of(words), ".") : NULL;
    return NULL;
}

static char *read_database(const char *text) {
    g_autoptr(GPtrArray) commands = compdb_read(as_file(text), NULL);
    return NULL;
}

static const struct {
    const char *name;
    char *(*rewrite)(const char *text); /* NULL if it refuses the text, or only reads. */
} PARSERS[] = {
    {"recipe\n", rewrite_recipe}, {"lock\n", rewrite_lock},        {"model\n", rewrite_model},
    {"climb\n", read_climb},      {"options\n", read_options},     {"answers\n", read_answers},
    {"trace\n", read_trace},      {"arguments\n", read_arguments}, {"database\n", read_database}};

/* NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): libFuzzer's name. */
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autofree char *input = g_strndup(data, size);
    for (size_t i = 0; input && i < G_N_ELEMENTS(PARSERS); i++) {
        if (!g_str_has_prefix(input, PARSERS[i].name))
            continue;
        g_autofree char *once = PARSERS[i].rewrite(input + strlen(PARSERS[i].name));
        g_autofree char *twice = once ? PARSERS[i].rewrite(once) : NULL;
        g_assert_cmpstr(once, ==, twice);
        return 0;
    }
    return -1;
}
