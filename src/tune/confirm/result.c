/* A result outlives its project. */
#include "tune/confirm/result.h"

static void assessment_free(Assessment *assessment) {
    g_clear_pointer(&assessment->figures, g_array_unref);
    g_clear_pointer(&assessment->validation, g_array_unref);
    standings_clear(&assessment->standings);
    g_clear_pointer(&assessment->nests, g_ptr_array_unref);
    g_free(assessment);
}

void tune_result_free(TuneResult *result) {
    g_ptr_array_unref(result->units);
    g_tree_unref(result->handovers);
    g_tree_unref(result->baseline_images);
    g_tree_unref(result->images);
    g_array_unref(result->milestones);
    g_clear_pointer(&result->assessment, assessment_free);
    g_free(result->shadowing_lock);
    g_free(result);
}
