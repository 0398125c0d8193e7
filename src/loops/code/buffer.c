/* Each unit that needs the routines has a private copy. */
#include "loops/code/buffer.h"

#include "ir/routines.h"

static const char ROUTINES[] = {
#embed "buffer.ll"
    , 0};

LLVMValueRef buffer_borrow(const Code *code, Index bytes) {
    return routine_call(code->builder, ROUTINES, "hone.borrow", VALUES(index_value(code, bytes)));
}

void buffer_return(const Code *code, LLVMValueRef buffer) {
    routine_call(code->builder, ROUTINES, "hone.return", VALUES(buffer));
}
