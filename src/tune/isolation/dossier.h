/* A folder that reproduces a fault. docs/faults.md lists its files. */
#pragma once

#include "tune/isolation/isolate.h"

#define DOSSIER_SCRIPT "reproduce.sh"
#define DOSSIER_RECIPE ".recipe"

typedef struct {
    bool is_stock;     /* Its script compiles with opt and clang alone. */
    bool is_confirmed; /* The script was run, and the fault showed. */
} Dossier;

/* Replaces an earlier dossier, but no other folder that holds something. If `confirms`, it runs the
 * script, which removes the culprits' objects and the linked files. */
bool dossier_write(const Project *project, const Fault *fault, const char *folder, bool confirms,
                   Dossier *dossier, GError **error);

/* Fails if dossier_write would not replace the folder. */
bool dossier_check_folder(const char *folder, GError **error);
