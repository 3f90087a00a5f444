/* Splits the options of clBuildProgram as drivers do. The recorder shares this file. */
#pragma once

/* A list that ends in NULL, in one block for free(); NULL without memory. */
char **option_words(const char *options);
