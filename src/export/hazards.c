/* Runs the recipe until the guards have had their say, and looks at their marks. */
#include "export/hazards.h"

#include "passes/knob.h"
#include "recipe/apply.h"
#include "recipe/guards.h"
#include "recipe/tail_calls.h"

bool hazards_find(const Job *job, const char *bitcode, const Recipe *recipe, Hazards *hazards) {
    /* LLVM's options are those of the whole process. */
    static GMutex turn;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);
    g_autoptr(Machine) machine = machine_new(&job->target, NULL);
    g_auto(LLVMModuleRef) module = machine ? machine_load(machine, bitcode, NULL) : NULL;
    if (!module)
        return false;
    *hazards = (Hazards){guard_finds_bounds(machine, module)};
    hazards->has_allocators = guard_allocators(module);
    Route route = route_plan(machine, recipe, ROUTE_TO_FUNCTIONS);
    for (unsigned leg = 0; leg < route.length; leg++)
        if (!route_run_leg(&route, leg, module, NULL))
            return false;
    FOR_EACH_FUNCTION (function, module)
        hazards->limits_outliner |= attribute_has(function, "nooutline");
    hazards->has_tail_calls = tail_calls_release(module);
    return true;
}

/* codegenprepare copies returns so that calls before them can be tail calls. */
bool hazards_forbid(Hazards hazards, const char *option) {
    return (hazards.limits_outliner && g_str_equal(option, "-enable-machine-outliner=always")) ||
           (hazards.has_tail_calls && g_str_has_prefix(option, "-disable-cgp"));
}

static bool is_knob(const char *option) {
    for (unsigned kind = 0; kind < knob_count(); kind++)
        if (parameter_is_named(&knob_at(kind)->parameter, option + strspn(option, "-")))
            return true;
    return false;
}

Words *hazards_standing_guards(const Target *target) {
    g_autofree char *text = knobs_options(&(Sequence){}, target);
    g_autoptr(Words) standing = words_split(text);
    Words *guards = words_new();
    for (const char *const *option = words_of(standing); *option; option++)
        if (!is_knob(*option))
            words_add(guards, *option);
    return guards;
}
