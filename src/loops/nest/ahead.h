/* Fixed loads and divisions are done ahead of their nest, but only if the nest would do them. */
#pragma once

#include "loops/nest/nest.h"

bool is_done_ahead(const Nest *nest, LLVMValueRef instruction);

/* The sizes for which its block is entered, if they are natural and none of the next set. */
Set ahead_reach(const Nest *nest, LLVMValueRef instruction);

/* The sizes for which something wraps on the way there. */
Set ahead_breaches(const Nest *nest, LLVMValueRef instruction);

/* Declines the nest if its own stores could be what makes such a load valid. */
void ahead_check(Nest *nest);
