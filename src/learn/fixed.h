/* One recipe for all code, made of the subsequences that winners share. */
#pragma once

#include "learn/panel.h"

/* Improves `start` on the fold's training jurors, with about `candidates` subsequences. */
Recipe *fixed_breed(Panel *panel, Fold fold, const Recipe *start, unsigned candidates);
