/* Jobs on other machines, through CCTools' Makeflow and TaskVine. A job is a run of this very hone,
 * with an errand in JSON. It gives back its store, and an answer in JSON. */
#pragma once

#include "store/store.h"
#include "support/json.h"

typedef struct {
    unsigned port; /* 0 if there is no cluster. */
    unsigned workers;
    const char *password; /* The file. */
    const char *errand;   /* The file, in a job; otherwise NULL. */
} Cluster;

#define ERRAND_OPTION "errand"

/* From a job's working directory: what shipment_given named to the sender. */
#define GIVEN "../given"

/* Some jobs that are sent together. */
typedef struct Shipment Shipment;

/* Its files go into a new folder in `scratch`. */
Shipment *shipment_new(const Cluster *cluster, const char *scratch, GError **error);
void shipment_free(Shipment *shipment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shipment, shipment_free)

/* Where to put a file that every job is to find as GIVEN/`name`. The caller frees it. */
char *shipment_given(const Shipment *shipment, const char *name);

/* Jobs then run in a copy of the working directory without some files, and otherwise in an empty
 * one. */
bool shipment_add_project(Shipment *shipment, const Words *left_out, GError **error);

/* Runs `hone ARGV` once for each errand, and merges the jobs' stores into `store`. `options` go
 * before any `--`. Returns an array of answers, with null for a job that had not ended by the
 * deadline or at a signal. Fails if a job does. */
json_t *shipment_send(Shipment *shipment, const char *const *argv, const char *const *options,
                      const json_t *errands, double deadline, Store *store, GError **error);

/* What to tell the user while the jobs run. It is interned. */
const char *cluster_activity(const Cluster *cluster);

/* The job's side. */
json_t *cluster_read_errand(const Cluster *cluster, GError **error);
bool cluster_write_answer(const Cluster *cluster, const json_t *answer, GError **error);
