/* The builds that `hone` measures. The baseline is clang's own object, with the unoptimised IR
 * beside it. */
#include "driver/compile.h"

#include "store/journal.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchain/reasons.h"
#include "toolchain/stages.h"

Drive drive_after(GError *failure, GError **error) {
    if (!g_error_matches(failure, HONE_ERROR, ERROR_INTERRUPTED))
        return DRIVE_HAND_OVER;
    g_propagate_error(error, g_error_copy(failure));
    return DRIVE_FAILED;
}

Drive compile_plain(const Compile *compile, GError **error) {
    g_autoptr(GError) failure = NULL;
    return stage_run(words_of(compile->job->argv), NULL, compile->diagnostics, &failure)
               ? DRIVE_DONE
               : drive_after(failure, error);
}

static Object *measure_baseline(const Compile *compile) {
    const Job *job = compile->job;
    return job->emits_assembly ? stage_measure(job, &(BackEnd){.stem = compile->stem}, NULL)
                               : object_read(job->outputs[OUTPUT_MAIN], NULL);
}

static char *baseline_path(const Compile *compile) {
    return compile->job->emits_assembly
               ? stage_output(&(BackEnd){.stem = compile->stem}, OUTPUT_MAIN)
               : g_strdup(compile->job->outputs[OUTPUT_MAIN]);
}

Drive compile_record(const Compile *compile, GError **error) {
    const Call *call = compile->call;
    double before = clock_cpu();
    Drive drive = compile_plain(compile, error);
    double seconds = clock_cpu() - before;
    if (drive != DRIVE_DONE)
        return drive;

    g_autoptr(Object) baseline = measure_baseline(compile);
    g_autofree char *bitcode = baseline ? journal_new_file(call->journal, ".bc") : NULL;
    g_autoptr(GString) repeated = g_string_new(NULL);
    g_autofree char *object = baseline_path(compile);
    g_autofree char *copy = bitcode ? g_strconcat(bitcode, BASELINE_SUFFIX, NULL) : NULL;
    if (bitcode && file_copy(object, copy, NULL) &&
        stage_front_end(compile->job, bitcode, repeated, NULL))
        journal_write(call->journal,
                      &(Note){NOTE_UNIT, call->directory, bitcode, words_of(compile->job->argv),
                              words_of(baseline->imports), baseline->size, seconds});
    else
        call_note_handover(call, baseline ? REASON_UNSAVED : REASON_FORMAT);
    return DRIVE_DONE;
}

Drive compile_supplied(const Compile *compile, GError **error) {
    const Job *job = compile->job;
    g_autofree char *bitcode = journal_supply(compile->call->journal, job_key(job));
    if (!g_file_test(bitcode, G_FILE_TEST_EXISTS))
        return compile_plain(compile, error);
    BackEnd back_end = {bitcode, (const char *const[]){NULL}, compile->stem, job->emits_assembly};
    return stage_back_end(job, &back_end, error) && stage_install(job, &back_end, error)
               ? DRIVE_DONE
               : DRIVE_FAILED;
}
