/* Sizes and flags go by their number, from 1, in the order that the nest first uses them. */
#include "loops/variant.h"

enum { FUNCTION = 1, NUMBER, HASH, FIRST_CONDITION };
static const char WORK[] = "work";

bool variant_is_for(const Variant *variant, const char *function, unsigned number) {
    return variant->number == number && g_str_equal(variant->function, function);
}

static void variant_clear(void *variant) {
    g_free(((Variant *)variant)->function);
}

GArray *variants_new(void) {
    GArray *variants = g_array_new(false, false, sizeof(Variant));
    g_array_set_clear_func(variants, variant_clear);
    return variants;
}

void variants_add(GArray *variants, const Variant *variant) {
    Variant copy = *variant;
    copy.function = g_strdup(variant->function);
    g_array_append_val(variants, copy);
}

static bool read_condition(const char *word, Variant *variant) {
    g_auto(GStrv) sides = g_strsplit(word, "=", 2);
    gint64 size, value;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_signed(sides[1], 10, G_MININT64, G_MAXINT64, &value, NULL))
        return false;
    if (g_str_equal(sides[0], WORK)) {
        variant->least_work = value;
        return true;
    }
    if (!g_ascii_string_to_signed(sides[0], 10, 1, MOST_SIZES, &size, NULL))
        return false;
    variant->shape.given |= 1U << (size - 1);
    variant->shape.of[size - 1] = value;
    return true;
}

bool variants_read_line(GArray *variants, const Words *line, GError **error) {
    const char *const *words = words_of(line);
    g_autofree char *function = line->len > FIRST_CONDITION ? word_unescape(words[FUNCTION]) : NULL;
    Variant variant = {function};
    guint64 number = 0;
    bool is_valid = function &&
                    g_ascii_string_to_unsigned(words[NUMBER], 10, 1, G_MAXINT, &number, NULL) &&
                    hash_read(words[HASH], &variant.hash);
    variant.number = (unsigned)number;
    for (words += is_valid ? FIRST_CONDITION : 0; is_valid && !g_str_equal(*words, "="); words++)
        is_valid = words[1] && read_condition(*words, &variant);
    if (!is_valid)
        return fail(error, ERROR_LOCK,
                    "expected '" VARIANT_KEYWORD
                    " FUNCTION NUMBER HASH [SIZE=VALUE...] [work=LEAST] = MOVE...'");
    if (!schedule_read(words + 1, &variant.schedule, error))
        return false;
    variants_add(variants, &variant);
    return true;
}

void variant_write_choice(const Variant *variant, GString *text) {
    for (unsigned i = 0; i < MOST_SIZES; i++)
        if (shape_gives(&variant->shape, FIRST_SIZE + i))
            g_string_append_printf(text, "%u=%" PRId64 " ", i + 1, variant->shape.of[i]);
    if (variant->least_work)
        g_string_append_printf(text, "%s=%" PRId64 " ", WORK, variant->least_work);
    schedule_write(&variant->schedule, g_string_append_c(text, '='));
}

void variant_write(const Variant *variant, GString *text) {
    g_autofree char *function = word_escape(variant->function);
    g_string_append_printf(text, VARIANT_KEYWORD " %s %u " HASH_FORMAT " ", function,
                           variant->number, variant->hash);
    variant_write_choice(variant, text);
    g_string_append_c(text, '\n');
}
