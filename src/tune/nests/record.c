/* A record outlives the search, for the report. */
#include "tune/nests/record.h"

static const double SURE_SPEEDUP = 1.3;

Record *record_new(const Unit *unit, const char *function, unsigned number, Hash hash) {
    Record record = {unit,
                     {g_strdup(function), number, hash},
                     .samples = g_array_new(false, false, sizeof(Sample)),
                     .variants = variants_new(),
                     .speedups = g_array_new(false, false, sizeof(double))};
    return g_memdup2(&record, sizeof record);
}

void record_free(Record *record) {
    g_free(record->name.function);
    g_free(record->file);
    g_free(record->reason);
    g_array_unref(record->samples);
    g_array_unref(record->variants);
    g_array_unref(record->speedups);
    g_free(record);
}

void record_leave(Record *record, const char *reason) {
    record->reason = record->reason ? record->reason : g_strdup(reason);
}

bool record_is_sure(const Record *record) {
    bool is_sure = false;
    for (unsigned i = 0; i < record->speedups->len; i++)
        is_sure |= g_array_index(record->speedups, double, i) >= SURE_SPEEDUP;
    return is_sure;
}
