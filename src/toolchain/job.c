/* Classifies the arguments of a compile job from one table. An argument that is not in the table
 * is kept, and counts as able to change the code. */
#include "toolchain/job.h"

#include "support/files.h"
#include "toolchain/reasons.h"

#include <stddef.h>

typedef enum {
    KIND_CODE,       /* Can change the code. */
    KIND_MACRO,      /* Tells compiles of one source apart, but any effect shows in the IR. */
    KIND_INERT,      /* A path or a diagnostic: any effect shows in the IR. */
    KIND_DEPENDENCY, /* For the one run that writes the dependency file. */
    KIND_OWN,        /* An action or a file: each stage supplies its own. */
} Kind;

typedef struct {
    const char *patterns; /* See word_matches. */
    bool takes_value;
    Kind kind;
    size_t field; /* If not 0, where in a Job its value goes. */
    const char *handover;
} Flag;

#define FIELD(name) offsetof(Job, name)

/* The first match counts. */
static const Flag FLAGS[] = {
    {"-o", true, KIND_OWN, FIELD(outputs[OUTPUT_MAIN]), NULL},
    {"-split-dwarf-output", true, KIND_OWN, FIELD(outputs[OUTPUT_SPLIT_DWARF]), NULL},
    {"-stack-usage-file", true, KIND_OWN, FIELD(outputs[OUTPUT_STACK_USAGE]), NULL},
    {"-x", true, KIND_OWN, FIELD(language), NULL},
    {"-emit-obj -S", false, KIND_OWN, 0, NULL},
    {"-dependency-file", true, KIND_DEPENDENCY, FIELD(dependency_file), NULL},
    {"-MT", true, KIND_DEPENDENCY, 0, NULL},
    {"-MP -MV -H -sys-header-deps -module-file-deps -fdepfile-entry=*", false, KIND_DEPENDENCY, 0,
     NULL},
    {"-triple", true, KIND_CODE, FIELD(target.triple), NULL},
    {"-target-cpu", true, KIND_CODE, FIELD(target.cpu), NULL},
    {"-target-abi", true, KIND_CODE, FIELD(target.abi), NULL},
    {"-mrelocation-model", true, KIND_CODE, FIELD(target.relocation), NULL},
    {"-D -U", true, KIND_MACRO, 0, NULL},
    {"-D* -U*", false, KIND_MACRO, 0, NULL},
    {"-mllvm -mmlir -target-feature -tune-cpu -pic-level -mfloat-abi -meabi", true, KIND_CODE, 0,
     NULL},
    {"-I -isystem -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -include "
     "-include-pch -imacros -internal-* -c-isystem -cxx-isystem -ivfsoverlay -resource-dir "
     "-J -module-dir -fintrinsic-modules-path "
     "-dumpdir -main-file-name -split-dwarf-file -ferror-limit",
     true, KIND_INERT, 0, NULL},
    {"-I* -J* -W* -w -pedantic* -fcolor-diagnostics -fdiagnostics-* -fno-diagnostics-* "
     "-fno-caret-diagnostics -fmessage-length=* -fdebug-compilation-dir=* -object-file-name=* "
     "-fcoverage-compilation-dir=* -fdebug-prefix-map=* -fmacro-prefix-map=* "
     "-fcoverage-prefix-map=* -frandom-seed=*",
     false, KIND_INERT, 0, NULL},
    {"-flto*", false, KIND_CODE, 0, REASON_LTO},
    {"-ffat-lto-objects -fembed-bitcode*", false, KIND_CODE, 0, REASON_EMBEDDED},
    {"-fsanitize* -coverage-* -fprofile-instrument=* -fcoverage-mapping -fmemory-profile* -pg "
     "-fprofile-generate* -finstrument-function* -fxray-* -fpseudo-probe-* "
     "-fexperimental-sanitize-* -falloc-token*",
     false, KIND_CODE, 0, REASON_INSTRUMENTED},
    {"-fprofile-use* -fprofile-instrument-use* -fprofile-sample-use*", false, KIND_CODE, 0,
     REASON_PROFILE},
    {"-load -plugin* -add-plugin -fpass-plugin=*", false, KIND_CODE, 0, REASON_PLUGIN},
    {"-fmodules -fmodule-* -emit-module*", false, KIND_CODE, 0, REASON_MODULES},
    {"-Rpass* -opt-record-* -ftime-* -stats-file=* -print-stats -record-command-line "
     "-dwarf-debug-flags -fdebug-pass-* -mdebug-pass -serialize-diagnostic-file",
     false, KIND_CODE, 0, REASON_TRACE},
    {"-fveclib=* -fenable-matrix -mthread-model -disable-llvm-* -fopenmp-targets=* -fcuda-* "
     "--offload-* -fsycl-* -fmerge-functions -mlink-* -fextend-variable-liveness* -fms-hotpatch "
     "-floop-interchange -fexperimental-loop-fusion "
     "-fbasic-block-* -fsplit-machine-functions -fjmc -no-integrated-as -exception-model=*",
     false, KIND_CODE, 0, REASON_CODEGEN},
};

