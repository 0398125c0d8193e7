/* A rule's bit says that its partner is in force, or for RULE_AFTER that one is owed. */
#include "search/rules.h"

bool rules_advance(const Rules *rules, unsigned kind, unsigned *memory) {
    for (unsigned i = 0; i < rules->count; i++) {
        const Rule *rule = &rules->all[i];
        bool is_before = rule->kind == RULE_BEFORE;
        if (is_before && kind == rule->subject && !(*memory & 1U << i))
            return false;
        if (kind == (is_before ? rule->spoiler : rule->partner))
            *memory &= ~(1U << i);
        if (kind == (is_before ? rule->partner : rule->subject))
            *memory |= 1U << i;
    }
    return true;
}

/* The subject of a rule whose partner is still owed, or -1. */
static int find_debtor(const Rules *rules, unsigned memory) {
    for (unsigned i = 0; i < rules->count; i++)
        if (rules->all[i].kind == RULE_AFTER && (memory & 1U << i))
            return rules->all[i].subject;
    return -1;
}

bool rules_may_end(const Rules *rules, unsigned memory) {
    return find_debtor(rules, memory) < 0;
}

/* The position of a gene that breaks a rule, or -1. */
static int find_offender(const Rules *rules, const Sequence *sequence) {
    unsigned memory = 0;
    for (unsigned at = 0; at < sequence->length; at++)
        if (!rules_advance(rules, sequence->genes[at].kind, &memory))
            return (int)at;
    int debtor = find_debtor(rules, memory);
    int at = debtor < 0 ? -1 : (int)sequence->length - 1;
    while (at >= 0 && sequence->genes[at].kind != debtor)
        at--;
    return at;
}

bool rules_allow(const Rules *rules, const Sequence *sequence) {
    return find_offender(rules, sequence) < 0;
}

void rules_enforce(const Rules *rules, Sequence *sequence) {
    for (int at; (at = find_offender(rules, sequence)) >= 0;)
        sequence_remove(sequence, (unsigned)at, 1);
}
