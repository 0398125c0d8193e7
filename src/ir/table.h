/* Private constant tables, with integers stored in the narrowest type that holds them all. */
#pragma once

#include "ir/llvm.h"

typedef struct {
    LLVMValueRef global; /* NULL until it is added. */
    LLVMTypeRef loaded;  /* The type of the entries as given. */
    LLVMTypeRef stored;
    bool is_signed;
} Table;

/* Chooses the stored type for `count` constants of one type, and adds nothing. */
Table table_plan(LLVMValueRef *entries, unsigned count);

Table table_add(LLVMModuleRef module, const char *name, LLVMValueRef *entries, unsigned count);

LLVMValueRef table_build_load(const Table *table, LLVMBuilderRef builder, LLVMValueRef index);