/* Always present, and exempt from the `-disable-llvm-*` row. */
static const char NO_VERIFIER[] = "-disable-llvm-verifier";

/* Back-end options that hold whatever passes run. Any other may be about a pass that we replace. */
static const char KEPT_OPTIONS[] =
    "-x86-* -arm-* -aarch64-* -riscv-* -enable-machine-outliner* -generate-arange-section";

/* All that flang, or a linker, tells its back end which the IR does not. */
static const char BACK_END_FLAGS[] =
    "-triple -target-cpu -tune-cpu -target-feature -target-abi -mfloat-abi -meabi "
    "-mrelocation-model -pic-level -pic-is-pie -mcmodel=* "
    "-mlarge-data-threshold=* -O* -mllvm -split-dwarf-file -fno-verbose-asm -ffunction-sections "
    "-fdata-sections -faddrsig "
    "-femulated-tls -debugger-tuning=*";

static const char PROBE_SOURCES[] = "(^|/)conftest\\.[a-z+]+$|/CMakeTmp/|/CMakeScratch/|"
                                    "CompilerId(C|CXX|Fortran)?[./]|CompilerABI\\.|/meson-private/";

static const struct {
    const char *patterns;
    Family family;
} FAMILIES[] = {
    {"x86_64* i386* i486* i586* i686*", FAMILY_X86},
    {"aarch64* arm64*", FAMILY_AARCH64},
    {"arm* thumb*", FAMILY_ARM},
    {"riscv*", FAMILY_RISCV},
    {"*", FAMILY_OTHER},
};

static const Flag *flag_find(const char *argument) {
    static const Flag other = {.kind = KIND_CODE};
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS) && !g_str_equal(argument, NO_VERIFIER); i++)
        if (word_matches(argument, FLAGS[i].patterns))
            return &FLAGS[i];
    return &other;
}

static void read_target_flag(Job *job, const char *name, const char *value) {
    if (g_str_equal(name, "-target-feature")) {
        g_string_append_printf(job->features, "%s%s", job->features->len ? "," : "", value);
    } else if (g_str_equal(name, "-mllvm")) {
        words_add(job->options, value);
        if (!word_matches(value + (value[1] == '-'), KEPT_OPTIONS))
            job->handover = REASON_CODEGEN;
    } else if (g_str_has_prefix(name, "-mcmodel=")) {
        job->target.code_model = name + strlen("-mcmodel=");
    } else if (g_str_has_prefix(name, "-O")) {
        job->target.level = g_str_equal(name, "-Ofast") ? "3" : name + strlen("-O");
    }
}

/* Reads the flag at argv[0] and returns how many arguments it spans. */
static size_t read_flag(Job *job, const char *const *argv) {
    const Flag *flag = flag_find(argv[0]);
    size_t span = flag->takes_value && argv[1] ? 2 : 1;
    if (flag->handover)
        job->handover = flag->handover;
    if (flag->field)
        memcpy((char *)job + flag->field, (const void *)&argv[span - 1], sizeof *argv);
    read_target_flag(job, argv[0], argv[span - 1]);
    for (size_t i = 0; i < span && flag->kind != KIND_OWN; i++) {
        words_add(flag->kind == KIND_DEPENDENCY ? job->dependency_options : job->shared, argv[i]);
        if (job->is_fortran || job->target.is_whole ? word_matches(argv[0], BACK_END_FLAGS)
                                                    : flag->kind != KIND_DEPENDENCY)
            words_add(job->back_end, argv[i]);
        if (flag->kind == KIND_CODE || flag->kind == KIND_MACRO)
            job->flags = hash_text(job->flags, argv[i]);
        if (flag->kind == KIND_CODE)
            job->setting = hash_text(job->setting, argv[i]);
    }
    return span;
}

