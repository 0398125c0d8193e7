/* LLVM's C API with automatic cleanup, loops over its lists, and attributes by name. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMModuleRef, LLVMDisposeModule, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMBuilderRef, LLVMDisposeBuilder, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer, NULL)

/* A string that LLVM allocated. */
typedef char *Message;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Message, LLVMDisposeMessage, NULL)

/* Each loop finds the next item first, so its body may delete or move the current one. */
#define FOR_EACH_(type, item, first, next)                                                         \
    for (type item = (first), item##_next; (item) && (item##_next = next(item), true);             \
         (item) = item##_next)
#define FOR_EACH_FUNCTION(item, module)                                                            \
    FOR_EACH_(LLVMValueRef, item, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_EACH_GLOBAL(item, module)                                                              \
    FOR_EACH_(LLVMValueRef, item, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_EACH_ALIAS(item, module)                                                               \
    FOR_EACH_(LLVMValueRef, item, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias)
#define FOR_EACH_IFUNC(item, module)                                                               \
    FOR_EACH_(LLVMValueRef, item, LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc)
#define FOR_EACH_BLOCK(item, function)                                                             \
    FOR_EACH_(LLVMBasicBlockRef, item, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define FOR_EACH_INSTRUCTION(item, block)                                                          \
    FOR_EACH_(LLVMValueRef, item, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_EACH_USE(item, value)                                                                  \
    FOR_EACH_(LLVMUseRef, item, LLVMGetFirstUse(value), LLVMGetNextUse)

#define FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

const char *value_name(LLVMValueRef value);
LLVMContextRef value_context(LLVMValueRef value);
unsigned operand_count(LLVMValueRef user);

/* A `getelementptr`, as an instruction or as a constant. */
bool value_is_gep(LLVMValueRef value);

/* The integer type as wide as a pointer, on the target of a function. */
LLVMTypeRef word_type(LLVMValueRef function);

/* Internal or private: every use is in this module. */
bool global_is_local(LLVMValueRef global);
bool global_has_section(LLVMValueRef global);

/* Whether the front end has set this flag on the module. */
bool module_has_flag(LLVMModuleRef module, const char *name);

/* The number of a kind of metadata, such as "prof". */
unsigned metadata_kind(LLVMValueRef value, const char *name);

/* Has a body that we may change: not `optnone`, not `naked`. */
bool function_is_tunable(LLVMValueRef function);
GPtrArray *tunable_functions(LLVMModuleRef module);

/* The function that a call or invoke names directly, or NULL for any other value. */
LLVMValueRef direct_callee(LLVMValueRef value);

/* Whether the value is a call or an invoke through a pointer. */
bool call_is_indirect(LLVMValueRef value);

/* Whether the module uses it other than by calling it. */
bool function_has_address(LLVMValueRef function);

unsigned block_length(LLVMBasicBlockRef block);

/* The number of a keyword attribute, or 0. */
unsigned attribute_kind(const char *name);

/* Function attributes. A name that LLVM does not know as a keyword is a string attribute. */
bool attribute_has(LLVMValueRef function, const char *name);
void attribute_set(LLVMValueRef function, const char *name, const char *value);
void attribute_remove(LLVMValueRef function, const char *name);

/* Its string attributes, and those of these keywords (which end with NULL) that it has. */
GPtrArray *attributes_list(LLVMValueRef function, const char *const *keywords);

/* Whether a call or an invoke has a keyword attribute, itself or through its callee. */
bool call_has_attribute(LLVMValueRef call, const char *keyword);

/* A string attribute's value, or "". The caller frees it. */
char *attribute_value(LLVMValueRef function, const char *name);
