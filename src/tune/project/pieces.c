/* Passes run in a worker and the back end in clang. Recipes that differ only in knobs share their
 * bitcode, and equal bitcode under equal knobs shares its object. */
#include "tune/project/pieces.h"

#include "passes/knob.h"
#include "support/files.h"
#include "toolchain/stages.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    const Unit *unit;
    const Recipe *recipe; /* While it is being made. */
    Flavour flavour;
    char *path;
    Hash contents; /* 0 if it failed. */
    Applied applied;
} Module;

typedef struct {
    Piece piece; /* Borrows the module's `applied`. */
    const Module *module;
    char *options;
} Made;

struct Pieces {
    Project *project;
    GHashTable *modules; /* By the hash of their inputs. */
    GHashTable *made;    /* Likewise. */
    Piece *plain;        /* For each unit. */
    GError **failures;   /* Likewise. */
    GMutex mutex;        /* Guards those. */
};

typedef struct {
    Pieces *pieces;
    GPtrArray *fresh; /* Modules or Mades. */
} Batch;

static void module_free(void *data) {
    Module *module = data;
    applied_clear(&module->applied);
    g_free(module->path);
    g_free(module);
}

static void made_free(void *data) {
    Made *made = data;
    g_free(made->piece.stem);
    g_free(made->options);
    g_free(made);
}

static char *name_file(const Pieces *pieces, Hash key, const char *suffix) {
    return g_strdup_printf("%s/piece-" HASH_FORMAT "%s", pieces->project->journal, key, suffix);
}

static Piece keep_plain(const Pieces *pieces, const Unit *unit) {
    g_autofree char *object = g_strconcat(unit->bitcode, BASELINE_SUFFIX "/" BASELINE_OBJECT, NULL);
    g_autofree char *stem = name_file(pieces, unit->number, "");
    g_autofree char *kept = stage_output(&(BackEnd){.stem = stem}, OUTPUT_MAIN);
    bool is_kept = !unit->job->emits_assembly && (link(object, kept) == 0 || errno == EEXIST);
    return (Piece){is_kept ? g_steal_pointer(&stem) : NULL, file_hash(object), unit->size};
}

Pieces *pieces_new(Project *project) {
    Pieces *pieces = g_new(Pieces, 1);
    *pieces = (Pieces){project, g_hash_table_new_full(NULL, NULL, NULL, module_free),
                       g_hash_table_new_full(NULL, NULL, NULL, made_free),
                       g_new(Piece, project->units->len), g_new0(GError *, project->units->len)};
    g_mutex_init(&pieces->mutex);
    for (unsigned i = 0; i < project->units->len; i++)
        pieces->plain[i] = keep_plain(pieces, project->units->pdata[i]);
    return pieces;
}

void pieces_free(Pieces *pieces) {
    for (unsigned i = 0; i < pieces->project->units->len; i++) {
        g_free(pieces->plain[i].stem);
        g_clear_error(&pieces->failures[i]);
    }
    g_free((void *)pieces->failures);
    g_mutex_clear(&pieces->mutex);
    g_hash_table_unref(pieces->made);
    g_hash_table_unref(pieces->modules);
    g_free(pieces->plain);
    g_free(pieces);
}

static Module *find_module(const Batch *batch, const Unit *unit, const Recipe *recipe,
                           Flavour flavour) {
    Recipe without_knobs = *recipe;
    without_knobs.parts[PART_KNOBS].length = 0;
    g_autofree char *text = recipe_format(&without_knobs);
    Hash key = hash_text(hash_number(unit->number, flavour), text);
    Module *module = g_hash_table_lookup(batch->pieces->modules, GSIZE_TO_POINTER(key));
    if (!module) {
        module = g_memdup2(&(Module){unit, recipe, flavour, name_file(batch->pieces, key, ".bc")},
                           sizeof *module);
        g_hash_table_insert(batch->pieces->modules, GSIZE_TO_POINTER(key), module);
        g_ptr_array_add(batch->fresh, module);
    }
    return module;
}

static Made *find_made(const Batch *batch, const Module *module, const Recipe *recipe) {
    g_autofree char *options =
        knobs_options(&recipe->parts[PART_KNOBS], &module->unit->job->target);
    Hash key = hash_text(hash_number(module->contents, module->unit->number), options);
    Made *made = g_hash_table_lookup(batch->pieces->made, GSIZE_TO_POINTER(key));
    if (!made) {
        made = g_memdup2(&(Made){{name_file(batch->pieces, key, ""), .applied = module->applied},
                                 module,
                                 g_steal_pointer(&options)},
                         sizeof *made);
        g_hash_table_insert(batch->pieces->made, GSIZE_TO_POINTER(key), made);
        g_ptr_array_add(batch->fresh, made);
    }
    return made;
}

