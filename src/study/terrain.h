/* The shape of a space in which every string has a height. Neighbours differ in one position. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    unsigned letters;
    unsigned length;
    size_t size;             /* letters to the power of length. */
    const uint32_t *heights; /* By code: a string's letters as digits. */
    unsigned levels;         /* Heights are below this. */
} Terrain;

/* Each is a table of uint64_t counts. */
typedef struct {
    GArray *strict;    /* By height: minima whose neighbours are all higher. */
    GArray *nonstrict; /* By height: minima with an equal neighbour. */
    /* Minima of both kinds, by the positions that must change to get lower; 0 for the lowest. */
    GArray *depths;
    GArray *steps;   /* All strings, by the steps of steepest descent to a minimum. */
    GArray *choices; /* All strings, by how many of their neighbours are lower. */
} Relief;

Relief terrain_survey(const Terrain *terrain);
void relief_clear(Relief *relief);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relief, relief_clear)

/* The chance, at a string that is no minimum, that so many neighbours include a lower one. */
double relief_chance_downhill(const Relief *relief, unsigned neighbours, unsigned tried);
