#include "cli/help.h"

#include "cli/command_table.h"
#include "cli/option_table.h"
#include "report/table.h"

#define HELP_COLUMN 26

static const Style page = {.width = 80};

char *help_invocation(Command command)
{
    return g_strjoin(" ", PACKAGE, command == COMMAND_KERNEL ? NULL : command_row(command)->name,
                     NULL);
}

static void append_entry(GString *out, const char *term, const char *meaning)
{
    bool fits = strlen(term) + 4 <= HELP_COLUMN;
    if (!fits)
        g_string_append_printf(out, "  %s\n", term);
    g_string_append_printf(out, "  %-*s%s", HELP_COLUMN - 2, fits ? term : "", meaning);
    print_end(out, page, HELP_COLUMN);
}

static void append_options(GString *out, const char *title, Command command, bool of_profiling)
{
    g_string_append_printf(out, "\n%s:\n", title);
    FOR_OPTIONS (option, command) {
        g_autofree char *spelling = option_spelling(option);
        if ((option->commands & COMMAND_KERNEL) ? of_profiling : !of_profiling)
            append_entry(out, spelling, option->help);
    }
}

void help_append(GString *out, Command command)
{
    const CommandRow *row = command_row(command);
    bool is_profiling = command == COMMAND_KERNEL;
    g_autofree char *invocation = help_invocation(command);
    g_string_append_printf(out, "Usage: %s %s [OPTION...]\n%s\n%s", invocation, row->synopsis,
                           is_profiling ? "       oclude COMMAND [ARGUMENT...]\n" : "",
                           row->description);
    print_end(out, page, 0);
    if (is_profiling) {
        g_string_append(out, "\nCommands, each with a --help of its own:\n");
        for (const CommandRow *other = row + 1; other->name; other++)
            append_entry(out, other->name, other->purpose);
    }
    append_options(out, "Options", command, is_profiling);
    if (!is_profiling)
        append_options(out, "Options shared with plain oclude", command, true);
    g_string_append_printf(out, "\nExample:\n%s %s\n", invocation, row->example);
    g_string_append_printf(out, "\nMore: man %s\n", g_strdelimit(invocation, " ", '-'));
}
