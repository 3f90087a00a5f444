/* Users' text inside the source that oclude writes. */
#pragma once

/* As a string literal of C, with its quotes. */
char *quoted_for_c(const char *text);
