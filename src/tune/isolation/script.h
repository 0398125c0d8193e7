/* The shell script of a dossier. */
#pragma once

#include "tune/isolation/isolate.h"

#define SCRIPT_HEAD "#!/bin/sh\n# Written by hone."

/* Its exit status if the fault shows. */
#define SCRIPT_SHOWS 1

/* What the files of a culprit are named after. The caller frees it. */
char *script_stem(const Fault *fault, unsigned culprit);

/* Whether every step is LLVM's. */
bool script_can_be_stock(const Fault *fault);

/* The caller frees it. */
char *script_compose(const Project *project, const Fault *fault, bool is_stock);
