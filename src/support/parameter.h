/* What steps and knobs have in common: named parameters with listed values, and a tier. */
#pragma once

#include "support/error.h"
#include "support/sequence.h"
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

/* The value of a choice among numbers, or 0 if it is unset. */
unsigned parameter_number(const Parameter *parameter, unsigned choice);

/* The choice of the greatest listed number that is no greater, or else of the first. */
unsigned parameter_nearest(const Parameter *parameter, double number);

/* A step is spelled `name` or `name<parameter;parameter=value>`. It has GENE_PARAMETERS of them,
 * the unused ones without a name. */
bool spelling_names(const char *text, const char *name);
void parameters_write(const Parameter *parameters, const Gene *gene, bool with_options,
                      GString *text);
bool parameters_read(const Parameter *parameters, const char *text, Gene *gene, GError **error);

const char *tier_name(Tier tier);
