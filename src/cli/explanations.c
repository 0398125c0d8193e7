/* docs/tuning.md describes the fields. */
#include "cli/explanations.h"

static json_t *json_explanation(const Explanation *explanation) {
    const Entry *entry = explanation->entry;
    json_t *parts = json_array();
    for (unsigned i = 0; i < explanation->findings->len; i++) {
        const Finding *finding = &g_array_index(explanation->findings, Finding, i);
        json_array_append_new(parts, json_pack("{ss so so so sb}", "part", finding->part,
                                               "function", json_text(finding->function), "what",
                                               json_text(finding->what), "worth",
                                               json_score(finding->worth), "needed",
                                               finding->worth == SCORE_FAILED));
    }
    return json_pack("{so so so so sb so}", "source", json_text(entry->identity.source), "target",
                     json_text(entry->identity.target), "baseline", json_score(entry->baseline),
                     "tuned", json_score(entry->score), "measured", explanation->measured, "parts",
                     parts);
}

json_t *explanations_describe(const GPtrArray *explanations) {
    json_t *files = json_array();
    for (unsigned i = 0; i < explanations->len; i++)
        json_array_append_new(files, json_explanation(explanations->pdata[i]));
    return files;
}
