/* list_starts BITCODE TRIPLE: for each outermost nest, prints the model's first schedule for large
 * sizes, as a recipe's line; or else why there is none. Every flag is taken to be true. */
#include "loops/nest/inputs.h"
#include "loops/plan/starts.h"
#include "loops/survey.h"
#include "loops/transform.h"
#include "toolchain/job.h"

#include <stdio.h>

static const Caches CACHES = {32 << 10, 512 << 10, 8 << 20};
enum { SIZE = 300 };

static void note(const Sighting *sighting, void *variants) {
    Variant variant = {
        (char *)sighting->function, sighting->number, sighting->hash, {sighting->flags}};
    for (unsigned i = 0; i < MOST_SIZES; i++)
        variant.shape.of[i] = sighting->flags >> i & 1 ? 1 : SIZE;
    if (sighting->reason)
        printf("# %s: %s\n", sighting->function, sighting->reason);
    else if (!sighting->outer)
        variants_add(variants, &variant);
}

static void print_start(Nest *nest, const Variant *named, const Target *target, void *) {
    Hardware hardware = hardware_of(nest->function, target);
    const Model *model = model_build(nest, &named->shape, false);
    Shape shape = named->shape;
    FOR_EACH_ITEM (const Input, input, nest->inputs)
        if (input->divisor)
            shape.of[input_find(nest, (Input){input->value, INPUT_SIZE})->symbol - FIRST_SIZE] *=
                input->divisor;
    g_autoptr(GArray) starts =
        model->reason ? NULL : schedules_start(model, &shape, &hardware, CACHES);
    if (!starts || starts->len == 0) {
        printf("# %s: %s\n", named->function, starts ? "no schedule" : model->reason);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    Variant variant = *named;
    variant.schedule = g_array_index(starts, Sequence, 0);
    variant_write(&variant, text);
    printf("%s", text->str);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job =
        job_parse(WORDS("clang", "-cc1", "-triple", argv[2], "-O3", "-vectorize-loops"), ".");
    g_autoptr(Machine) machine = machine_new(&job->target, &error);
    g_auto(LLVMModuleRef) module = machine ? machine_load(machine, argv[1], &error) : NULL;
    g_auto(LLVMModuleRef) copy = module ? LLVMCloneModule(module) : NULL;
    g_autoptr(GArray) variants = variants_new();
    if (module && nests_survey(machine, copy, note, variants, &error) &&
        nests_visit(machine, module, variants, print_start, NULL, &error))
        return 0;
    (void)fprintf(stderr, "%s\n", error->message);
    return 1;
}
