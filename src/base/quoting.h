/* Users' text inside the source and the commands that oclude writes. */
#pragma once

/* As a string literal of C, with its quotes. */
char *quoted_for_c(const char *text);
/* As one word for a shell, with quotes only if it needs them. */
char *quoted_for_shell(const char *text);
