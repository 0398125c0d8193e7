/* Clang's front end, then `hone apply`, then clang's back end. If anything but the lock itself
 * fails on the way, the unit is compiled plainly. */
#include "driver/whole.h"

#include "recipe/handoff.h"
#include "recipe/lock.h"
#include "store/journal.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchain/depfile.h"

/* A recipe on edited source is untried, and may hang. Passes get this long, which is a hundred
 * times what they need. */
static const double APPLY_SECONDS = 60;
static const double APPLY_SECONDS_PER_BYTE = 1e-4;

/* Where a unit's recipe comes from. Empty strings when a mode names it. */
typedef struct {
    const char *lock;
    const char *source;
} Origin;

/* The words of the answer (handoff.h). */
static Words *ask_hone(const Compile *compile, Origin origin, const char *bitcode, GError **error) {
    g_autofree char *hone = path_of_hone();
    g_autoptr(Words) argv = words_new();
    words_add_all(argv, WORDS(hone, HANDOFF_COMMAND, compile->stem,
                              compile->call->mode ? compile->call->mode : "", origin.lock,
                              origin.source));
    words_add_all(argv, words_of(compile->job->argv));
    Command command = {.argv = words_of(argv),
                       .timeout =
                           APPLY_SECONDS + APPLY_SECONDS_PER_BYTE * (double)file_size(bitcode)};
    g_auto(Outcome) outcome = {};
    if (!process_run(&command, &outcome, error))
        return NULL;
    if (outcome.status != 0) {
        fail(error, outcome.status == HANDOFF_BAD_LOCK ? ERROR_LOCK : ERROR_FAILED, "%s",
             *outcome.output ? g_strchomp(outcome.output) : "a pass crashed or hung");
        return NULL;
    }
    if (g_str_has_prefix(outcome.output, HANDOFF_REMARK))
        g_string_append_printf(compile->diagnostics, "%s: %s", g_get_prgname(), outcome.output);
    g_autofree char *path = g_strconcat(compile->stem, HANDOFF_ANSWER, NULL);
    g_autofree char *answer = NULL;
    return g_file_get_contents(path, &answer, NULL, error) ? words_split(answer) : NULL;
}

static bool beats(const Object *ours, const Object *theirs) {
    return ours->size < theirs->size && object_count_new_imports(ours, theirs->imports) == 0;
}

/* As whole_install, for a compile. `in_place` is the plain compile's object, if that is done. */
static bool install(const Compile *compile, const Object *ours, const Object *in_place,
                    const BackEnd *tuned, bool if_smaller, bool *is_tuned, GError **error) {
    const Job *job = compile->job;
    g_autofree char *plain_stem = g_strconcat(compile->stem, ".plain", NULL);
    BackEnd plain = {.stem = plain_stem, .assembly = job->emits_assembly};
    g_autoptr(Object) theirs = if_smaller && !in_place ? stage_measure(job, &plain, error) : NULL;
    if (if_smaller && !in_place && !theirs)
        return false;
    *is_tuned = !if_smaller || beats(ours, in_place ? in_place : theirs);
    const BackEnd *winner = *is_tuned ? tuned : &plain;
    return (in_place && !*is_tuned) ||
           ((!job->emits_assembly || stage_back_end(job, winner, error)) &&
            stage_install(job, winner, error));
}

static void note_replay(const Compile *compile, const char *const *answer, uint64_t size) {
    Note note = {NOTE_REPLAY, compile->source, .size = size};
    if (compile->call->journal && hash_read(answer[ANSWER_FLAGS], &note.flags) &&
        hash_read(answer[ANSWER_CODE], &note.code))
        journal_write(compile->call->journal, &note);
}

static bool ship(const Compile *compile, const char *const *answer, const Object *in_place,
                 GError **error) {
    const Job *job = compile->job;
    g_autofree char *bitcode = g_strconcat(compile->stem, HANDOFF_OUTPUT, NULL);
    BackEnd tuned = {bitcode, answer + ANSWER_OPTIONS, compile->stem, job->emits_assembly};

    g_autoptr(Object) ours = stage_measure(job, &tuned, error);
    bool if_smaller = g_str_equal(answer[ANSWER_VERDICT], VERDICT_COMPARE);
    bool is_tuned = false;
    if (!ours ||
        !(compile->linker ? whole_install(compile, &tuned, if_smaller, &is_tuned, error)
                          : install(compile, ours, in_place, &tuned, if_smaller, &is_tuned, error)))
        return false;
    if (is_tuned)
        note_replay(compile, answer, ours->size);
    return true;
}

static Drive compile_with_recipe(const Compile *compile, Origin origin, GError **error) {
    g_autofree char *bitcode = g_strconcat(compile->stem, HANDOFF_INPUT, NULL);
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    if (!compile_front_end(compile, bitcode, diagnostics, &failure))
        return drive_after(failure, error);
    g_autoptr(Words) answer = ask_hone(compile, origin, bitcode, &failure);
    if (answer && answer->len > ANSWER_OPTIONS && ship(compile, words_of(answer), NULL, &failure)) {
        g_string_append(compile->diagnostics, diagnostics->str);
        return DRIVE_DONE;
    }
    /* Recipes that a mode names are for finding faults, so theirs are not hidden. */
    bool is_ours = g_error_matches(failure, HONE_ERROR, ERROR_FAILED);
    if (g_error_matches(failure, HONE_ERROR, ERROR_LOCK) || (is_ours && compile->call->mode)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return DRIVE_FAILED;
    }
    return compile_plain(compile, error);
}

