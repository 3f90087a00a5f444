/* Results go to stdout; warnings, errors and progress to stderr. */
#pragma once

#include "report/report.h"

Style output_style(void);
/* False, with a message, when stdout cannot take it. */
bool output_write(const void *data, size_t size);
/* A result's warnings and error. */
void output_messages(const json_t *result);
void output_note(const char *text);
