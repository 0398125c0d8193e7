/* `hone export`: prints, for each source, flags for clang, and a command with opt if that is
 * better. Everything else is a comment. */
#include "export/export.h"

#include "cli/command.h"
#include "cli/terminal.h"

#define NO_PASSES "-Xclang -disable-llvm-passes"

static char *spell_options(const Words *options, const char *before) {
    GString *text = g_string_new(NULL);
    for (const char *const *option = words_of(options); *option; option++)
        g_string_append_printf(text, "%s%s%s", text->len ? " " : "", before, *option);
    return g_string_free(text, false);
}

static char *spell_flags(const Export *export) {
    return spell_options(export->flags.back_options,
                         export->is_link ? "-Wl,-plugin-opt=" : "-mllvm ");
}

/* For the shell, with the user's own flags in CFLAGS and the object's name in OBJECT. */
static char *spell_command(const Export *export) {
    const char *name = export->entry->identity.source;
    g_autofree char *path = g_strconcat(*name == '-' ? "./" : "", name, NULL);
    g_autofree char *source = g_shell_quote(path);
    g_autofree char *own = spell_options(export->opt.opt_options, "");
    g_autofree char *flags = spell_options(export->opt.back_options, "-mllvm ");
    return g_strdup_printf("clang-22 $CFLAGS -c -emit-llvm " NO_PASSES " %s -o - |\n"
                           "  opt-22 -passes='%s' %s |\n"
                           "  clang-22 $CFLAGS -Qunused-arguments -c " NO_PASSES
                           " %s -x ir - -o \"$OBJECT\"",
                           source, export->opt.passes, own, flags);
}

static bool wants_opt(const Export *export, const char *form) {
    return export->opt.score < (form ? export->baseline : export->flags.score);
}

static Score score_of(const Export *export, const char *form) {
    return wants_opt(export, form)  ? export->opt.score
           : g_strcmp0(form, "opt") ? MIN(export->flags.score, export->baseline)
                                    : export->baseline;
}

static json_t *describe(const Export *export, const char *form) {
    g_autofree char *flags = export->obstacle ? NULL : spell_flags(export);
    g_autofree char *command = export->opt.passes ? spell_command(export) : NULL;
    const Entry *entry = export->entry;
    return json_pack("{so so so so so so sb so so so so so}", "source",
                     json_text(entry->identity.source), "target", json_text(entry->identity.target),
                     "objective", json_text(entry->objective), "baseline",
                     json_score(export->baseline), "score", json_score(score_of(export, form)),
                     "lock_score", json_score(entry->score), "remeasured", export->is_remeasured,
                     "flags", json_text(flags), "flags_score", json_score(export->flags.score),
                     "command", json_text(command), "command_score", json_score(export->opt.score),
                     "obstacle", json_text(export->obstacle));
}

static void print_export(const Export *export, const char *form) {
    const Entry *entry = export->entry;
    g_autofree char *source = terminal_name(entry->identity.source);
    g_autofree char *target = terminal_name(entry->identity.target);
    g_autofree char *objective = terminal_name(entry->objective);
    printf("# %s (%s): %s %.0f, and %.0f with hone\n", source, target, objective, export->baseline,
           entry->score);
    if (export->obstacle) {
        printf("# Not exported: %s.\n", export->obstacle);
    } else if (score_of(export, form) == export->baseline && export->is_remeasured) {
        puts("# Stock tools do no better than the baseline.");
    } else if (g_strcmp0(form, "opt") != 0 || !export->is_remeasured) {
        g_autofree char *flags = spell_flags(export);
        printf("# %.0f with these flags%s:\n%s\n", export->flags.score,
               export->is_link ? " for the link" : "", flags);
    }
    g_autofree char *command = wants_opt(export, form) ? spell_command(export) : NULL;
    if (command)
        printf("# %.0f with this command:\n%s\n", export->opt.score, command);
    putchar('\n');
}

static bool run(const char *const *argv, GError **error) {
    g_auto(Common) common = {};
    g_autofree char *form = NULL;
    const GOptionEntry entries[] = {
        TEXT_OPTION("as", 0, form, "Only clang's flags, or only a command with opt", "flags|opt"),
        {}};
    if (!command_parse(&command_export, argv, entries, &common, error))
        return false;
    if (form && !word_matches(form, "flags opt"))
        return fail(error, ERROR_USAGE, "--as '%s' is neither flags nor opt", form);
    g_autoptr(Lock) lock = NULL;
    g_autoptr(GPtrArray) chosen = command_choose_entries(&common, &lock, error);
    terminal_show_progress(&(Progress){"measuring with the stock tools"});
    g_autoptr(GPtrArray) exports = chosen ? export_entries(lock, chosen, g_strcmp0(form, "flags"),
                                                           (unsigned)common.jobs, error)
                                          : NULL;
    terminal_clear_progress();
    if (!exports)
        return false;
    json_auto_t *files = json_array();
    const char *obstacle = exports->len ? NULL : "the lock holds no recipe";
    bool has_any = false;
    for (unsigned i = 0; i < exports->len; i++) {
        const Export *export = exports->pdata[i];
        json_array_append_new(files, describe(export, form));
        has_any |= !export->obstacle;
        obstacle = obstacle && !*export->entry->recipe ? obstacle : export->obstacle;
    }
    if (!has_any)
        return fail(error, ERROR_FAILED, "nothing to export: %s", obstacle);
    if (common.json)
        json_print(json_pack("{sO}", "files", files));
    for (unsigned i = 0; !common.json && i < exports->len; i++)
        print_export(exports->pdata[i], form);
    return true;
}

const Subcommand command_export = {
    "export", "[SOURCE...]", "Print the best that stock clang and opt can replay of the lock", run};