static void note_failure(const Batch *batch, const Unit *unit, const GError *error) {
    g_debug("%s: %s", unit->identity.source, error->message);
    batch->pieces->project->prober->failures +=
        !g_error_matches(error, HONE_ERROR, ERROR_INTERRUPTED);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->pieces->mutex);
    g_clear_error(&batch->pieces->failures[unit->number]);
    batch->pieces->failures[unit->number] = g_error_copy(error);
}

static void run_passes(unsigned index, void *data) {
    const Batch *batch = data;
    Module *module = batch->fresh->pdata[index];
    g_autoptr(GError) error = NULL;
    if (prober_apply(batch->pieces->project->prober, module->unit, module->recipe, module->flavour,
                     module->path, &module->applied, &error))
        module->contents = file_hash(module->path);
    else
        note_failure(batch, module->unit, error);
}

static void run_back_end(unsigned index, void *data) {
    const Batch *batch = data;
    Made *made = batch->fresh->pdata[index];
    const Unit *unit = made->module->unit;
    g_autoptr(Words) options = words_split(made->options);
    BackEnd back_end = {made->module->path,
                        words_of(options),
                        made->piece.stem,
                        unit->job->emits_assembly,
                        goal_has(&batch->pieces->project->options->goal, METER_STACK),
                        prober_patience(unit)};
    g_autoptr(GError) error = NULL;
    g_autoptr(Object) object = stage_measure(unit->job, &back_end, &error);
    g_autofree char *path = stage_output(&back_end, OUTPUT_MAIN);
    Hash code = file_hash(path);
    if (!object || (back_end.assembly && !stage_back_end(unit->job, &back_end, &error))) {
        note_failure(batch, unit, error);
        return;
    }
    made->piece.code = code;
    made->piece.size = object->size;
    made->piece.has_new_imports = object_count_new_imports(object, unit->imports) > 0;
}

static void run_batch(Batch *batch, Task task) {
    crew_run(batch->pieces->project->prober->crew, batch->fresh->len, task, batch);
    g_ptr_array_set_size(batch->fresh, 0);
}

static gboolean has_failed_module(void *, void *module, void *) {
    return !((const Module *)module)->contents;
}

static gboolean has_failed_piece(void *, void *made, void *) {
    return !((const Made *)made)->piece.code;
}

GPtrArray *pieces_make(Pieces *pieces, const GPtrArray *recipes, Flavour flavour) {
    const GPtrArray *units = pieces->project->units;
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    Batch batch = {pieces, fresh};
    GPtrArray *all = g_ptr_array_new();
    for (unsigned i = 0; i < recipes->len; i++)
        g_ptr_array_add(all, recipes->pdata[i] ? find_module(&batch, units->pdata[i % units->len],
                                                             recipes->pdata[i], flavour)
                                               : NULL);
    run_batch(&batch, run_passes);
    for (unsigned i = 0; i < recipes->len; i++) {
        const Module *module = all->pdata[i];
        all->pdata[i] =
            module && module->contents ? find_made(&batch, module, recipes->pdata[i]) : NULL;
    }
    run_batch(&batch, run_back_end);
    for (unsigned i = 0; i < recipes->len; i++) {
        Made *made = all->pdata[i];
        all->pdata[i] = !recipes->pdata[i]         ? &pieces->plain[i % units->len]
                        : made && made->piece.code ? &made->piece
                                                   : NULL;
    }
    /* A failure may have been for lack of time. */
    g_hash_table_foreach_remove(pieces->made, has_failed_piece, NULL);
    g_hash_table_foreach_remove(pieces->modules, has_failed_module, NULL);
    return all;
}

bool pieces_offer(const Pieces *pieces, const Unit *unit, const Piece *piece, GError **error) {
    const char *journal = pieces->project->journal;
    g_autofree char *bitcode = journal_supply(journal, job_key(unit->job), SUPPLY_BITCODE);
    g_autofree char *link = journal_supply(journal, job_key(unit->job), SUPPLY_STEM);
    unlink(bitcode);
    unlink(link);
    return !piece->stem || symlink(piece->stem, link) == 0 ||
           fail(error, ERROR_FAILED, "cannot write %s: %s", link, g_strerror(errno));
}

const GError *pieces_failure(const Pieces *pieces, const Unit *unit) {
    return pieces->failures[unit->number];
}

Hash pieces_hash(const Piece *const *pieces, unsigned count) {
    Hash hash = 0;
    for (unsigned i = 0; i < count; i++)
        hash = hash_number(hash, pieces[i]->code);
    return hash;
}
