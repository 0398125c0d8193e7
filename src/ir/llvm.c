/* Small questions about values that the C API makes long. */
#include "ir/llvm.h"

#include <llvm-c/Target.h>
#include <string.h>

const char *value_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

LLVMContextRef value_context(LLVMValueRef value) {
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

unsigned operand_count(LLVMValueRef user) {
    return (unsigned)LLVMGetNumOperands(user);
}

bool value_is_gep(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

LLVMTypeRef word_type(LLVMValueRef function) {
    return LLVMIntPtrTypeInContext(value_context(function),
                                   LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)));
}

bool global_is_local(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool global_has_section(LLVMValueRef global) {
    const char *section = LLVMGetSection(global);
    return section && *section;
}

bool module_has_flag(LLVMModuleRef module, const char *name) {
    return LLVMGetModuleFlag(module, name, strlen(name)) != NULL;
}

unsigned metadata_kind(LLVMValueRef value, const char *name) {
    return LLVMGetMDKindIDInContext(value_context(value), name, (unsigned)strlen(name));
}

bool function_is_tunable(LLVMValueRef function) {
    return !LLVMIsDeclaration(function) && !attribute_has(function, "optnone") &&
           !attribute_has(function, "naked");
}

GPtrArray *tunable_functions(LLVMModuleRef module) {
    GPtrArray *functions = g_ptr_array_new();
    FOR_EACH_FUNCTION (function, module)
        if (function_is_tunable(function))
            g_ptr_array_add(functions, function);
    return functions;
}

LLVMValueRef direct_callee(LLVMValueRef value) {
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value)
               ? LLVMIsAFunction(LLVMGetCalledValue(value))
               : NULL;
}

static unsigned length_of(const char *text) {
    return (unsigned)strlen(text);
}

unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool attribute_has(LLVMValueRef function, const char *name) {
    unsigned kind = attribute_kind(name);
    return kind ? LLVMGetEnumAttributeAtIndex(function, FUNCTION_INDEX, kind)
                : LLVMGetStringAttributeAtIndex(function, FUNCTION_INDEX, name, length_of(name));
}

void attribute_set(LLVMValueRef function, const char *name, const char *value) {
    LLVMContextRef context = value_context(function);
    unsigned kind = attribute_kind(name);
    LLVMAddAttributeAtIndex(
        function, FUNCTION_INDEX,
        kind ? LLVMCreateEnumAttribute(context, kind, 0)
             : LLVMCreateStringAttribute(context, name, length_of(name), value, length_of(value)));
}

void attribute_remove(LLVMValueRef function, const char *name) {
    unsigned kind = attribute_kind(name);
    if (kind)
        LLVMRemoveEnumAttributeAtIndex(function, FUNCTION_INDEX, kind);
    else
        LLVMRemoveStringAttributeAtIndex(function, FUNCTION_INDEX, name, length_of(name));
}

char *attribute_value(LLVMValueRef function, const char *name) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, FUNCTION_INDEX, name, length_of(name));
    unsigned length = 0;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return g_strndup(length ? value : "", length);
}

GPtrArray *attributes_list(LLVMValueRef function, const char *const *keywords) {
    GPtrArray *attributes = g_ptr_array_new();
    g_ptr_array_set_size(attributes, (int)LLVMGetAttributeCountAtIndex(function, FUNCTION_INDEX));
    LLVMGetAttributesAtIndex(function, FUNCTION_INDEX, (LLVMAttributeRef *)attributes->pdata);
    for (unsigned i = attributes->len; i-- > 0;)
        if (!LLVMIsStringAttribute(attributes->pdata[i]))
            g_ptr_array_remove_index(attributes, i);
    for (; *keywords; keywords++)
        if (attribute_has(function, *keywords))
            g_ptr_array_add(attributes, LLVMGetEnumAttributeAtIndex(function, FUNCTION_INDEX,
                                                                    attribute_kind(*keywords)));
    return attributes;
}

bool call_has_attribute(LLVMValueRef call, const char *keyword) {
    unsigned kind = attribute_kind(keyword);
    LLVMValueRef callee = direct_callee(call);
    return LLVMGetCallSiteEnumAttribute(call, FUNCTION_INDEX, kind) ||
           (callee && LLVMGetEnumAttributeAtIndex(callee, FUNCTION_INDEX, kind));
}

bool call_is_indirect(LLVMValueRef value) {
    LLVMValueRef callee =
        LLVMIsACallInst(value) || LLVMIsAInvokeInst(value) ? LLVMGetCalledValue(value) : NULL;
    return callee && !LLVMIsAConstant(callee) && !LLVMIsAInlineAsm(callee);
}

bool function_has_address(LLVMValueRef function) {
    FOR_EACH_USE (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (direct_callee(user) != function ||
            use != LLVMGetOperandUse(user, operand_count(user) - 1))
            return true;
    }
    return false;
}

unsigned block_length(LLVMBasicBlockRef block) {
    unsigned length = 0;
    FOR_EACH_INSTRUCTION (instruction, block)
        length++;
    return length;
}
