/* What tuning a program as a whole has found out. */
#pragma once

#include "tune/program/tournament.h"
#include "tune/program/verdict.h"

typedef enum {
    ENDING_GAIN,
    ENDING_KEPT, /* The lock's recipes stay. */
    ENDING_NO_GAIN,
    ENDING_NO_TIME,    /* Too few runs fitted in the budget to show one. */
    ENDING_SET_BACK,   /* The check failed. */
    ENDING_BIASED,     /* It was clearly worse than the baseline under --validate, */
    ENDING_MISBEHAVED, /* or gave another answer there. */
} Ending;

typedef struct {
    Ending ending;
    GArray *figures;     /* Of what was shipped, or else of the best candidate. */
    GArray *validation;  /* The same under --validate; may be NULL. */
    Standings standings; /* Without finalists. */
    GPtrArray *nests;    /* Records; may be NULL. */
    bool has_profile;
    bool relinks;
    bool compares_all; /* See runner_compares_all. */
} Assessment;
