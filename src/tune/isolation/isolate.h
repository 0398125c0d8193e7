/* From recipes that fail to the least of them that still does. */
#pragma once

#include "tune/isolation/inquest.h"

/* A unit that the fault needs. */
typedef struct {
    const Unit *unit;
    const Recipe *recipe;
    Words *functions; /* Those that it does not spare. */
} Culprit;

typedef struct {
    Symptom symptom;
    char *message;
    GPtrArray *recipes; /* For each unit, or NULL. */
    GArray *culprits;
    bool is_least;        /* No function, decision or parameter can be left out. */
    bool needs_no_recipe; /* Code with nothing optimised fails too. */
    unsigned trials;
} Fault;

void fault_free(Fault *fault);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fault, fault_free)

typedef struct {
    unsigned trials;
    double deadline; /* By clock_now. */
} Effort;

/* `recipes` is as for inquest_try. If they do not fail, the symptom is SYMPTOM_NONE. What is in
 * place afterwards is some candidate's. */
Fault *isolate(Project *project, const GPtrArray *recipes, Effort effort, GError **error);

/* The culprit's recipe, without the lines that spare functions or say nothing. */
Words *culprit_list_decisions(const Culprit *culprit);

/* A sentence. The caller frees it. */
char *fault_describe(const Fault *fault);
