/* Follows the instructions that a program executes under QEMU's user-mode emulator, from its log.
 */
#pragma once

#include <glib.h>
#include <stdio.h>

/* In the run's environment: what QEMU must log, and the variable that names the file. */
#define TRACE_SETTING "QEMU_LOG=in_asm,exec,nochain"
#define TRACE_VARIABLE "QEMU_LOG_FILENAME"

typedef struct {
    double instructions;
    double bit_flips;      /* Between each instruction's word and the next one's. */
    bool has_other_widths; /* Some were not one word of 32 bits, so `bit_flips` means nothing. */
} Trace;

/* Reads to the end of the log. */
Trace trace_read(FILE *log);