static void complete_target(Job *job) {
    Target *target = &job->target;
    target->features = job->features->str;
    target->options = words_of(job->options);
    for (size_t i = 0; !target->family; i++)
        if (word_matches(target->triple, FAMILIES[i].patterns))
            target->family = FAMILIES[i].family;
    target->unroll_loops =
        words_contain(job->shared, "-funroll-loops") ||
        (!words_contain(job->shared, "-fno-unroll-loops") && !g_str_equal(target->level, "1"));
    for (const char *const *word = words_of(job->shared); *word; word++)
        target->has_unwind_records |=
            g_str_has_prefix(*word, "-funwind-tables=") && target->family != FAMILY_ARM;
    target->vectorize_loops = words_contain(job->shared, "-vectorize-loops");
    target->vectorize_slp = words_contain(job->shared, "-vectorize-slp");
    job->target_name = g_strdup_printf(
        "%s %s -O%s %s", target->triple, *target->cpu ? target->cpu : "generic", target->level,
        words_contain(job->shared, "-pic-is-pie") ? "pie" : target->relocation);
}

static bool is_stream(const Job *job, const char *path) {
    g_autofree char *full = path_resolve(job->directory, path);
    return g_str_equal(path, "-") || word_matches(full, "/dev/std* /dev/fd/* /proc/*") ||
           (g_file_test(full, G_FILE_TEST_EXISTS) && !g_file_test(full, G_FILE_TEST_IS_REGULAR));
}

static const char *find_obstacle(const Job *job) {
    g_autofree char *source = path_resolve(job->directory, job->source);
    if (!job->emits_assembly && !words_contain(job->argv, "-emit-obj"))
        return job->handover ? job->handover : REASON_NO_CODE;
    if (!word_matches(job->language, SOURCE_LANGUAGES) && !job->target.is_whole)
        return REASON_LANGUAGE;
    if (g_regex_match_simple(PROBE_SOURCES, source, G_REGEX_RAW, 0))
        return REASON_PROBE;
    if (!job->outputs[OUTPUT_MAIN] || is_stream(job, job->outputs[OUTPUT_MAIN]) ||
        is_stream(job, job->source) || g_strcmp0(job->dependency_file, "-") == 0)
        return REASON_STREAM;
    if (!word_matches(job->target.level, "1 2 3 s z"))
        return REASON_UNOPTIMISED;
    if (g_regex_match_simple("apple|windows|uefi|wasm|aix|zos|nvptx|spir|macho", job->target.triple,
                             0, 0))
        return REASON_FORMAT;
    return job->handover;
}

Job *job_parse(const char *const *argv, const char *directory) {
    if (!argv[0] || !argv[1] || !word_matches(argv[1], "-cc1 -fc1"))
        return NULL;
    Job *job = g_new(Job, 1);
    *job = (Job){.argv = words_new(),
                 .directory = g_strdup(directory),
                 .shared = words_new(),
                 .back_end = words_new(),
                 .is_fortran = g_str_equal(argv[1], "-fc1"),
                 .dependency_options = words_new(),
                 .language = "",
                 .target = {"", "", "", "", "pic", "", "0"},
                 .features = g_string_new(NULL),
                 .options = words_new()};
    words_add_all(job->argv, argv);
    const char *const *kept = words_of(job->argv);
    for (size_t i = 1; kept[i]; i++)
        job->target.is_whole |= g_str_equal(kept[i - 1], "-x") && g_str_equal(kept[i], "ir");
    words_add(job->shared, kept[0]);
    words_add_all(job->back_end, job->is_fortran || job->target.is_whole ? WORDS(CLANG_C, "-cc1")
                                                                         : WORDS(kept[0]));

    /* The source follows `-x LANGUAGE`; only flags that clang adds by itself come after it. */
    for (size_t i = 1; kept[i];) {
        if (*job->language && !job->source)
            job->source = kept[i++];
        else
            i += read_flag(job, kept + i);
    }
    job->source = job->source ? job->source : "-";
    job->emits_assembly = words_contain(job->argv, "-S");
    complete_target(job);
    job->handover = find_obstacle(job);
    return job;
}

void job_free(Job *job) {
    g_ptr_array_unref(job->argv);
    g_ptr_array_unref(job->shared);
    g_ptr_array_unref(job->back_end);
    g_ptr_array_unref(job->dependency_options);
    g_ptr_array_unref(job->options);
    g_string_free(job->features, true);
    g_free(job->directory);
    g_free(job->target_name);
    g_free(job);
}

Hash job_code(const Job *job, Hash module) {
    return hash_number(job->setting, module);
}

Hash job_key(const Job *job) {
    g_autofree char *source = path_resolve(job->directory, job->source);
    Hash key = hash_text(hash_text(job->flags, source), job->directory);
    for (const char *const *word = words_of(job->argv); word[1]; word++)
        if (word_matches(*word, "-I* -include* -isystem -iquote -idirafter -imacros -isysroot"))
            key = hash_text(hash_text(key, *word),
                            g_str_has_prefix(*word, "-I") && (*word)[2] ? "" : word[1]);
    return key;
}
