/* Spelling and running steps. Each runs in a pass manager of its own, so that no cached analysis
 * carries over and a search sees exactly what a replay will. */
#include "passes/step.h"

bool step_applies(const Step *step, const Target *target) {
    return (!step->families || (step->families & target->family)) &&
           (step->need != NEEDS_UNROLLING || target->unroll_loops) &&
           (step->need != NEEDS_VECTORS || target->vectorize_slp);
}

void step_write(const Gene *gene, GString *text) {
    const Step *step = step_at(gene->kind);
    parameters_write(step->parameters, gene, true, g_string_append(text, step->name));
}

Gene gene_of(const char *text) {
    Gene gene = {};
    step_read(text, &gene, NULL);
    return gene;
}

bool step_read(const char *text, Gene *gene, GError **error) {
    for (unsigned kind = 0; kind < step_count(); kind++) {
        *gene = (Gene){(uint16_t)kind};
        if (spelling_names(text, step_at(kind)->name))
            return parameters_read(step_at(kind)->parameters, text, gene, error);
    }
    return fail(error, ERROR_LOCK, "unknown step '%s'", text);
}

bool step_is_stock(unsigned kind) {
    return g_str_has_prefix(step_at(kind)->name, "stock");
}

int step_of_letter(char letter) {
    for (unsigned kind = 0; letter && kind < step_count(); kind++)
        if (step_at(kind)->letter == letter)
            return (int)kind;
    return -1;
}

static GString *passes_of(const Gene *gene, const Target *target) {
    const Step *step = step_at(gene->kind);
    GString *passes = g_string_new(step->pipeline ? NULL : step->name);
    for (const char *at = step->pipeline ? step->pipeline : "@"; *at; at++) {
        if (*at == '@')
            parameters_write(step->parameters, gene, false, passes);
        else if (*at == '%')
            g_string_append(passes, target->is_whole ? "lto" : "default");
        else if (*at == '$')
            g_string_append_printf(passes, "O%s", target->level);
        else
            g_string_append_c(passes, *at);
    }
    return passes;
}

static GString *options_of(const Gene *gene) {
    const Step *step = step_at(gene->kind);
    GString *options = g_string_new(step->options);
    for (unsigned i = 0; i < GENE_PARAMETERS; i++)
        if (gene->values[i] && step->parameters[i].is_option)
            parameter_write(&step->parameters[i], gene->values[i], g_string_append(options, " -"));
    return options;
}

void step_spell_for_opt(const Gene *gene, const Target *target, GString *passes, GString *options) {
    const Step *step = step_at(gene->kind);
    if (step_is_ours(step) || !step_applies(step, target))
        return;
    g_autoptr(GString) own_passes = passes_of(gene, target), own_options = options_of(gene);
    bool is_wrapped = step->scope == SCOPE_FUNCTION && step->need != NEEDS_MODULE_RUN;
    g_string_append_printf(passes, is_wrapped ? ",function(%s)" : ",%s", own_passes->str);
    g_string_append_printf(options, " %s", own_options->str);
}

/* Module pipelines skip `optnone` functions, so that attribute masks the ones not asked for. */
static bool run_masked(Machine *machine, const GPtrArray *functions, Pipeline pipeline,
                       GError **error) {
    LLVMModuleRef module = LLVMGetGlobalParent(functions->pdata[0]);
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < functions->len; i++)
        g_hash_table_add(chosen, functions->pdata[i]);
    g_autoptr(GPtrArray) masked = g_ptr_array_new();
    FOR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function) && !g_hash_table_contains(chosen, function) &&
            !attribute_has(function, "optnone")) {
            attribute_set(function, "optnone", "");
            g_ptr_array_add(masked, function);
        }
    }
    bool done = machine_run(machine, module, pipeline, error);
    for (unsigned i = 0; i < masked->len; i++)
        attribute_remove(masked->pdata[i], "optnone");
    return done;
}

bool step_run_on(Machine *machine, const GPtrArray *functions, const Gene *gene, GError **error) {
    const Step *step = step_at(gene->kind);
    const Target *target = machine_target(machine);
    if (functions->len == 0 || !step_applies(step, target))
        return true;
    g_autoptr(GString) passes = passes_of(gene, target);
    g_autoptr(GString) options = options_of(gene);
    Pipeline pipeline = {passes->str, options->str};
    if (step->need == NEEDS_MODULE_RUN)
        return run_masked(machine, functions, pipeline, error);
    for (unsigned i = 0; i < functions->len; i++) {
        if (step->run_function)
            step->run_function(functions->pdata[i], gene->values, target);
        else if (!machine_run_function(machine, functions->pdata[i], pipeline, error))
            return false;
    }
    return true;
}

bool step_run(Machine *machine, LLVMModuleRef module, const Gene *gene, GError **error) {
    const Step *step = step_at(gene->kind);
    const Target *target = machine_target(machine);
    if (step->scope == SCOPE_FUNCTION) {
        g_autoptr(GPtrArray) functions = tunable_functions(module);
        return step_run_on(machine, functions, gene, error);
    }
    if (!step_applies(step, target))
        return true;
    if (step->run_module) {
        step->run_module(module, gene->values, target);
        return true;
    }
    g_autoptr(GString) passes = passes_of(gene, target);
    g_autoptr(GString) options = options_of(gene);
    return machine_run(machine, module, (Pipeline){passes->str, options->str}, error);
}
