/* Workers and the crew. The test program is its own worker, and misbehaves on request. */
#include "check.h"

#include "probe/crew.h"
#include "support/words.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MEMORY_CAP = 400 << 20 };

static GVariant *misbehave(GVariant *request, void *, GError **error) {
    const char *order = g_variant_get_string(request, NULL);
    if (g_str_equal(order, "refuse")) {
        fail(error, ERROR_FAILED, "refused");
        return NULL;
    }
    if (g_str_equal(order, "crash"))
        (void)raise(SIGKILL);
    if (g_str_equal(order, "swell")) {
        volatile char *memory = g_malloc(MEMORY_CAP);
        for (size_t i = 0; i < MEMORY_CAP; i += 4096)
            memory[i] = 1;
    }
    while (word_matches(order, "hang swell"))
        pause();
    return g_variant_new_int32(getpid());
}

static const char *const SELF[] = {"/proc/self/exe", "serve", NULL};

static int ask_identity(Worker *worker) {
    g_autoptr(GVariant) answer = worker_call(worker, g_variant_new_string(""), 60, NULL);
    assert_non_null(answer);
    return g_variant_get_int32(answer);
}

TEST(a_fault_costs_one_request) {
    static const struct {
        const char *order;
        double timeout;
        const char *complaint;
        bool restarts;
    } cases[] = {{"refuse", 60, "refused", false},
                 {"crash", 60, "crashed", true},
                 {"hang", 0.1, "took more than", true},
                 {"swell", 60, "outgrew 400 MiB", true}};
    Worker worker = {SELF, MEMORY_CAP};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int before = ask_identity(&worker);
        worker.loaded[0] = 1;
        g_autoptr(GError) error = NULL;
        assert_null(
            worker_call(&worker, g_variant_new_string(cases[i].order), cases[i].timeout, &error));
        assert_contains(error->message, cases[i].complaint);
        assert_int_equal(worker.loaded[0] == 0, cases[i].restarts);
        assert_int_equal(kill(before, 0) != 0, cases[i].restarts);
        assert_int_equal(ask_identity(&worker) != before, cases[i].restarts);
    }
    worker_stop(&worker);
}

enum { OUTER = 7, INNER = 13 };

typedef struct {
    Crew *crew;
    atomic_int visits[OUTER][INNER];
} Grid;

static void visit_cell(unsigned index, void *row) {
    ((atomic_int *)row)[index]++;
}

static void visit_row(unsigned index, void *data) {
    Grid *grid = data;
    crew_run(grid->crew, INNER, visit_cell, grid->visits[index]);
}

TEST(nested_loops_run_every_task_once) {
    for (unsigned size = 1; size <= 8; size++) {
        g_autoptr(Crew) crew = crew_new(size, &(Worker){SELF, MEMORY_CAP});
        Grid grid = {crew};
        for (int round = 1; round <= 50; round++) {
            crew_run(crew, OUTER, visit_row, &grid);
            for (unsigned i = 0; i < OUTER * INNER; i++)
                assert_int_equal(grid.visits[i / INNER][i % INNER], round);
        }
    }
}

int main(int argc, char **) {
    if (argc == 1)
        return RUN(cmocka_unit_test(a_fault_costs_one_request),
                   cmocka_unit_test(nested_loops_run_every_task_once));
    worker_serve(misbehave, NULL);
    return 0;
}
