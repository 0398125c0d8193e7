/* The drivers take pieces from the journal in place of compiling. A kept program is copied afresh
 * for every run, since where a file's pages lie in memory can change its speed for as long as it
 * lasts. */
#include "tune/program/workshop.h"

#include "support/files.h"
#include "toolchain/stages.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MOST_KEPT = 24 };

static char *copy_of(const Workshop *workshop, Hash program, unsigned image) {
    return g_strdup_printf("%s/image-" HASH_FORMAT "-%u", workshop->project->journal, program,
                           image);
}

/* Makes it the last to be dropped. False if it is not kept. */
static bool use_kept(Workshop *workshop, Hash program) {
    for (unsigned i = 0; i < workshop->kept->len; i++) {
        if (g_array_index(workshop->kept, Hash, i) == program) {
            g_array_append_val(g_array_remove_index(workshop->kept, i), program);
            return true;
        }
    }
    return false;
}

static void keep(Workshop *workshop, Hash program) {
    bool is_kept = !use_kept(workshop, program);
    for (unsigned i = 0; is_kept && i < workshop->images->len; i++) {
        g_autofree char *copy = copy_of(workshop, program, i);
        is_kept = file_copy_with_mode(workshop->images->pdata[i], copy, NULL);
    }
    if (is_kept)
        g_array_append_val(workshop->kept, program);
    if (workshop->kept->len <= MOST_KEPT)
        return;
    for (unsigned i = 0; i < workshop->images->len; i++) {
        g_autofree char *copy = copy_of(workshop, g_array_index(workshop->kept, Hash, 0), i);
        unlink(copy);
    }
    g_array_remove_index(workshop->kept, 0);
}

static bool put_back(Workshop *workshop, Hash program, GError **error) {
    workshop->is_disturbed = true;
    workshop->in_place = 0;
    for (unsigned i = 0; i < workshop->images->len; i++) {
        g_autofree char *copy = copy_of(workshop, program, i);
        if (!file_copy_with_mode(copy, workshop->images->pdata[i], error))
            return false;
    }
    workshop->in_place = program;
    return true;
}

static int compare_dates(const void *a, const void *b) {
    struct stat first = {}, second = {};
    (void)stat(*(const char *const *)a, &first);
    (void)stat(*(const char *const *)b, &second);
    time_t seconds = first.st_mtim.tv_sec - second.st_mtim.tv_sec;
    long later = seconds ? seconds : first.st_mtim.tv_nsec - second.st_mtim.tv_nsec;
    return (later > 0) - (later < 0);
}

Workshop *workshop_new(Project *project) {
    unsigned count = project->units->len;
    Workshop *workshop = g_new(Workshop, 1);
    *workshop = (Workshop){project, pieces_new(project), .images = words_new(),
                           .supplied = g_new0(const Piece *, count),
                           .kept = g_array_new(false, false, sizeof(Hash))};
    FOR_EACH_NODE (node, project->images)
        words_add(workshop->images, g_tree_node_key(node));
    g_ptr_array_sort(workshop->images, compare_dates);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_ptr_array_set_size(none, (int)count);
    g_autoptr(GPtrArray) plain = pieces_make(workshop->pieces, none, FLAVOUR_PLAIN);
    memcpy(workshop->supplied, plain->pdata, count * sizeof *plain->pdata);
    workshop->in_place = workshop->built = pieces_hash(workshop->supplied, count);
    keep(workshop, workshop->built);
    return workshop;
}

void workshop_free(Workshop *workshop) {
    pieces_free(workshop->pieces);
    g_ptr_array_unref(workshop->images);
    g_array_unref(workshop->kept);
    g_free(workshop->supplied);
    g_free(workshop);
}

void workshop_forget(Workshop *workshop) {
    memset(workshop->supplied, 0, workshop->project->units->len * sizeof(Piece *));
    workshop->built = workshop->in_place = 0;
    workshop->is_disturbed = true;
}

/* An object that a link command compiles for itself is in no place that outlasts it. */
static bool replace_object(const Workshop *workshop, const Unit *unit, const Piece *piece,
                           GError **error) {
    const Job *job = unit->job;
    g_autofree char *object = path_resolve(job->directory, job->outputs[OUTPUT_MAIN]);
    if (!workshop->relinks)
        build_forget_source(workshop->project->build, unit->source);
    else if (piece->stem && !job->target.is_whole && g_file_test(object, G_FILE_TEST_IS_REGULAR))
        return stage_install(job, &(BackEnd){.stem = piece->stem}, error);
    return true;
}

/* `unchanged` are whole programs, which depend on no other unit. */
static bool relink(const Workshop *workshop, const Words *unchanged, GError **error) {
    for (const char *const *image = words_of(workshop->images); *image; image++)
        if (!words_contain(unchanged, *image) &&
            !build_relink(workshop->project->build, *image, PHASE_SUPPLY, error))
            return false;
    return true;
}

bool workshop_build(Workshop *workshop, const Piece *const *pieces, GError **error) {
    const GPtrArray *units = workshop->project->units;
    /* What the build does not link again must be as it left it. */
    bool is_as_built =
        workshop->in_place == workshop->built ||
        (use_kept(workshop, workshop->built) && put_back(workshop, workshop->built, NULL));
    if (!is_as_built)
        workshop_forget(workshop);
    workshop->is_disturbed = true;
    g_autoptr(Words) unchanged = words_new();
    bool done = true;
    for (unsigned i = 0; done && i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        if (pieces[i] != workshop->supplied[i])
            done = pieces_offer(workshop->pieces, unit, pieces[i], error) &&
                   replace_object(workshop, unit, pieces[i], error);
        else if (unit->job->target.is_whole)
            words_add(unchanged, unit->source);
        else
            done = pieces_offer(workshop->pieces, unit, pieces[i], error);
        workshop->supplied[i] = pieces[i];
    }
    if (!done || !(workshop->relinks ? relink(workshop, unchanged, error)
                                     : build_run(workshop->project->build, PHASE_SUPPLY, error))) {
        workshop_forget(workshop);
        return false;
    }
    workshop->in_place = workshop->built = pieces_hash(pieces, units->len);
    keep(workshop, workshop->built);
    return true;
}

bool workshop_install(Workshop *workshop, const Piece *const *pieces, GError **error) {
    Hash program = pieces_hash(pieces, workshop->project->units->len);
    if (workshop->swaps && use_kept(workshop, program))
        return put_back(workshop, program, error);
    return program == workshop->in_place || workshop_build(workshop, pieces, error);
}

Hash workshop_hash_images(const Workshop *workshop) {
    Hash hash = 0;
    for (const char *const *image = words_of(workshop->images); *image; image++)
        hash = hash_number(hash, file_hash(*image));
    return hash;
}
