/* Loads and stores of one register. No lane touches memory unless its mask lets it. */
#pragma once

#include "loops/code/step.h"

LLVMValueRef access_address(const Scene *scene, const Term *element, const Box *point);

/* Whether the element is an expanded scalar's that needs no mask. */
bool access_is_padded(const Scene *scene, const Term *element);

LLVMValueRef access_load(const Step *step, const Term *element, Spot spot, LLVMValueRef mask);
void access_store(const Step *step, const Term *element, Spot spot, LLVMValueRef value,
                  LLVMValueRef mask);

/* Of values that need no mask, from an address that is aligned for one lane. */
LLVMValueRef access_load_plain(const Code *code, LLVMTypeRef type, unsigned lanes,
                               LLVMValueRef pointer);
void access_store_plain(const Code *code, LLVMValueRef value, LLVMValueRef pointer);

enum { LINE_BYTES = 64 };

void access_prefetch(const Code *code, LLVMValueRef pointer, bool is_written);
