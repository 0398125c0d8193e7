/* Constraints on the order of steps, as steps declare them and users write them. */
#pragma once

#include "recipe/starts.h"

/* Adds `A before B`, `A before B with no D between` or `A [some time] after B`. Each of A, B and D
 * is a step's name or letter. Fails with ERROR_USAGE. */
bool constraint_read(const char *text, Rules *rules, GError **error);

/* Adds what the pool's steps declare about each other. */
void constraints_declare(const Pool *pool, Rules *rules);

/* Removes from each of the recipe's sequences the steps that break a rule. */
void constraints_enforce(const Rules *rules, Recipe *recipe);
