/* The string is a recipe's last part, where each step is a leg of its own in the state graph. */
#include "recipe/strings.h"

#include "recipe/priors.h"

Recipe *string_recipe(const Sequence *string) {
    Recipe *recipe = starts_stock();
    recipe->parts[PART_MODULE].genes[0] = gene_of("mem2reg");
    recipe->parts[PART_FINISH] = *string;
    return recipe;
}

bool recipe_is_string(const Recipe *recipe) {
    g_autoptr(Recipe) string = string_recipe(&recipe->parts[PART_FINISH]);
    return sequence_equal(&recipe->parts[PART_KNOBS], &string->parts[PART_KNOBS]) &&
           sequence_equal(&recipe->parts[PART_MODULE], &string->parts[PART_MODULE]);
}

/* A letter that repeats its neighbour is the least missed, and then the first. */
static void shorten(Sequence *opening) {
    unsigned at = opening->length - 1;
    while (at > 0 && !gene_equal(&opening->genes[at], &opening->genes[at - 1]))
        at--;
    sequence_remove(opening, at, 1);
}

static void add_openings(Space *space, const Pool *pool) {
    for (const Prior *prior = PRIOR_STRINGS; prior->text; prior++) {
        Sequence opening = {};
        for (const char *letter = prior->text; *letter; letter++)
            if (strchr(pool->letters, *letter))
                sequence_append(&opening, (Gene){(uint16_t)step_of_letter(*letter)});
        while (opening.length > space->length)
            shorten(&opening);
        rules_enforce(&space->rules, &opening);
        g_array_append_val(space->openings, opening);
    }
}

Space *space_of_strings(const Bounds *bounds, const Target *target) {
    const Pool *pool = &bounds->pool;
    Space *space = space_new(bounds->length, bounds->length);
    space->rules = bounds->rules;
    space->is_of_strings = true;
    for (const char *letter = pool->letters; letter && *letter; letter++)
        space_add_symbol(space, &(Symbol){(uint16_t)step_of_letter(*letter), {}, 1, 1});
    for (unsigned kind = 0; !pool->letters && kind < step_count(); kind++)
        if (pool_has_step(pool, kind, target) && step_at(kind)->scope == SCOPE_FUNCTION &&
            step_at(kind)->weights.early > 0)
            space_add_symbol(space, &(Symbol){(uint16_t)kind, {}, 1, 1});
    if (pool->letters)
        add_openings(space, pool);
    return space;
}

bool string_read(const char *text, const Pool *pool, Sequence *string, GError **error) {
    if (pool->letters && !strchr(text, ' '))
        return letters_read(text, string, error);
    g_autoptr(Words) names = words_split(text);
    if (names->len > SEQUENCE_CAPACITY)
        return fail(error, ERROR_USAGE, "a sequence may have at most %d steps", SEQUENCE_CAPACITY);
    *string = (Sequence){names->len};
    for (unsigned i = 0; i < names->len; i++) {
        g_autoptr(GError) problem = NULL;
        if (!step_read(names->pdata[i], &string->genes[i], &problem))
            return fail(error, ERROR_USAGE, "%s; see `hone list passes`", problem->message);
        if (step_at(string->genes[i].kind)->scope != SCOPE_FUNCTION)
            return fail(error, ERROR_USAGE, "step '%s' cannot run on one function",
                        words_of(names)[i]);
    }
    return true;
}

char *string_format(const Sequence *string, const Pool *pool) {
    g_autofree char *letters = g_malloc0(string->length + 1);
    for (unsigned at = 0; at < string->length; at++)
        if (sequence_complexity(&(Sequence){1, {string->genes[at]}}) == GENE_PARAMETERS + 1)
            letters[at] = step_at(string->genes[at].kind)->letter;
    return pool->letters && strlen(letters) == string->length ? g_steal_pointer(&letters)
                                                              : part_format(PART_FUNCTIONS, string);
}
