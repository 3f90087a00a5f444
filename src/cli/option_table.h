/* Each option is one row of a table, from which parsing, --help and completion follow. Commands may
 * give one name different rows. */
#pragma once

#include "cli/options.h"
#include "model/settings.h"

typedef struct Option Option;
/* Yields false for a value that is no `value`. */
typedef bool OptionReader(Options *options, const Option *option, const char *text);

struct Option {
    char letter;
    const char *name;
    const char *value; /* its placeholder; NULL for a switch */
    unsigned commands;
    OptionReader *take;
    size_t field;    /* offset in Options */
    Setting setting; /* what it affects; tests/unit/options.c holds each row to its word */
    const char *help;
};

/* Ends in a row without `take`. */
extern const Option option_table[];

#define FOR_OPTIONS(option, command)                                                               \
    for (const Option *(option) = option_table; (option)->take; (option)++)                        \
        if ((option)->commands & (command))

/* As in "-k, --kernel NAME". */
char *option_spelling(const Option *option);
