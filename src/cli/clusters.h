/* The options that send a command's work to a cluster. */
#pragma once

#include "cli/command.h"
#include "cluster/cluster.h"

typedef struct {
    char *port, *workers, *password, *errand;
} ClusterTyped;

void cluster_typed_clear(ClusterTyped *typed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClusterTyped, cluster_typed_clear)

#define CLUSTER_OPTIONS(typed)                                                                     \
    TEXT_OPTION("cluster", 0, (typed).port, "Run jobs on TaskVine workers that call this port",    \
                "PORT"),                                                                           \
        TEXT_OPTION("workers", 0, (typed).workers, "How many there will be", "N"),                 \
        TEXT_OPTION("password", 0, (typed).password, "The file with the workers' password",        \
                    "FILE"),                                                                       \
    {                                                                                              \
        ERRAND_OPTION, 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, (void *)&(typed).errand     \
    }

/* The cluster borrows from `typed`. */
bool cluster_read(ClusterTyped *typed, Cluster *cluster, GError **error);
