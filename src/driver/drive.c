/* Runs the jobs of clang's plan. Diagnostics are held back until all have succeeded: after any
 * failure clang runs the whole command itself, so they appear once and in its words. */
#include "driver/whole.h"

#include "recipe/lock.h"
#include "store/journal.h"
#include "support/files.h"
#include "toolchain/plan.h"
#include "toolchain/reasons.h"

#include <stdio.h>

Drive drive_consider(const Call *call, GError **error) {
    if (call->journal || call->mode)
        return DRIVE_DONE;
    g_autoptr(Words) names = words_new();
    words_add_all(names, words_of(call->arguments->sources));
    if (call->arguments->links_whole)
        words_add(names, arguments_image(call->arguments));
    for (const char *const *typed = words_of(names); *typed; typed++) {
        g_autofree char *path = call_lock(call, *typed);
        if (!path)
            continue;
        g_autofree char *resolved = path_resolve(call->directory, *typed);
        g_autofree char *source = lock_source_name(path, resolved);
        g_autoptr(Lock) lock = lock_read(path, source, error);
        if (!lock)
            return DRIVE_FAILED;
        if (call->arguments->lists_dependencies || lock->entries->len > 0)
            return DRIVE_DONE;
    }
    return DRIVE_HAND_OVER;
}

/* Its object is clang's, but it depends on the lock, so that a new one makes the program link
 * again. */
static bool awaits_link(const Job *job) {
    return g_strcmp0(job->handover, REASON_LTO) == 0;
}

static Drive run_compile(const Compile *compile, GError **error) {
    const Call *call = compile->call;
    if (compile->job->handover) {
        call_note_handover(call, compile->job->handover);
        if (awaits_link(compile->job) && call->arguments->links &&
            call_is_in_phase(call, PHASE_SUPPLY))
            return compile_once(compile, error);
        return (awaits_link(compile->job) ? compile_replay : compile_plain)(compile, error);
    }
    if (call->journal) {
        const char *output = call->arguments->links ? arguments_image(call->arguments)
                                                    : compile->job->outputs[OUTPUT_MAIN];
        g_autofree char *path = path_resolve(call->directory, output);
        journal_write(call->journal, &(Note){NOTE_OUTPUT, compile->source, path});
    }
    if (call_is_in_phase(call, PHASE_RECORD))
        return compile_record(compile, error);
    if (call_is_in_phase(call, PHASE_SUPPLY))
        return compile_supplied(compile, error);
    return call_is_in_phase(call, PHASE_PLAIN) ? compile_plain(compile, error)
                                               : compile_replay(compile, error);
}

/* The first reason to hand over if no job is ours to compile; otherwise NULL. */
static const char *find_handover(const GPtrArray *jobs) {
    const char *reason = NULL;
    for (unsigned i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job && (!job->handover || (awaits_link(job) && job->dependency_file)))
            return NULL;
        reason = reason || !job ? reason : job->handover;
    }
    return reason ? reason : REASON_NO_SOURCE;
}

static void job_free_if_any(void *job) {
    if (job)
        job_free(job);
}

/* Puts the job for the merged program in place of the plan's last, and returns that link; or NULL.
 */
static Linker *take_link(const Call *call, const Plan *plan, const char *scratch, GPtrArray *jobs) {
    unsigned last = plan->jobs->len - 1;
    if (!call->arguments->links_whole || plan->jobs->len == 0 || jobs->pdata[last])
        return NULL;
    g_autoptr(Linker) linker = linker_new(plan->jobs->pdata[last]);
    g_autoptr(Job) job = linker->handover ? NULL : whole_job(call, linker, scratch);
    if (!job || job->handover) {
        call_note_handover(call, job ? job->handover : REASON_LINKER);
        return NULL;
    }
    jobs->pdata[last] = g_steal_pointer(&job);
    return g_steal_pointer(&linker);
}

static Drive run_plan(const Call *call, const Plan *plan, const char *scratch, GString *diagnostics,
                      GError **error) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_free_if_any);
    for (unsigned i = 0; i < plan->jobs->len; i++)
        g_ptr_array_add(jobs, job_parse(words_of(plan->jobs->pdata[i]), call->directory));
    for (unsigned i = 0; i < jobs->len; i++)
        if (jobs->pdata[i] && ((Job *)jobs->pdata[i])->target.is_whole)
            ((Job *)jobs->pdata[i])->handover = REASON_LANGUAGE;
    g_autoptr(Linker) linker = take_link(call, plan, scratch, jobs);
    const char *handover = find_handover(jobs);
    if (handover) {
        call_note_handover(call, handover);
        return DRIVE_HAND_OVER;
    }
    Drive drive = DRIVE_DONE;
    for (unsigned i = 0; i < jobs->len && drive == DRIVE_DONE; i++) {
        const Job *job = jobs->pdata[i];
        g_autoptr(GError) failure = NULL;
        g_autofree char *stem = g_strdup_printf("%s/%u", scratch, i);
        g_autofree char *source = job ? path_resolve(call->directory, job->source) : NULL;
        if (job)
            drive = run_compile(&(Compile){call, job, source, stem, diagnostics,
                                           i + 1 == jobs->len ? linker : NULL},
                                error);
        else if (!stage_run(words_of(plan->jobs->pdata[i]), NULL, diagnostics, &failure))
            drive = drive_after(failure, error);
    }
    return drive;
}

Drive drive(const Call *call, GError **error) {
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch) {
        g_prefix_error(error, "TMPDIR is not usable: ");
        return DRIVE_FAILED;
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(Plan) plan =
        plan_ask(call->clang, words_of(call->arguments->forward), scratch, &failure);
    if (!plan) {
        call_note_handover(call, REASON_MALFORMED);
        return drive_after(failure, error);
    }
    g_autoptr(GString) diagnostics = g_string_new(plan->warnings);
    Drive result = run_plan(call, plan, scratch, diagnostics, error);
    if (result == DRIVE_DONE)
        (void)fputs(diagnostics->str, stderr);
    return result;
}
