/* The way out of the usual slips on a command line. */
#pragma once

#include "cli/options.h"

/* What to do about `word`, which is no option of `command`. */
char *hint_for_option(Command command, const char *word);
/* Adds a line to the result's error, if a word that was taken for a file seems to be the cause. */
void hint_add_to_result(json_t *result, const Options *options, Status status);
