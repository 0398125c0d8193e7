/* The commands hone-cc, hone-c++ and hone-fc. */
#pragma once

/* Returns the exit status, unless it becomes another program. A call with work to do moves into
 * clang (residence.h) with `preloads`; with NULL it stays in this process. */
int driver_main(char **argv, const char *preloads);