/* -fhone=quick and incremental. They aim at size, so they leave the levels for speed alone. */
static Drive compile_offhand(const Compile *compile, GError **error) {
    if (!word_matches(compile->job->target.level, "s z"))
        return compile_plain(compile, error);
    g_autofree char *bitcode = g_strconcat(compile->stem, HANDOFF_INPUT, NULL);
    g_autofree char *notes = g_strconcat(compile->stem, HANDOFF_NOTES, NULL);
    g_autoptr(Object) plain = NULL;
    g_mkdir_with_parents(notes, 0700);
    Drive drive = compile_capture(compile, notes, bitcode, &plain, error);
    if (!plain)
        return drive;
    g_autofree char *lock = call_lock(compile->call, compile->source);
    lock = lock ? lock : g_build_filename(compile->call->directory, LOCK_NAME, NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(Words) answer = ask_hone(compile, (Origin){lock, ""}, bitcode, &failure);
    /* The plain compile has given the diagnostics. */
    g_autoptr(GString) repeated = g_string_new(NULL);
    Compile quiet = *compile;
    quiet.diagnostics = repeated;
    if (answer && answer->len > ANSWER_OPTIONS && !ship(&quiet, words_of(answer), plain, &failure))
        drive = compile_plain(&quiet, error);
    if (g_error_matches(failure, HONE_ERROR, ERROR_LOCK) ||
        g_error_matches(failure, HONE_ERROR, ERROR_INTERRUPTED)) {
        g_clear_error(error);
        unlink(compile->linker ? compile->linker->output : compile->job->outputs[OUTPUT_MAIN]);
        g_propagate_error(error, g_steal_pointer(&failure));
        return DRIVE_FAILED;
    }
    return drive;
}

/* Another level or processor of one triple is an everyday thing, and gets no remark. */
static void remark_on_stranger(const Compile *compile, const Lock *lock) {
    const char *ours = compile->job->target_name;
    const Entry *entry = NULL;
    for (unsigned i = 0; i < lock->entries->len; i++) {
        entry = lock->entries->pdata[i];
        if (!entry->other_llvm &&
            strncmp(entry->identity.target, ours, strcspn(ours, " ") + 1) == 0)
            return;
    }
    if (!entry || compile->call->journal || words_contain(compile->job->argv, "-w"))
        return;
    g_autofree char *llvm = g_strdup_printf("LLVM %u", entry->other_llvm);
    g_autofree char *triple =
        g_strndup(entry->identity.target, strcspn(entry->identity.target, " "));
    g_autofree char *shown = word_escape(triple);
    g_string_append_printf(
        compile->diagnostics, "%s: note: %s is compiled plainly: %s has it tuned for %s\n",
        g_get_prgname(), compile->job->source, lock->path, entry->other_llvm ? llvm : shown);
}

static Drive compile_under_lock(const Compile *compile, const char *lock_path, GError **error) {
    const Call *call = compile->call;
    g_autofree char *path =
        call->journal ? g_build_filename(call->journal, TRIAL_LOCK, NULL) : g_strdup(lock_path);
    g_autofree char *source = lock_source_name(lock_path, compile->source);
    g_autoptr(Lock) lock = lock_read(path, source, error);
    if (!lock)
        return DRIVE_FAILED;
    remark_on_stranger(compile, lock);
    return lock_find(lock, &(Identity){source, compile->job->target_name})
               ? compile_with_recipe(compile, (Origin){path, source}, error)
               : compile_plain(compile, error);
}

Drive compile_replay(const Compile *compile, GError **error) {
    /* Under -flto the recipe is the link's. */
    bool is_plain = compile->job->handover;
    if (compile->call->mode && !is_plain &&
        word_matches(compile->call->mode, MODE_QUICK " " MODE_INCREMENTAL))
        return compile_offhand(compile, error);
    if (compile->call->mode && !is_plain)
        return compile_with_recipe(compile, (Origin){"", ""}, error);
    g_autofree char *lock = call_lock(compile->call, compile->source);
    if (!lock)
        return compile_plain(compile, error);
    Drive drive =
        is_plain ? compile_plain(compile, error) : compile_under_lock(compile, lock, error);
    const char *dependencies = compile->job->dependency_file;
    /* Named as the source is, since make cannot read every path. */
    g_autofree char *named = g_path_is_absolute(compile->job->source)
                                 ? g_strdup(lock)
                                 : path_relative(compile->call->directory, lock);
    return drive == DRIVE_DONE && dependencies && !depfile_add(dependencies, named, error)
               ? DRIVE_FAILED
               : drive;
}
