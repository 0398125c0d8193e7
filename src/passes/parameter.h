/* What steps and knobs have in common: named parameters with listed values, and a tier. */
#pragma once

#include "support/target.h"

#include <glib.h>

typedef enum {
    TIER_TRUSTED,      /* Has passed the random-recipe campaign. */
    TIER_EXPERIMENTAL, /* Is known or suspected to miscompile. */
} Tier;

typedef struct {
    const char *name;
    const char *values; /* Separated by spaces. NULL: a switch, which is either named or not. */
    bool is_option;     /* An LLVM command-line option rather than part of a pass's name. */
} Parameter;

/* How many values it has, not counting "unset". */
unsigned parameter_choices(const Parameter *parameter);

/* Appends `name` or `name=value`. `choice` counts from 1. */
void parameter_write(const Parameter *parameter, unsigned choice, GString *text);

/* Whether `name` or `name=value` is about this parameter. */
bool parameter_is_named(const Parameter *parameter, const char *text);

/* The choice that `name` or `name=value` makes, or 0 if it is not a listed one. */
unsigned parameter_read(const Parameter *parameter, const char *text);

const char *tier_name(Tier tier);
