/* Runs a command of oclude on files that stand for a recorded program: a driver has built them, and
 * several are linked. The result is JSON.
 *
 *     as_recorded 'OPTIONS OF THE FIRST FILE' 'OPTIONS OF THE SECOND'... -- ARGUMENTS OF OCLUDE
 *
 * A file's options are -DNAME=VALUE and -IFOLDER, with a space between two. */
#include "cli/command_table.h"

#include <stdio.h>

static LinkedFile linked_file(char *options)
{
    LinkedFile file = {g_ptr_array_new(), g_ptr_array_new()};
    for (char *word = NULL; (word = strsep(&options, " "));)
        if (*word)
            g_ptr_array_add(word[1] == 'D' ? file.definitions : file.include_folders, word + 2);
    return file;
}

static void linked_file_clear(void *file)
{
    g_ptr_array_unref(((LinkedFile *)file)->definitions);
    g_ptr_array_unref(((LinkedFile *)file)->include_folders);
}

int main(int argc, char **argv)
{
    g_autoptr(GArray) linked = g_array_new(false, false, sizeof(LinkedFile));
    g_array_set_clear_func(linked, linked_file_clear);
    int at = 1;
    for (; at < argc && !g_str_equal(argv[at], "--"); at++) {
        LinkedFile file = linked_file(argv[at]);
        g_array_append_val(linked, file);
    }
    g_auto(Options) options;
    g_assert_true(options_parse(&options, argc - at, argv + at, NULL));
    g_assert_cmpuint(options.job.files->len, ==, linked->len);
    options.job.linked = linked->len > 1 ? (LinkedFile *)linked->data : NULL;
    options.job.is_lenient = true;

    g_autoptr(GString) out = g_string_new(NULL);
    Status status = STATUS_OK;
    g_autoptr(json_t) result = command_row(options.command)->run(&options, out, &status);
    json_dumpf(result, stdout, 0);
    return status_exit_code(status);
}
