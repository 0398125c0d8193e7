/* Reports are read from the sanitizers' logs, since a check may hide what its programs print. */
#include "tune/isolation/sanitizers.h"

#include "tune/isolation/inquest.h"

#define UNDEFINED "-fsanitize=undefined -fno-sanitize=function,vptr"

static const char WITH_RUNTIME[] = PHASE_SANITIZE "-fsanitize=address " UNDEFINED;
/* It takes whatever an uninstrumented library writes for uninitialised, C++'s among them. */
static const char FOR_C_ALONE[] = PHASE_SANITIZE "-fsanitize=memory";
/* For a target that has no runtime for them. */
static const char WITH_TRAPS[] = PHASE_SANITIZE UNDEFINED " -fsanitize-trap=undefined";

static const char TRAPPED[] = "The program traps under " UNDEFINED " -fsanitize-trap=undefined.";

enum { REPORT_LINES = 12 };

static char *take_report(const char *journal) {
    g_autoptr(GDir) listing = g_dir_open(journal, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(journal, name, NULL);
        g_autofree char *text = NULL;
        if (!g_str_has_prefix(name, SANITIZER_LOG) ||
            !g_file_get_contents(path, &text, NULL, NULL) || !strstr(text, "SUMMARY: "))
            continue;
        g_auto(GStrv) lines = g_strsplit(text, "\n", REPORT_LINES + 1);
        if (g_strv_length(lines) > REPORT_LINES)
            *lines[REPORT_LINES] = '\0';
        return g_strstrip(g_strjoinv("\n", lines));
    }
    return NULL;
}

typedef struct {
    const Project *project;
    char *report;
    GError *error;
} Hearing;

static Symptom hear(Hearing *hearing, const char *phase) {
    const Project *project = hearing->project;
    g_autoptr(GError) failure = NULL;
    build_discard(project->build);
    Symptom symptom = build_run(project->build, phase, &failure)
                          ? inquest_test(project, phase, &failure)
                          : SYMPTOM_BUILD;
    hearing->report = take_report(project->journal);
    if (failure && !g_error_matches(failure, HONE_ERROR, ERROR_COMMAND))
        hearing->error = g_steal_pointer(&failure);
    return symptom;
}

static bool is_all(const Project *project, const char *languages) {
    for (unsigned i = 0; i < project->units->len; i++)
        if (!word_matches(((const Unit *)project->units->pdata[i])->job->language, languages))
            return false;
    return true;
}

bool sanitizers_judge(const Project *project, Blame *blame, char **report, GError **error) {
    project_announce(project, "running the sanitizers");
    Hearing hearing = {project};
    Symptom symptom = hear(&hearing, WITH_RUNTIME);
    bool goes_on = !hearing.report && !hearing.error;
    if (goes_on && symptom == SYMPTOM_NONE && is_all(project, "c cpp-output")) {
        hear(&hearing, FOR_C_ALONE);
    } else if (goes_on && symptom != SYMPTOM_NONE) {
        bool has_no_runtime = symptom == SYMPTOM_BUILD;
        symptom = hear(&hearing, WITH_TRAPS);
        if (has_no_runtime && symptom > SYMPTOM_BUILD)
            hearing.report = g_strdup(TRAPPED);
    }
    *report = hearing.report;
    /* flang has no sanitizers. */
    *blame = *report ? BLAME_PROGRAM
             : symptom == SYMPTOM_NONE && is_all(project, "c c++ cpp-output c++-cpp-output ir")
                 ? BLAME_COMPILER
                 : BLAME_UNKNOWN;
    if (hearing.error)
        g_propagate_error(error, hearing.error);
    return !hearing.error;
}
