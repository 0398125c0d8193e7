/* Whole-module operations that need no target. */
#pragma once

#include "ir/llvm.h"
#include "support/error.h"
#include "support/hash.h"

/* Takes the buffer. */
GBytes *bytes_of_buffer(LLVMMemoryBufferRef buffer);

GBytes *module_write(LLVMModuleRef module);
bool module_save(LLVMModuleRef module, const char *path, GError **error);

/* Reads and writes it again, which drops any ThinLTO summary. */
bool module_file_flatten(const char *path, GError **error);

/* The hash of its bitcode, so equal hashes mean equal IR. Also gives the bitcode's size. */
Hash module_hash(LLVMModuleRef module, size_t *size);

bool module_verify(LLVMModuleRef module, GError **error);

/* Removes what depends on where the source lies: debug information and the source's name. */
void module_anonymise(LLVMModuleRef module);

/* Removes declarations that nothing uses, which passes leave behind in any order. */
void module_sweep(LLVMModuleRef module);

/* Passes visit a value's uses in the order that they were made, which bitcode and cloning do not
 * keep. These make that order follow the instructions. */
void function_order_uses(LLVMValueRef function);
void module_order_uses(LLVMModuleRef module);
