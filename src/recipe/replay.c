/* Chooses the unit's recipe, fits it to the source as it is now, and applies it. */
#include "recipe/replay.h"

#include "ir/fingerprint.h"
#include "ir/module.h"
#include "recipe/adapt.h"
#include "recipe/apply.h"
#include "recipe/draw.h"
#include "recipe/guards.h"
#include "recipe/handoff.h"
#include "recipe/lock.h"
#include "recipe/strings.h"
#include "support/files.h"

typedef struct {
    Recipe *recipe; /* NULL: compile plainly. */
    const char *verdict;
    Hash flags;
    Hash code;
    bool measured; /* On exactly this code. */
} Choice;

static void choice_clear(Choice *choice) {
    g_clear_pointer(&choice->recipe, recipe_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, choice_clear)

static bool choose_from_lock(const Handoff *handoff, LLVMModuleRef module, Choice *choice,
                             GError **error) {
    g_autoptr(Lock) lock = lock_read(handoff->lock_path, handoff->source, error);
    if (!lock)
        return false;
    Identity unit = {(char *)handoff->source, handoff->job->target_name, handoff->job->flags,
                     job_code(handoff->job, fingerprint_module(module))};
    const Entry *entry = lock_find(lock, &unit);
    if (!entry || !*entry->recipe)
        return true;
    bool measured = entry->identity.code == unit.code;
    bool puts_size_first = word_matches(entry->objective, "size size,* size;*");
    *choice = (Choice){recipe_parse(entry->recipe, lock->path, entry->line, error),
                       !measured && puts_size_first ? VERDICT_COMPARE : VERDICT_SHIP,
                       entry->identity.flags, entry->identity.code, measured};
    if (choice->recipe && !measured) {
        g_autoptr(GHashTable) fingerprints = fingerprints_of(module);
        recipe_adapt(choice->recipe, fingerprints);
    }
    return choice->recipe != NULL;
}

static Recipe *recipe_of_mode(const char *mode, Machine *machine, LLVMModuleRef module,
                              GError **error) {
    const char *detail = strchr(mode, ':') + 1;
    if (g_str_has_prefix(mode, MODE_RANDOM))
        return recipe_draw(machine, module, &POOLS[0], hash_text(0, detail));
    Sequence string;
    if (g_str_has_prefix(mode, MODE_CLASSIC))
        return letters_read(detail, &string, error) ? string_recipe(&string) : NULL;
    g_autofree char *text = lock_read_text(detail, error);
    return text ? recipe_parse(text, detail, 1, error) : NULL;
}

static void keep_bounds(Recipe *recipe, Machine *machine, LLVMModuleRef module) {
    if (recipe && guard_finds_bounds(machine, module))
        recipe_keep_bounds(recipe);
}

Recipe *replay_choose(const char *mode, const Job *job, const char *bitcode, GError **error) {
    g_autoptr(Machine) machine = machine_new(&job->target, error);
    g_auto(LLVMModuleRef) module = machine ? machine_load(machine, bitcode, error) : NULL;
    Recipe *recipe = module ? recipe_of_mode(mode, machine, module, error) : NULL;
    if (!g_str_has_prefix(mode, MODE_RECIPE))
        keep_bounds(recipe, machine, module);
    return recipe;
}

static bool choose(const Handoff *handoff, Machine *machine, LLVMModuleRef module, Choice *choice,
                   GError **error) {
    if (handoff->recipe) {
        *choice = (Choice){recipe_copy(handoff->recipe), VERDICT_COMPARE, .measured = true};
        return true;
    }
    if (!*handoff->mode)
        return choose_from_lock(handoff, module, choice, error);
    *choice = (Choice){recipe_of_mode(handoff->mode, machine, module, error), VERDICT_SHIP,
                       .measured = g_str_has_prefix(handoff->mode, MODE_RECIPE)};
    g_autofree char *text = choice->recipe ? recipe_format(choice->recipe) : g_strdup("");
    g_debug("%s\n%s", handoff->mode, text);
    return choice->recipe != NULL;
}

static bool write_answer(const Handoff *handoff, const Choice *choice, GError **error) {
    g_autofree char *options =
        choice->recipe ? knobs_options(&choice->recipe->parts[PART_KNOBS], &handoff->job->target)
                       : g_strdup("");
    g_autofree char *answer =
        g_strdup_printf("%s " HASH_FORMAT " " HASH_FORMAT " %s\n", choice->verdict, choice->flags,
                        choice->code, options);
    g_autofree char *path = g_strconcat(handoff->stem, HANDOFF_ANSWER, NULL);
    return g_file_set_contents(path, answer, -1, error);
}

bool replay_run(const Handoff *handoff, GError **error) {
    g_autofree char *input = g_strconcat(handoff->stem, HANDOFF_INPUT, NULL);
    g_autofree char *output = g_strconcat(handoff->stem, HANDOFF_OUTPUT, NULL);
    g_autoptr(Machine) machine = machine_new(&handoff->job->target, error);
    g_auto(LLVMModuleRef) module = machine ? machine_load(machine, input, error) : NULL;
    g_auto(Choice) choice = {.verdict = VERDICT_PLAIN};
    if (!module || !choose(handoff, machine, module, &choice, error))
        return false;
    if (!choice.measured)
        keep_bounds(choice.recipe, machine, module);
    return (!choice.recipe || (recipe_apply(machine, module, choice.recipe, error) &&
                               module_save(module, output, error))) &&
           write_answer(handoff, &choice, error);
}
