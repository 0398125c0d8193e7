/* Constraints on the order of genes. Each needs one bit of memory as a sequence is read, so whole
 * spaces can be counted under them. */
#pragma once

#include "support/sequence.h"

typedef enum {
    RULE_BEFORE, /* Every `subject` has a `partner` before it, with no `spoiler` between. */
    RULE_AFTER,  /* Every `subject` has a `partner` some time after it. */
} RuleKind;

enum { MOST_RULES = 16, NO_SPOILER = UINT16_MAX };

typedef struct {
    RuleKind kind;
    uint16_t subject;
    uint16_t partner;
    uint16_t spoiler;
} Rule;

typedef struct {
    unsigned count;
    Rule all[MOST_RULES];
} Rules;

/* Reads one gene. The memory starts as 0. False if a rule is broken for good. */
bool rules_advance(const Rules *rules, unsigned kind, unsigned *memory);

/* Whether a sequence may end here. */
bool rules_may_end(const Rules *rules, unsigned memory);

bool rules_allow(const Rules *rules, const Sequence *sequence);

/* Removes the genes that break a rule. */
void rules_enforce(const Rules *rules, Sequence *sequence);
