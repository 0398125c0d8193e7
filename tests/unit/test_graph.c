/* A search through the state graph must see exactly what a replay will, whatever came before. */
#include "check.h"
#include "sample.h"

#include "ir/module.h"
#include "ir/slice.h"
#include "probe/graph.h"
#include "recipe/apply.h"
#include "recipe/starts.h"

static unsigned legs_run;

static bool run_leg(const void *route, unsigned leg, LLVMModuleRef module, GError **error) {
    legs_run++;
    return route_run_leg(route, leg, module, error);
}

static Hash object_hash(Machine *machine, LLVMModuleRef module, const char *options) {
    g_auto(LLVMModuleRef) copy = LLVMCloneModule(module);
    g_auto(LLVMMemoryBufferRef) object = machine_emit(machine, copy, options, NULL);
    assert_non_null(object);
    return hash_bytes(0, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
}

static void compare_walks_with_replays(size_t capacity) {
    g_auto(Sample) sample = sample_open();
    g_autoptr(Graph) graph = graph_new(LLVMCloneModule(sample.module), capacity);
    g_autoptr(GPtrArray) starts = starts_for_unit(POOLS, &sample.job->target, true);
    g_autoptr(GRand) random = random_new(capacity);
    Recipe *recipe = starts->pdata[0];
    for (int i = 0; i < 15; i++) {
        Part part = (Part)(PART_MODULE + random_below(random, PART_COUNT - PART_MODULE));
        g_autoptr(Space) space =
            space_of_part(part, &(Bounds){POOLS[0], .is_for_size = true}, &sample.job->target);
        space_add_gene(space, random, &recipe->parts[part]);
        Route route = route_plan(sample.machine, recipe, ROUTE_WHOLE);
        Path path = {route.length, route.keys, run_leg, &route};
        Hash first, again;
        assert_true(graph_walk(graph, &path, &first, NULL));
        legs_run = 0;
        assert_true(graph_walk(graph, &path, &again, NULL));
        assert_int_equal(legs_run, 0);
        assert_true(first == again);

        g_auto(LLVMModuleRef) walked = graph_take(graph, &path, NULL);
        g_auto(LLVMModuleRef) replayed = LLVMCloneModule(sample.module);
        assert_true(module_hash(walked, NULL) == first);
        assert_true(recipe_apply(sample.machine, replayed, recipe, NULL));
        assert_true(object_hash(sample.machine, walked, "") ==
                    object_hash(sample.machine, replayed, ""));
    }
}

TEST(walks_agree_with_replays) {
    compare_walks_with_replays(1 << 24);
}

TEST(walks_agree_with_replays_when_nothing_is_kept) {
    compare_walks_with_replays(1);
}

/* Frees and allocates at random, so that LLVM's next objects lie in another order. */
static void stir_heap(GRand *random, GPtrArray *blocks) {
    for (unsigned i = 0; i < blocks->len; i++) {
        void **block = &blocks->pdata[random_below(random, blocks->len)];
        g_free(*block);
        *block = g_malloc(16 + random_below(random, 200));
    }
}

TEST(no_step_depends_on_addresses) {
    g_auto(Sample) sample = sample_open();
    g_autoptr(GRand) random = random_new(1);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(blocks, 4000);
    g_autoptr(Recipe) cleaning = recipe_parse("module sroa inline-plain", "", 1, NULL);
    assert_true(recipe_apply(sample.machine, sample.module, cleaning, NULL));
    for (unsigned kind = 0; kind < step_count(); kind++) {
        Hash results[3];
        for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
            stir_heap(random, blocks);
            g_auto(LLVMModuleRef) copy = LLVMCloneModule(sample.module);
            assert_true(step_run(sample.machine, copy, &(Gene){(uint16_t)kind}, NULL));
            results[i] = module_hash(copy, NULL);
            if (results[i] != results[0])
                assert_string_equal(step_at(kind)->name, "a step that repeats itself");
        }
    }
}

TEST(no_knob_outlasts_its_use) {
    g_auto(Sample) sample = sample_open();
    g_autoptr(GPtrArray) starts = starts_for_unit(POOLS, &sample.job->target, true);
    assert_true(recipe_apply(sample.machine, sample.module, starts->pdata[0], NULL));
    g_autofree char *unset = knobs_options(&(Sequence){}, &sample.job->target);
    Hash plain = object_hash(sample.machine, sample.module, unset);
    unsigned effective = 0;
    for (unsigned kind = 0; kind < knob_count(); kind++) {
        g_autofree char *options =
            knobs_options(&(Sequence){1, {{(uint16_t)kind, {1}}}}, &sample.job->target);
        effective += object_hash(sample.machine, sample.module, options) != plain;
        assert_true(object_hash(sample.machine, sample.module, unset) == plain);
    }
    assert_true(effective >= 8);
}

static void check_slice(LLVMValueRef function, LLVMModuleRef slice, void *names) {
    assert_true(module_verify(slice, NULL));
    FOR_EACH_FUNCTION (other, slice)
        assert_int_equal(LLVMIsDeclaration(other) != 0, other != function);
    words_add(names, value_name(function));
}

TEST(every_function_gets_a_valid_slice) {
    g_auto(Sample) sample = sample_open();
    g_autoptr(GPtrArray) bodies = tunable_functions(sample.module);
    g_autoptr(Words) names = words_new();
    assert_true(slices_cut(sample.machine, sample.module, check_slice, names, NULL));
    assert_int_equal(names->len, bodies->len);
    assert_true(words_contain(names, "main"));
}

int main(void) {
    return RUN(cmocka_unit_test(walks_agree_with_replays),
               cmocka_unit_test(walks_agree_with_replays_when_nothing_is_kept),
               cmocka_unit_test(no_step_depends_on_addresses),
               cmocka_unit_test(no_knob_outlasts_its_use),
               cmocka_unit_test(every_function_gets_a_valid_slice));
}
