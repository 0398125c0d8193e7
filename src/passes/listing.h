/* A module's instructions in one numbered list, in which repeated code can be found by comparing
 * numbers. Functions follow each other, and their blocks come in reverse postorder. */
#pragma once

#include "ir/llvm.h"
#include "support/hash.h"

typedef struct {
    LLVMValueRef value;
    int item; /* Where it is made, or where the block that it names starts or ends; -1 if nowhere.
               */
    bool may_vary;
    bool is_constant;
    bool is_block;
} Operand;

typedef struct {
    LLVMValueRef instruction;
    Hash token; /* Equal for instructions that are alike; 0 if it cannot leave its function. */
    int cost;
    int last_use;  /* The last item that uses it. */
    int first_use; /* The first; -1 if an unreachable instruction does. */
    int edges_in;  /* If it starts a block, the uses of that block; otherwise 0. */
    int edges_out; /* Successors. */
    unsigned first_operand;
    unsigned operands; /* A phi's blocks follow its values. */
} Item;

typedef struct {
    GArray *items;
    GArray *operands;
} Listing;

Listing *listing_new(LLVMModuleRef module);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

static inline Item *listing_item(const Listing *listing, int index) {
    return &g_array_index(listing->items, Item, index);
}

static inline const Operand *listing_operand(const Listing *listing, int index, unsigned operand) {
    return &g_array_index(listing->operands, Operand,
                          listing_item(listing, index)->first_operand + operand);
}

/* The attributes that code taken out of this function must keep. Tokens differ where these do. */
GPtrArray *listing_setting(LLVMValueRef function);
