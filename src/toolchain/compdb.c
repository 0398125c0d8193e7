/* Reads a compilation database with Jansson. */
#include "toolchain/compdb.h"

#include "support/files.h"
#include "toolchain/drivers.h"

#include <jansson.h>
#include <string.h>

static const char LAUNCHERS[] = "ccache sccache distcc icecc";

static void command_free(void *data) {
    CompileCommand *command = data;
    g_free(command->directory);
    g_ptr_array_unref(command->arguments);
    g_free(command);
}

static Words *read_arguments(const json_t *entry) {
    Words *arguments = words_new();
    const json_t *list = json_object_get(entry, "arguments");
    for (size_t i = 0; json_is_string(json_array_get(list, i)); i++)
        words_add(arguments, json_string_value(json_array_get(list, i)));
    const char *line = json_string_value(json_object_get(entry, "command"));
    g_auto(GStrv) split = NULL;
    if (!list && line && g_shell_parse_argv(line, NULL, &split, NULL))
        words_add_all(arguments, (const char *const *)split);
    return arguments;
}

/* Removes the launchers and the compiler from the front, and returns the compiler's name. */
static char *take_compiler(Words *arguments) {
    while (arguments->len) {
        g_autofree char *name = g_path_get_basename(words_of(arguments)[0]);
        g_ptr_array_remove_index(arguments, 0);
        if (!word_matches(name, LAUNCHERS))
            return g_steal_pointer(&name);
    }
    return NULL;
}

/* CMake gives every C++20 file a list of the modules that it imports, but writes that only during
 * the build. For most files it is empty. */
static void drop_unwritten_module_map(Words *arguments, const char *directory) {
    for (unsigned i = arguments->len; i-- > 0;) {
        const char *word = words_of(arguments)[i];
        g_autofree char *map = *word == '@' && g_str_has_suffix(word, ".modmap")
                                   ? path_resolve(directory, word + 1)
                                   : NULL;
        if (map && !g_file_test(map, G_FILE_TEST_EXISTS))
            g_ptr_array_remove_index(arguments, i);
    }
}

static CompileCommand *read_command(const json_t *entry, const char *folder) {
    const char *directory = json_string_value(json_object_get(entry, "directory"));
    g_autoptr(Words) arguments = read_arguments(entry);
    g_autofree char *compiler = take_compiler(arguments);
    if (!directory || !compiler)
        return NULL;
    compiler_add_target(compiler, arguments);
    CompileCommand *command = g_new(CompileCommand, 1);
    *command = (CompileCommand){path_resolve(folder, directory), g_steal_pointer(&arguments),
                                driver_like(compiler)->name};
    drop_unwritten_module_map(command->arguments, command->directory);
    return command;
}

GPtrArray *compdb_read(const char *path, GError **error) {
    g_autofree char *file = g_file_test(path, G_FILE_TEST_IS_DIR)
                                ? path_resolve(path, "compile_commands.json")
                                : path_resolve(NULL, path);
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(file, &text, NULL, error))
        return NULL;
    json_error_t problem;
    json_auto_t *entries = json_loads(text_skip_mark(text), 0, &problem);
    if (!json_is_array(entries)) {
        fail(error, ERROR_FAILED, "%s:%d: %s", file, entries ? 1 : problem.line,
             entries ? "expected a list of compile commands" : problem.text);
        return NULL;
    }
    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func(command_free);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        CompileCommand *command = read_command(json_array_get(entries, i), folder);
        if (!command) {
            fail(error, ERROR_FAILED,
                 "%s: entry %zu needs a \"directory\", and \"arguments\" or a \"command\"", file,
                 i + 1);
            return NULL;
        }
        g_ptr_array_add(commands, command);
    }
    return g_steal_pointer(&commands);
}
