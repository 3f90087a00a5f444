#include "frontend/clang.h"

#include "base/child.h"
#include "base/memory_file.h"

#include <sys/wait.h>
#include <unistd.h>

/* The name under which clang reads the text. Its folder holds no file that #include could mean. */
#define CLANG_INPUT "/proc/self/fd/0"

bool clang_start(ClangRun *run, GStrv command, const char *action, GBytes *source, GError **error)
{
    g_auto(GStrv) words = g_strsplit(action, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, "-fno-color-diagnostics", "-fno-crash-diagnostics", "-o", "-",
                            CLANG_INPUT, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    int input = memory_file_new(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
    *run = (ClangRun){.output = memory_file_new("", 0), .messages = memory_file_new("", 0)};
    bool started =
        g_spawn_async_with_fds(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent, NULL,
                               &run->pid, input, run->output, run->messages, error);
    close(input);
    if (!started) {
        close(run->output);
        close(run->messages);
    }
    return started;
}

GBytes *clang_finish(ClangRun *run, char **warnings, GError **error)
{
    int status = 0;
    waitpid(run->pid, &status, 0);
    g_autoptr(GBytes) output = g_string_free_to_bytes(memory_file_take(run->output));
    g_autoptr(GString) messages = memory_file_take(run->messages);
    close(run->output);
    close(run->messages);
    g_strchomp(messages->str);

    if (WIFSIGNALED(status) || WEXITSTATUS(status) > 1)
        error_set(error, STATUS_CRASH, NULL, 0, "clang crashed:\n%s", messages->str);
    else if (WEXITSTATUS(status) != 0)
        error_set(error, STATUS_COMPILE_ERROR, NULL, 0, "%s", messages->str);
    else if (warnings)
        *warnings = g_strdup(messages->str);
    return status == 0 ? g_steal_pointer(&output) : NULL;
}

GBytes *clang_run(GStrv command, const char *action, GBytes *source, GError **error)
{
    ClangRun run;
    return clang_start(&run, command, action, source, error) ? clang_finish(&run, NULL, error)
                                                             : NULL;
}

GBytes *clang_skip_builtins(GBytes *output)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(output, &size);
    const char *marker = g_strrstr_len(text, (gssize)size, " 1 \"" CLANG_INPUT "\"");
    const char *end = marker ? memchr(marker, '\n', text + size - marker) : NULL;
    size_t start = end ? (size_t)(end + 1 - text) : 0;
    return g_bytes_new_from_bytes(output, start, size - start);
}
