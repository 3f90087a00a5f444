#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool wants_colour(int fd)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(fd) && !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

Style output_style(void)
{
    struct winsize window = {0};
    (void)ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return (Style){wants_colour(STDOUT_FILENO), g_get_charset(NULL), window.ws_col};
}

static void print_message(const char *label, const char *colour, const char *text)
{
    bool coloured = wants_colour(STDERR_FILENO);
    (void)fprintf(stderr, "oclude: %s%s:%s %s\n", coloured ? colour : "", label,
                  coloured ? "\033[0m" : "", text);
}

bool output_write(const void *data, size_t size)
{
    if ((size == 0 || fwrite(data, 1, size, stdout) == size) && fflush(stdout) == 0)
        return true;
    print_message("cannot write the output", "\033[1;31m", g_strerror(errno));
    return false;
}

void output_messages(const json_t *result)
{
    size_t i = 0;
    json_t *warning = NULL;
    json_array_foreach (json_object_get(result, "warnings"), i, warning)
        print_message("warning", "\033[1;33m", json_string_value(warning));
    const json_t *error = json_object_get(result, "error");
    if (error)
        print_message(json_get_text(result, "status"), "\033[1;31m",
                      json_get_text(error, "message"));
}

void output_note(const char *text)
{
    (void)fprintf(stderr, "oclude: %s\n", text);
}
