/* Each command is one row of a table, from which its name, its --help and what runs follow. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *name;
    Command command;
    json_t *(*run)(const Options *options, GString *out, Status *status);
    const char *synopsis;
    const char *purpose; /* a few words, for the list of commands */
    const char *description;
    const char *example; /* also in the command's man page, where a test runs it */
} CommandRow;

/* Profiling comes first. Ends in a row without `name`. */
extern const CommandRow command_table[];

const CommandRow *command_row(Command command);
/* NULL when `word` names none. */
const CommandRow *command_named(const char *word);
