/* Classifies a driver's arguments from one table. An option that is not in it is clang's business.
 */
#include "toolchain/arguments.h"

#include "toolchain/job.h"
#include "toolchain/reasons.h"
#include "toolchain/response.h"

#include <string.h>

#define MODE_OPTION "-fhone="

typedef enum {
    ROLE_NONE,
    ROLE_OUTPUT,
    ROLE_LANGUAGE,
    ROLE_LEVEL,
    ROLE_NO_LINK,
    ROLE_PREPROCESS,
    ROLE_DEPENDENCIES,
    ROLE_LTO,
    ROLE_NO_LTO,
} Role;

typedef struct {
    const char *patterns; /* Separated by spaces; see word_matches. */
    bool takes_value;     /* The next argument belongs to it. */
    Role role;
    const char *handover;
} Option;

/* The first match counts. */
static const Option OPTIONS[] = {
    {"-o --output", true, ROLE_OUTPUT, NULL},
    {"-x --language", true, ROLE_LANGUAGE, NULL},
    {"-MJ --serialize-diagnostics -gen-cdb-fragment-path", true, ROLE_NONE, REASON_TRACE},
    {"-D -U -I -L -l -B -F -T -e -u -z -G -MF -MT -MQ -include -include-pch -imacros -isystem "
     "-iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -ivfsoverlay "
     "-cxx-isystem -Xclang -Xlinker -Xassembler -Xpreprocessor -Xanalyzer -mllvm -target -arch "
     "-J -module-dir -module-suffix -Xflang -mmlir -fintrinsic-modules-path "
     "--sysroot --param --config -dumpdir -resource-dir -rpath -mthread-model -meabi",
     true, ROLE_NONE, NULL},
    {"-o* --output=*", false, ROLE_OUTPUT, NULL},
    {"-x* --language=*", false, ROLE_LANGUAGE, NULL},
    {"-O*", false, ROLE_LEVEL, NULL},
    {"-flto -flto=*", false, ROLE_LTO, NULL},
    {"-fno-lto", false, ROLE_NO_LTO, NULL},
    {"-fwhole-program-vtables", false, ROLE_NONE, REASON_CODEGEN},
    {"-c -S --compile --assemble", false, ROLE_NO_LINK, NULL},
    {"-E --preprocess", false, ROLE_PREPROCESS, REASON_NO_CODE},
    {"-M -MM -fsyntax-only -emit-llvm -emit-ast --analyze", false, ROLE_NO_LINK, REASON_NO_CODE},
    {"-MD -MMD -Wp,-M* --write-*", false, ROLE_DEPENDENCIES, NULL},
    {"--version -dumpmachine -dumpversion -print-* --print-* -### --help* -help -ccc-*", false,
     ROLE_NO_LINK, REASON_QUERY},
    {"-v --verbose", false, ROLE_NONE, REASON_QUERY},
    {"-save-temps* --save-temps* -MJ* -fproc-stat-report* -time -working-directory*", false,
     ROLE_NONE, REASON_TRACE},
    {"-fno-integrated-as -no-integrated-as --driver-mode=*", false, ROLE_NONE, REASON_CODEGEN},
};

static const char SOURCE_SUFFIXES[] =
    ".c .i .cc .cp .cpp .cxx .c++ .C .CC .CPP .CXX .ii "
    ".f .for .fpp .f77 .f90 .f95 .f03 .f08 .f18 .F .FOR .FPP .F77 .F90 .F95 .F03 .F08 .F18";

/* What the arguments so far have established. */
typedef struct {
    const char *language;
    bool optimised;
    bool options_ended;
    bool has_input;
} Reading;

static const Option *option_find(const char *argument) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        if (word_matches(argument, OPTIONS[i].patterns))
            return &OPTIONS[i];
    return NULL;
}

