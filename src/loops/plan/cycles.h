/* Orders a few things by what must come before what. */
#pragma once

#include <stdint.h>

enum { MOST_NODES = 32 };

/* A bit for each node. */
typedef uint32_t Nodes;

#define NODE(node) ((Nodes)1 << (node))

typedef struct {
    Nodes before[MOST_NODES]; /* For each, those that must come first. */
} Precedence;

/* The strongly connected components among some nodes, in an order that keeps to the precedence, and
 * otherwise to the nodes' own. Returns how many there are. */
unsigned cycles_order(Precedence precedence, Nodes nodes, Nodes *components);
