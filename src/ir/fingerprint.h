/* Hashes by which a lock recognises code. */
#pragma once

#include "ir/llvm.h"
#include "support/hash.h"

/* Changes with the function's instructions. It does not change with edits elsewhere in the file,
 * with debug information, or with the text of strings, which may hold the checkout's path. */
Hash fingerprint_function(LLVMValueRef function);

/* Changes with anything in the module but debug information and the source's path. */
Hash fingerprint_module(LLVMModuleRef module);
