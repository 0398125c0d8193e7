/* A machine owns a context. LLVM's target machines cost as much to set up as a function does to
 * compile, so the process keeps the last ones. They read some options only once, so the one that
 * generates code is made anew whenever the options change. */
#include "ir/machine.h"

#include "ir/expand.h"
#include "ir/module.h"
#include "ir/options.h"
#include "support/files.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Transforms/PassBuilder.h>

struct Machine {
    const Target *target;
    LLVMTargetRef kind;
    LLVMContextRef context;
    LLVMPassBuilderOptionsRef tuning;
    Hash key;          /* Of the target. */
    Message complaint; /* The first error that LLVM reported since we last looked. */
};

typedef struct {
    const char *name;
    int value;
} Spelling;

static const Spelling RELOCATIONS[] = {
    {"static", LLVMRelocStatic},       {"pic", LLVMRelocPIC},
    {"ropi", LLVMRelocROPI},           {"rwpi", LLVMRelocRWPI},
    {"ropi-rwpi", LLVMRelocROPI_RWPI}, {NULL, LLVMRelocDefault},
};
static const Spelling CODE_MODELS[] = {
    {"tiny", LLVMCodeModelTiny},     {"small", LLVMCodeModelSmall}, {"kernel", LLVMCodeModelKernel},
    {"medium", LLVMCodeModelMedium}, {"large", LLVMCodeModelLarge}, {NULL, LLVMCodeModelDefault},
};
static const Spelling LEVELS[] = {{"0", LLVMCodeGenLevelNone},
                                  {"1", LLVMCodeGenLevelLess},
                                  {"3", LLVMCodeGenLevelAggressive},
                                  {NULL, LLVMCodeGenLevelDefault}};

static int look_up(const Spelling *spellings, const char *name) {
    while (spellings->name && strcmp(spellings->name, name) != 0)
        spellings++;
    return spellings->value;
}

/* Functions carry their own features. The removed ones (`-neon`) take LLVM a millisecond to apply,
 * which it does again for every object. */
static GString *added_features(const Target *target) {
    GString *added = g_string_new(NULL);
    g_auto(GStrv) features = g_strsplit(target->features, ",", -1);
    for (char **feature = features; *feature; feature++)
        if (**feature == '+')
            g_string_append_printf(added, "%s%s", added->len ? "," : "", *feature);
    return added;
}

static LLVMTargetMachineRef target_machine_new(const Machine *machine, const Target *target) {
    LLVMTargetMachineOptionsRef options = LLVMCreateTargetMachineOptions();
    LLVMTargetMachineOptionsSetCPU(options, target->cpu);
    g_autoptr(GString) features = added_features(target);
    LLVMTargetMachineOptionsSetFeatures(options, features->str);
    LLVMTargetMachineOptionsSetABI(options, target->abi);
    LLVMTargetMachineOptionsSetRelocMode(options,
                                         (LLVMRelocMode)look_up(RELOCATIONS, target->relocation));
    LLVMTargetMachineOptionsSetCodeModel(options,
                                         (LLVMCodeModel)look_up(CODE_MODELS, target->code_model));
    LLVMTargetMachineOptionsSetCodeGenOptLevel(options,
                                               (LLVMCodeGenOptLevel)look_up(LEVELS, target->level));
    LLVMTargetMachineRef made =
        LLVMCreateTargetMachineWithOptions(machine->kind, target->triple, options);
    LLVMDisposeTargetMachineOptions(options);
    return made;
}

typedef struct {
    Hash key;
    LLVMTargetMachineRef made;
} Kept;

static LLVMTargetMachineRef reuse(Kept *kept, const Machine *machine, const Target *target,
                                  const char *options) {
    Hash key = hash_text(hash_text(machine->key, target->level), options);
    if (kept->key != key) {
        g_clear_pointer(&kept->made, LLVMDisposeTargetMachine);
        *kept = (Kept){key, target_machine_new(machine, target)};
    }
    return kept->made;
}

static LLVMTargetMachineRef for_passes(const Machine *machine) {
    static Kept kept;
    return reuse(&kept, machine, machine->target, "");
}

static LLVMTargetMachineRef for_code(const Machine *machine, const char *options) {
    static Kept kept;
    return reuse(&kept, machine, machine->target, options);
}

static LLVMTargetMachineRef for_loading(const Machine *machine, bool quickly) {
    static Kept kept;
    Target target = *machine->target;
    target.relocation = "pic";
    target.code_model = "small";
    target.level = quickly ? "0" : "2";
    return reuse(&kept, machine, &target, "");
}

static Hash key_of(const Target *target) {
    const char *const facts[] = {target->triple, target->cpu,        target->features,
                                 target->abi,    target->relocation, target->code_model,
                                 target->level};
    Hash key = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        key = hash_text(key, facts[i]);
    for (const char *const *option = target->options; *option; option++)
        key = hash_text(key, *option);
    return key;
}

