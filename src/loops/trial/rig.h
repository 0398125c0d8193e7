/* Made-up data for one shape of a nest, on which trials are compared and timed. */
#pragma once

#include "loops/model/model.h"
#include "support/error.h"

typedef bool (*TrialFunction)(const uint64_t *inputs);
typedef struct Rig Rig;

/* What a shape comes to. */
typedef struct {
    bool is_sound;         /* The model holds for it. */
    int64_t work, longest; /* See Extents. */
} Gauge;

/* The shape has a value for every size. */
Gauge shape_gauge(const Model *model, const Shape *shape);

/* It needs nothing of the model afterwards. Runs the original once. Fails if the data would be too
 * large. */
Rig *rig_new(const Model *model, const Shape *shape, TrialFunction original, GError **error);
void rig_free(Rig *rig);

/* Whether it does the work, and leaves what the original does: bit for bit, unless the nest's flags
 * allow other rounding. */
bool rig_compare(Rig *rig, TrialFunction trial);

/* Seconds for one call. */
double rig_time(Rig *rig, TrialFunction trial);

/* Of the original's one call; 0 if that was too short to tell. */
double rig_first_seconds(const Rig *rig);
