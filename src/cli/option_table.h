/* Each option is one row of a table, from which parsing and --help follow. Commands may give one
 * name different rows. */
#pragma once

#include "cli/options.h"

typedef struct Option Option;

struct Option {
    char letter;
    const char *name;
    const char *value; /* its placeholder; NULL for a switch */
    unsigned commands;
    /* Yields false for a value that is no `value`. */
    bool (*take)(Options *options, const Option *option, const char *text);
    size_t field; /* offset in Options */
    const char *help;
};

/* Ends in a row without `take`. */
extern const Option option_table[];

#define FOR_OPTIONS(option, command)                                                               \
    for (const Option *(option) = option_table; (option)->take; (option)++)                        \
        if ((option)->commands & (command))

/* As in "-k, --kernel NAME". */
char *option_spelling(const Option *option);