/* Without a handler, LLVM prints an error and exits. */
static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *data) {
    Machine *machine = data;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError && !machine->complaint)
        machine->complaint = LLVMGetDiagInfoDescription(diagnostic);
}

static bool check(Machine *machine, LLVMErrorRef result, GError **error) {
    g_auto(Message) complaint = g_steal_pointer(&machine->complaint);
    if (!result)
        return !complaint || fail(error, ERROR_FAILED, "%s", complaint);
    char *message = LLVMGetErrorMessage(result);
    fail(error, ERROR_FAILED, "%s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

Machine *machine_new(const Target *target, GError **error) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
    LLVMTargetRef kind;
    g_auto(Message) message = NULL;
    if (LLVMGetTargetFromTriple(target->triple, &kind, &message)) {
        fail(error, ERROR_FAILED, "%s", message);
        return NULL;
    }
    Machine *machine = g_new(Machine, 1);
    *machine = (Machine){.target = target,
                         .kind = kind,
                         .key = key_of(target),
                         .context = LLVMContextCreate(),
                         .tuning = LLVMCreatePassBuilderOptions()};
    LLVMContextSetDiagnosticHandler(machine->context, on_diagnostic, machine);
    LLVMContextSetDiscardValueNames(machine->context, true);
    LLVMPassBuilderOptionsSetLoopUnrolling(machine->tuning, target->unroll_loops);
    LLVMPassBuilderOptionsSetLoopInterleaving(machine->tuning, target->unroll_loops);
    LLVMPassBuilderOptionsSetLoopVectorization(machine->tuning, target->vectorize_loops);
    LLVMPassBuilderOptionsSetSLPVectorization(machine->tuning, target->vectorize_slp);
    /* A module can have only one, so it is a step of its own. */
    LLVMPassBuilderOptionsSetCallGraphProfile(machine->tuning, false);
    return machine;
}

void machine_free(Machine *machine) {
    LLVMDisposePassBuilderOptions(machine->tuning);
    LLVMContextDispose(machine->context);
    g_free(machine);
}

const Target *machine_target(const Machine *machine) {
    return machine->target;
}

LLVMModuleRef machine_read(Machine *machine, GBytes *bitcode, GError **error) {
    g_auto(LLVMMemoryBufferRef) buffer = LLVMCreateMemoryBufferWithMemoryRange(
        g_bytes_get_data(bitcode, NULL), g_bytes_get_size(bitcode), "", false);
    g_auto(LLVMModuleRef) module = NULL;
    LLVMParseBitcodeInContext2(machine->context, buffer, &module);
    return check(machine, NULL, error) ? g_steal_pointer(&module) : NULL;
}

LLVMModuleRef machine_load(Machine *machine, const char *path, GError **error) {
    g_autoptr(GBytes) bitcode = file_read(path, error);
    return bitcode ? machine_read(machine, bitcode, error) : NULL;
}

static void use_options(const Machine *machine, const char *options) {
    options_use(options ? options : "", machine->target->options);
}

bool machine_run(Machine *machine, LLVMModuleRef module, Pipeline pipeline, GError **error) {
    use_options(machine, pipeline.options);
    module_order_uses(module);
    return check(machine,
                 LLVMRunPasses(module, pipeline.passes, for_passes(machine), machine->tuning),
                 error);
}

bool machine_run_function(Machine *machine, LLVMValueRef function, Pipeline pipeline,
                          GError **error) {
    use_options(machine, pipeline.options);
    function_order_uses(function);
    return check(
        machine,
        LLVMRunPassesOnFunction(function, pipeline.passes, for_passes(machine), machine->tuning),
        error);
}

static LLVMMemoryBufferRef emit(Machine *machine, LLVMTargetMachineRef emitter,
                                LLVMModuleRef module, GError **error) {
    g_auto(Message) message = NULL;
    g_auto(LLVMMemoryBufferRef) object = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(emitter, module, LLVMObjectFile, &message, &object)) {
        fail(error, ERROR_FAILED, "%s", message);
        return NULL;
    }
    return check(machine, NULL, error) ? g_steal_pointer(&object) : NULL;
}

LLVMMemoryBufferRef machine_emit(Machine *machine, LLVMModuleRef module, const char *options,
                                 GError **error) {
    use_options(machine, options);
    module_order_uses(module);
    return emit(machine, for_code(machine, options), module, error);
}

LLVMMemoryBufferRef machine_emit_to_load(Machine *machine, LLVMModuleRef module, bool quickly,
                                         GError **error) {
    const Target *target = machine->target;
    if (quickly)
        module_expand_intrinsics(module, g_str_equal(target->cpu, "x86-64") &&
                                             !strstr(target->features, "+fma") &&
                                             !strstr(target->features, "+avx512"));
    use_options(machine, NULL);
    return emit(machine, for_loading(machine, quickly), module, error);
}
