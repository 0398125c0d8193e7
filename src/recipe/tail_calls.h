/* C promises no tail calls, but threaded interpreters, state machines and deep recursion rely on
 * the ones that clang makes, and would overflow their stack under a recipe that lost them. So no
 * recipe may lose a tail call that can repeat: one to a function of the caller's own type, either
 * through a pointer or round a cycle of such functions. */
#pragma once

#include "ir/machine.h"

/* Turns tail recursion into loops, and makes the other such calls `musttail`. */
bool tail_calls_hold(Machine *machine, LLVMModuleRef module, GError **error);

/* Makes them plain tail calls again, which the back end may decline as it would for clang. False if
 * none was held. */
bool tail_calls_release(LLVMModuleRef module);
