/* Jansson takes only valid UTF-8 and finite numbers. */
#include "support/json.h"

json_t *json_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *json_score(Score score) {
    if (!isfinite(score))
        return json_null();
    return score == floor(score) && fabs(score) < 0x1p63 ? json_integer((json_int_t)score)
                                                         : json_real(score);
}
