/* A structure is one choice of kept loops and of bands. Each band is designed by itself. */
#include "loops/plan/starts.h"

#include "loops/plan/parts.h"

enum { MOST_STRUCTURES = 3 };

typedef struct {
    const Model *model;
    const Shape *shape;
    const Hardware *hardware;
    Caches caches;
} Setting;

/* The Nth schedule has each band's Nth design, or its first. None if some band has no design. */
static GArray *design_structure(const Setting *setting, const GPtrArray *bands, Sequence opening) {
    GArray *schedules = g_array_new(false, false, sizeof(Sequence));
    g_autoptr(GPtrArray) designs = g_ptr_array_new();
    unsigned most = 0, fewest = bands->len <= MOST_PARTS;
    for (unsigned part = 0; fewest && part < bands->len; part++) {
        const GArray *own = designs_find(setting->model, bands->pdata[part], setting->shape,
                                         setting->hardware, setting->caches);
        g_ptr_array_add(designs, (void *)own);
        most = MAX(most, own->len);
        fewest = MIN(fewest, own->len);
    }
    for (unsigned i = 0; fewest && i < most; i++) {
        Sequence schedule = opening;
        for (unsigned part = 0; part < designs->len; part++) {
            const GArray *own = designs->pdata[part];
            const Sequence *moves = &g_array_index(own, Sequence, i < own->len ? i : 0);
            if (designs->len > 1)
                sequence_append(&schedule, move_make(MOVE_PART, part + 1, 0, 0));
            for (unsigned j = 0; j < moves->length; j++)
                sequence_append(&schedule, moves->genes[j]);
        }
        g_array_append_val(schedules, schedule);
    }
    return schedules;
}

static bool is_all_forward(const GPtrArray *bands) {
    FOR_EACH_ITEM (const Band, band, bands)
        if (band->forward != band_open_dims(band))
            return false;
    return true;
}

/* Each structure's first, then each one's second, and so on. */
static GArray *interleave(const GPtrArray *structures) {
    GArray *schedules = g_array_new(false, false, sizeof(Sequence));
    for (unsigned i = 0; i < MOST_DESIGNS; i++)
        FOR_EACH_ITEM (const GArray, own, structures)
            if (i < own->len)
                g_array_append_val(schedules, g_array_index(own, Sequence, i));
    return schedules;
}

GArray *schedules_start(const Model *model, const Shape *shape, const Hardware *hardware,
                        Caches caches) {
    g_autoptr(GPtrArray) structures = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    bool is_settled = false;
    for (unsigned kept = 0;
         !is_settled && kept <= parts_most_kept(model) && structures->len < MOST_STRUCTURES;
         kept++) {
        unsigned usual = 0;
        for (Grouping grouping = GROUP_USUALLY; grouping <= GROUP_TOGETHER;
             grouping += GROUP_TOGETHER) {
            realm_renew(model->realm);
            const GPtrArray *bands = parts_find(model, kept, grouping);
            Sequence opening = {};
            if (kept)
                sequence_append(&opening, move_make(MOVE_KEEP, kept, 0, 0));
            if (grouping)
                sequence_append(&opening, (Gene){MOVE_FUSE});
            if (bands->len == usual)
                continue;
            usual = bands->len;
            GArray *own =
                design_structure(&(Setting){model, shape, hardware, caches}, bands, opening);
            is_settled |= !grouping && own->len && is_all_forward(bands);
            if (own->len)
                g_ptr_array_add(structures, own);
            else
                g_array_unref(own);
        }
    }
    return interleave(structures);
}
