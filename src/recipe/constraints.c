/* From words to rules. */
#include "recipe/constraints.h"

static const char GRAMMAR[] = "^\\s*(\\S+)\\s+(?:(before)|(?:some\\s+time\\s+)?after)\\s+(\\S+)"
                              "(?(2)(?:\\s+with\\s+no\\s+(\\S+)\\s+between)?)\\s*$";

enum { PARTNER = 1, BEFORE, SUBJECT, SPOILER };

/* Room that users leave for what steps declare. */
enum { MOST_DECLARED = 4 };

static bool read_step(const GMatchInfo *match, int group, uint16_t *kind, GError **error) {
    g_autofree char *name = g_match_info_fetch(match, group);
    if (!name || !*name)
        return true;
    Gene gene = {(uint16_t)step_of_letter(*name)};
    if ((name[1] || step_of_letter(*name) < 0) &&
        (strchr(name, '<') || !step_read(name, &gene, NULL)))
        return fail(error, ERROR_USAGE, "constraint '%s': '%s' is no step's name or letter",
                    g_match_info_get_string(match), name);
    *kind = gene.kind;
    return true;
}

static bool read_rule(const char *text, Rule *rule, GError **error) {
    g_autoptr(GRegex) grammar = g_regex_new(GRAMMAR, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(grammar, text, 0, &match))
        return fail(error, ERROR_USAGE,
                    "constraint '%s' is not 'A before B', 'A before B with no D between' or "
                    "'A after B'",
                    text);
    g_autofree char *before = g_match_info_fetch(match, BEFORE);
    *rule = (Rule){*before ? RULE_BEFORE : RULE_AFTER, .spoiler = NO_SPOILER};
    return read_step(match, PARTNER, &rule->partner, error) &&
           read_step(match, SUBJECT, &rule->subject, error) &&
           read_step(match, SPOILER, &rule->spoiler, error);
}

bool constraint_read(const char *text, Rules *rules, GError **error) {
    if (rules->count == MOST_RULES - MOST_DECLARED)
        return fail(error, ERROR_USAGE, "there may be at most %d constraints",
                    MOST_RULES - MOST_DECLARED);
    return read_rule(text, &rules->all[rules->count++], error);
}

void constraints_declare(const Pool *pool, Rules *rules) {
    static const Target any = {.family = FAMILY_ANY};
    for (unsigned kind = 0; kind < step_count() && rules->count < MOST_RULES; kind++) {
        Rule *rule = &rules->all[rules->count];
        if (step_at(kind)->constraint && read_rule(step_at(kind)->constraint, rule, NULL))
            rules->count += pool_has_step(pool, rule->subject, &any) &&
                            pool_has_step(pool, rule->partner, &any);
    }
}

void constraints_enforce(const Rules *rules, Recipe *recipe) {
    for (Part part = PART_MODULE; part < PART_COUNT; part++)
        rules_enforce(rules, &recipe->parts[part]);
    FOR_EACH_NODE (node, recipe->functions) {
        const FunctionPlan *plan = g_tree_node_value(node);
        if (plan->steps)
            rules_enforce(rules, plan->steps);
    }
}
