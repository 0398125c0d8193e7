/* `hone list`: prints a table of plugs. Each is first made into JSON rows, so the two forms of
 * output cannot differ. */
#include "cli/command.h"

#include "loops/plan/schedule.h"
#include "objective/objective.h"
#include "passes/pool.h"
#include "search/search.h"

static json_t *json_families(Family families) {
    json_t *names = json_array();
    for (unsigned family = 1; family < FAMILY_ANY && families != FAMILY_ANY; family <<= 1)
        if (families & family)
            json_array_append_new(names, json_string(family_name(family)));
    if (json_array_size(names) == 0)
        json_array_append_new(names, json_string("all"));
    return names;
}

static json_t *json_values(const Parameter *parameter) {
    g_autoptr(Words) values = words_split(parameter->values ? parameter->values : "");
    json_t *list = json_array();
    for (const char *const *value = words_of(values); *value; value++)
        json_array_append_new(list, json_string(*value));
    return list;
}

static json_t *json_parameters(const Parameter *parameters) {
    json_t *all = json_object();
    for (unsigned i = 0; i < GENE_PARAMETERS && parameters[i].name; i++)
        json_object_set_new(all, parameters[i].name, json_values(&parameters[i]));
    return all;
}

static json_t *add_row(json_t *rows, const char *name, const char *summary) {
    json_t *row = json_pack("{ssss}", "name", name, "summary", summary);
    json_array_append_new(rows, row);
    return row;
}

static void list_passes(json_t *rows) {
    for (unsigned kind = 0; kind < step_count(); kind++) {
        const Step *step = step_at(kind);
        json_t *parameters = json_parameters(step->parameters);
        json_t *row = add_row(rows, step->name, step->summary);
        json_object_update_new(row, json_pack("{ss* ss*}", "letter",
                                              step->letter ? (char[]){step->letter, 0} : NULL,
                                              "constraint", step->constraint));
        json_object_update_new(
            row, json_pack("{ss ss ss so so}", "scope",
                           step->scope == SCOPE_MODULE ? "module" : "function", "tier",
                           tier_name(step->tier), "origin", step_is_ours(step) ? "hone" : "LLVM",
                           "targets", json_families(step->families), "parameters", parameters));
    }
}

static void list_knobs(json_t *rows) {
    for (unsigned kind = 0; kind < knob_count(); kind++) {
        const Knob *knob = knob_at(kind);
        json_object_update_new(add_row(rows, knob->parameter.name, knob->summary),
                               json_pack("{ss sb sb so so}", "tier", tier_name(knob->tier), "fixed",
                                         knob->is_fixed, "for_speed", knob->is_for_speed, "targets",
                                         json_families(knob->families), "values",
                                         json_values(&knob->parameter)));
    }
}

static void list_moves(json_t *rows) {
    for (const MoveRow *move = MOVES; move < MOVES + MOVE_COUNT; move++)
        json_object_set_new(add_row(rows, move->name, move->summary), "parameters",
                            json_parameters(move->parameters));
}

static void list_searches(json_t *rows) {
    for (const Method *const *method = METHODS; *method; method++) {
        json_t *settings = json_object();
        for (const Setting *setting = (*method)->settings; setting->name; setting++)
            json_object_set_new(settings, setting->name, json_score(setting->value));
        json_object_set_new(add_row(rows, (*method)->name, (*method)->summary), "parameters",
                            settings);
    }
}

static void list_objectives(json_t *rows) {
    for (const Objective *const *objective = OBJECTIVES; *objective; objective++)
        json_object_set_new(add_row(rows, (*objective)->name, (*objective)->summary), "unit",
                            json_string((*objective)->unit));
}

static void list_pools(json_t *rows) {
    for (const Pool *pool = POOLS; pool->name; pool++)
        json_object_update_new(add_row(rows, pool->name, pool->summary),
                               json_pack("{ss*}", "letters", pool->letters));
}

static const struct {
    const char *name;
    void (*list)(json_t *rows);
} TABLES[] = {{"passes", list_passes},     {"knobs", list_knobs},           {"moves", list_moves},
              {"searches", list_searches}, {"objectives", list_objectives}, {"pools", list_pools}};

#define TABLE_NAMES "passes|knobs|moves|searches|objectives|pools"

static void print_values(const char *before, const json_t *values) {
    if (json_is_string(values))
        printf("%s%s", before, json_string_value(values));
    if (json_is_number(values))
        printf("%s%g", before, json_number_value(values));
    for (size_t i = 0; i < json_array_size(values); i++)
        printf("%s%s", i ? "|" : before, json_string_value(json_array_get(values, i)));
}

static void print_row(json_t *row) {
    printf("%-33s %s", json_get_text(row, "name"), json_get_text(row, "summary"));
    const char *key;
    json_t *value;
    const char *separator = " (";
    json_object_foreach (row, key, value) {
        if (!word_matches(key, "name summary parameters fixed") && !json_is_false(value)) {
            printf("%s%s", separator, key);
            print_values(" ", value);
            separator = ", ";
        }
    }
    puts(*separator == ',' ? ")" : "");
    json_object_foreach (json_object_get(row, "parameters"), key, value) {
        printf("    %s", key);
        print_values("=", value);
        putchar('\n');
    }
}

static bool run(const char *const *argv, GError **error) {
    g_auto(Common) common = {};
    if (!command_parse(&command_list, argv, NULL, &common, error))
        return false;
    for (size_t i = 0; common.operands && !common.operands[1] && i < G_N_ELEMENTS(TABLES); i++) {
        if (!g_str_equal(common.operands[0], TABLES[i].name))
            continue;
        json_auto_t *rows = json_array();
        TABLES[i].list(rows);
        for (size_t row = 0; !common.json && row < json_array_size(rows); row++)
            print_row(json_array_get(rows, row));
        if (common.json)
            json_print(json_incref(rows));
        return true;
    }
    return fail(error, ERROR_USAGE, "say what to list: " TABLE_NAMES);
}

const Subcommand command_list = {
    "list", TABLE_NAMES, "List the passes, knobs, moves, searches, objectives or pools", run};
