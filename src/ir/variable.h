/* A variable with several definitions, put into SSA form as it is read. */
#pragma once

#include "ir/flow.h"

typedef struct Variable Variable;

/* The function must have no unreachable block. */
Variable *variable_new(const Flow *flow, LLVMTypeRef type);

/* Removes the phis that turned out to merge one value, so what was read must be in use by now. */
void variable_finish(Variable *variable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variable, variable_finish)

/* Its value at the end of a block. All definitions come before any reading. */
void variable_define(Variable *variable, LLVMBasicBlockRef block, LLVMValueRef value);

LLVMValueRef variable_on_entry(Variable *variable, LLVMBasicBlockRef block);
