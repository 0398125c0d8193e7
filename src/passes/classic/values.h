/* The value table that the numbering and code-motion passes share. A value's number is another
 * value, equal to it. Keys leave out what an instruction only promises (`nsw`, `!range`), so two
 * with one key must share their promises before one stands for the other. */
#pragma once

#include "ir/flow.h"

/* Computes its result from its operands, or for a plain load from memory too, and does no more. */
bool value_is_expression(LLVMValueRef instruction);

typedef struct {
    GHashTable *numbers;  /* NULL, or a value to its number. One that is absent is its own. */
    GHashTable *versions; /* From memory_versions; NULL gives all loads of an address one key. */
} Naming;

LLVMValueRef value_number(Naming naming, LLVMValueRef value);

/* Equal for expressions that do the same to equal operands, and for such phis of one block. */
GBytes *value_key(Naming naming, LLVMValueRef instruction);

/* The same without the operands. */
GBytes *value_label(Naming naming, LLVMValueRef instruction);

/* A table that owns its keys. */
GHashTable *value_table_new(void);

/* The constant or operand that an integer expression comes to, or NULL. */
LLVMValueRef value_simplify(Naming naming, LLVMValueRef expression);

/* Gives every value the earliest one with its number that dominates it. If `erases`, the
 * instructions that this leaves unused go too. */
void values_merge(const Flow *flow, GHashTable *numbers, bool erases);
