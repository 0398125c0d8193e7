/* apply_recipe RECIPE BITCODE TRIPLE: prints the IR that a recipe makes, for the tests of passes.
 */
#include "recipe/apply.h"
#include "toolchain/job.h"

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    g_autoptr(GError) error = NULL;
    g_autoptr(Job) job =
        job_parse(WORDS("clang", "-cc1", "-triple", argv[3], "-Oz", "-vectorize-slp"), ".");
    g_autoptr(Recipe) recipe = recipe_parse(argv[1], "recipe", 1, &error);
    g_autoptr(Machine) machine = recipe ? machine_new(&job->target, &error) : NULL;
    g_auto(LLVMModuleRef) module = machine ? machine_load(machine, argv[2], &error) : NULL;
    if (!module || !recipe_apply(machine, module, recipe, &error)) {
        (void)fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    g_auto(Message) text = LLVMPrintModuleToString(module);
    return fputs(text, stdout) < 0;
}
