/* A job builds the program itself, since a run may need any of its files. */
#include "study/remote.h"

bool study_send(Study *study, const json_t *errands, GError **error) {
    const Options *options = study->options;
    const Project *project = study->project;
    project_announce(project, cluster_activity(&options->cluster));
    g_autoptr(Shipment) shipment = shipment_new(&options->cluster, project->journal, error);
    g_autoptr(Words) made = build_list_made(project->build, NULL);
    json_auto_t *answers = shipment && shipment_add_project(shipment, made, error)
                               ? shipment_send(shipment, options->argv, (const char *const[]){NULL},
                                               errands, study->deadline, project->store, error)
                               : NULL;
    return answers && study_check_time(study, error);
}
