/* The builds that `hone` measures. The baseline is clang's own object, with the unoptimised IR
 * beside it. */
#include "driver/whole.h"

#include "store/journal.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchain/reasons.h"

static bool keep_object(const Compile *compile, const char *objects) {
    const Job *job = compile->job;
    BackEnd assembled = {.stem = compile->stem};
    g_autofree char *object = job->emits_assembly ? stage_output(&assembled, OUTPUT_MAIN)
                                                  : g_strdup(job->outputs[OUTPUT_MAIN]);
    g_autofree char *copy = g_build_filename(objects, BASELINE_OBJECT, NULL);
    g_mkdir_with_parents(objects, 0777);
    return (!job->emits_assembly || stage_back_end(job, &assembled, NULL)) &&
           file_copy(object, copy, NULL);
}

Drive compile_capture(const Compile *compile, const char *journal, const char *bitcode,
                      Object **captured, GError **error) {
    const Call *call = compile->call;
    g_autofree char *objects = bitcode ? g_strconcat(bitcode, BASELINE_SUFFIX, NULL) : NULL;
    double before = clock_cpu();
    Drive drive = compile_plain_into(compile, objects, error);
    double seconds = call->loading + clock_cpu() - before;
    if (drive != DRIVE_DONE)
        return drive;

    bool is_kept = objects && (compile->linker || keep_object(compile, objects));
    g_autoptr(Object) baseline = is_kept ? object_read_all(objects, NULL) : NULL;
    g_autoptr(GString) repeated = g_string_new(NULL);
    if (!baseline || !compile_front_end(compile, bitcode, repeated, NULL)) {
        call_note_handover(call, compile->linker        ? REASON_UNMERGED
                                 : baseline || !is_kept ? REASON_UNSAVED
                                                        : REASON_FORMAT);
        return DRIVE_DONE;
    }
    journal_write(journal,
                  &(Note){NOTE_UNIT, call->directory, bitcode, words_of(compile->job->argv),
                          words_of(baseline->imports), baseline->size, seconds});
    *captured = g_steal_pointer(&baseline);
    return DRIVE_DONE;
}

Drive compile_record(const Compile *compile, GError **error) {
    g_autofree char *bitcode = journal_new_file(compile->call->journal, ".bc");
    g_autoptr(Object) baseline = NULL;
    return compile_capture(compile, compile->call->journal, bitcode, &baseline, error);
}

/* Nothing reads the source, but the build may expect the file that lists its headers. */
static bool ensure_dependency_file(const Job *job, GError **error) {
    const char *path = job->dependency_file;
    return !path || g_file_test(path, G_FILE_TEST_EXISTS) ||
           g_file_set_contents(path, "", 0, error);
}

Drive compile_supplied(const Compile *compile, GError **error) {
    const Job *job = compile->job;
    g_autofree char *bitcode = journal_supply(compile->call->journal, job_key(job), SUPPLY_BITCODE);
    g_autofree char *link = journal_supply(compile->call->journal, job_key(job), SUPPLY_STEM);
    bool has_bitcode = g_file_test(bitcode, G_FILE_TEST_EXISTS);
    g_autofree char *stem = has_bitcode ? NULL : g_file_read_link(link, NULL);
    if (!stem && !has_bitcode)
        return compile_plain(compile, error);
    BackEnd back_end = {stem ? NULL : bitcode, (const char *const[]){NULL},
                        stem ? stem : compile->stem, job->emits_assembly};
    return (stem || stage_back_end(job, &back_end, error)) && ensure_dependency_file(job, error) &&
                   (compile->linker ? whole_install(compile, &back_end, false, &(bool){}, error)
                                    : stage_install(job, &back_end, error))
               ? DRIVE_DONE
               : DRIVE_FAILED;
}

Drive compile_once(const Compile *compile, GError **error) {
    const Job *job = compile->job;
    g_autofree char *kept = journal_supply(compile->call->journal, job_key(job), ".o");
    if (file_copy(kept, job->outputs[OUTPUT_MAIN], NULL))
        return DRIVE_DONE;
    Drive drive = compile_plain(compile, error);
    if (drive == DRIVE_DONE)
        file_copy(job->outputs[OUTPUT_MAIN], kept, NULL);
    return drive;
}
