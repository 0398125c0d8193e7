/* One chore, for all the registers of one step. Steps here are as step_for_chore gives them. */
#pragma once

#include "loops/code/step.h"

void update_run(const Step *step, const Chore *chore);

/* Scalar replacement: loads a promoted chore's targets into the step's cells, and stores them
 * again. The step must be one of a clean stream. */
void update_open_cells(const Step *step, const Chore *chore);
void update_close_cells(const Step *step, const Chore *chore);

/* Whether several of the tile's iterations write one element. */
bool update_shares_cells(const Step *step, const Chore *chore);
