/* Memory for panels and expanded scalars, from the routines in buffer.ll. */
#pragma once

#include "loops/code/index.h"

/* Aligned to a cache line; null if there is no memory. */
LLVMValueRef buffer_borrow(const Code *code, Index bytes);
void buffer_return(const Code *code, LLVMValueRef buffer);