static void take_input(Arguments *arguments, const Reading *reading, const char *path) {
    const char *suffix = strrchr(path, '.');
    bool is_source = g_str_equal(reading->language, "none")
                         ? suffix && word_matches(suffix, SOURCE_SUFFIXES)
                         : word_matches(reading->language, SOURCE_LANGUAGES);
    if (g_str_equal(path, "-") || (is_source && !g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        arguments->handover = REASON_STREAM;
    else if (is_source)
        words_add(arguments->sources, path);
}

static void take_option(Arguments *arguments, Reading *reading, const Option *option,
                        const char *value) {
    if (option->handover)
        arguments->handover = option->handover;
    if (option->role == ROLE_OUTPUT) {
        g_free(arguments->output);
        arguments->output = g_strdup(value);
    } else if (option->role == ROLE_LANGUAGE) {
        reading->language = value;
    } else if (option->role == ROLE_LEVEL) {
        reading->optimised = !g_str_equal(value, "0");
    } else if (option->role == ROLE_LTO || option->role == ROLE_NO_LTO) {
        arguments->links_whole = option->role == ROLE_LTO;
    }
    arguments->links &= option->role != ROLE_NO_LINK && option->role != ROLE_PREPROCESS;
    arguments->preprocesses |= option->role == ROLE_PREPROCESS;
    arguments->lists_dependencies |= option->role == ROLE_DEPENDENCIES;
}

/* Reads the argument at *cursor, and its value if it has one. */
static void take(Arguments *arguments, Reading *reading, const char *const **cursor) {
    const char *argument = *(*cursor)++;
    bool is_option = !reading->options_ended && argument[0] == '-' && argument[1];
    if (is_option && g_str_has_prefix(argument, MODE_OPTION)) {
        g_free(arguments->mode);
        arguments->mode = g_strdup(argument + strlen(MODE_OPTION));
        return;
    }
    words_add(arguments->forward, argument);
    const Option *option = is_option ? option_find(argument) : NULL;
    if (!is_option) {
        reading->has_input = true;
        take_input(arguments, reading, argument);
    } else if (!option) {
        reading->options_ended = g_str_equal(argument, "--");
    } else if (!option->takes_value) {
        const char *equals = g_str_has_prefix(argument, "--") ? strchr(argument, '=') : NULL;
        take_option(arguments, reading, option, equals ? equals + 1 : argument + strlen("-o"));
    } else if (**cursor) {
        words_add(arguments->forward, **cursor);
        take_option(arguments, reading, option, *(*cursor)++);
    } else {
        arguments->handover = REASON_MALFORMED;
    }
}

Arguments *arguments_parse(const char *const *typed) {
    Arguments *arguments = g_new(Arguments, 1);
    *arguments = (Arguments){.forward = words_new(), .sources = words_new(), .links = true};
    g_autoptr(Words) expanded = response_expand(typed);
    Reading reading = {.language = "none"};
    for (const char *const *cursor = expanded ? words_of(expanded) : typed; *cursor;)
        take(arguments, &reading, &cursor);

    /* Response files exist to keep a command short, so splice them in only to remove -fhone. */
    if (!arguments->mode) {
        g_ptr_array_set_size(arguments->forward, 0);
        words_add_all(arguments->forward, typed);
    }
    arguments->links &= reading.has_input;
    arguments->links_whole &= arguments->links;
    if (!expanded)
        arguments->handover = REASON_STREAM;
    else if (arguments->links_whole)
        return arguments;
    else if (!arguments->handover && arguments->sources->len == 0)
        arguments->handover = REASON_NO_SOURCE;
    else if (!arguments->handover && !reading.optimised)
        arguments->handover = REASON_UNOPTIMISED;
    return arguments;
}

void arguments_free(Arguments *arguments) {
    g_ptr_array_unref(arguments->forward);
    g_ptr_array_unref(arguments->sources);
    g_free(arguments->mode);
    g_free(arguments->output);
    g_free(arguments);
}

const char *arguments_image(const Arguments *arguments) {
    return arguments->output ? arguments->output : "a.out";
}

void arguments_divert(Words *command, const char *stem) {
    g_autoptr(Arguments) arguments = arguments_parse(words_of(command) + 1);
    unsigned end = command->len;
    g_ptr_array_find_with_equal_func(command, "--", g_str_equal, &end);
    /* The last of each option counts, and side files take their names from the output. */
    g_ptr_array_insert(command, (int)end, g_strconcat("-o", stem, ".o", NULL));
    if (arguments->lists_dependencies)
        g_ptr_array_insert(command, (int)end, g_strconcat("-MF", stem, ".d", NULL));
}
