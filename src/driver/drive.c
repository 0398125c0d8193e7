/* Runs the jobs of clang's plan. Diagnostics are held back until all have succeeded: after any
 * failure clang runs the whole command itself, so they appear once and in its words. */
#include "driver/compile.h"

#include "recipe/lock.h"
#include "store/journal.h"
#include "support/files.h"
#include "toolchain/plan.h"
#include "toolchain/reasons.h"
#include "toolchain/stages.h"

#include <stdio.h>

/* Asking clang for its plan costs a process, so first see whether the lock could matter. */
static Drive consult_locks(const Call *call, GError **error) {
    for (const char *const *typed = words_of(call->arguments->sources); *typed; typed++) {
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

static Drive run_compile(const Compile *compile, GError **error) {
    const Call *call = compile->call;
    if (compile->job->handover) {
        call_note_handover(call, compile->job->handover);
        return compile_plain(compile, error);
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
        if (job && !job->handover)
            return NULL;
        reason = reason || !job ? reason : job->handover;
    }
    return reason ? reason : REASON_NO_SOURCE;
}

static void job_free_if_any(void *job) {
    if (job)
        job_free(job);
}

static Drive run_plan(const Call *call, const Plan *plan, const char *scratch, GString *diagnostics,
                      GError **error) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_free_if_any);
    for (unsigned i = 0; i < plan->jobs->len; i++)
        g_ptr_array_add(jobs, job_parse(words_of(plan->jobs->pdata[i]), call->directory));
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
            drive = run_compile(&(Compile){call, job, source, stem, diagnostics}, error);
        else if (!stage_run(words_of(plan->jobs->pdata[i]), NULL, diagnostics, &failure))
            drive = drive_after(failure, error);
    }
    return drive;
}

Drive drive(const Call *call, GError **error) {
    Drive wanted = call->journal || call->mode ? DRIVE_DONE : consult_locks(call, error);
    if (wanted != DRIVE_DONE)
        return wanted;
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return DRIVE_FAILED;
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
