/* A module to experiment on: tests/programs/mixed.c, through clang's front end. */
#pragma once

#include "ir/machine.h"
#include "support/files.h"
#include "toolchain/plan.h"
#include "toolchain/stages.h"

typedef struct {
    Job *job;
    Machine *machine;
    LLVMModuleRef module;
} Sample;

/* Tests run in the project's root. */
static inline Sample sample_open(void) {
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_autofree char *bitcode = g_build_filename(scratch, "sample.bc", NULL);
    g_autoptr(GString) diagnostics = g_string_new(NULL);
    g_autoptr(Plan) plan =
        plan_ask(CLANG_C, WORDS("-Oz", "-c", "tests/programs/mixed.c"), scratch, NULL);
    Sample sample = {job_parse(words_of(plan->jobs->pdata[0]), ".")};
    stage_front_end(sample.job, bitcode, diagnostics, NULL);
    sample.machine = machine_new(&sample.job->target, NULL);
    sample.module = machine_load(sample.machine, bitcode, NULL);
    return sample;
}

static inline void sample_clear(Sample *sample) {
    LLVMDisposeModule(sample->module);
    machine_free(sample->machine);
    job_free(sample->job);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)
