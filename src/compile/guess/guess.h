/* What a host program would have supplied for a source: macros, declarations, folders of headers,
 * and files in front of it. Each guess is tried on clang, and stays if that then has less to
 * complain of. */
#pragma once

#include "compile/compiler.h"

/* The options, such as "-DTILE=64" and "-I../include"; empty if none helps. */
GPtrArray *guess_options(const Compiler *compiler);
/* For the compile error of a job without --guess: lists the names that are missing. */
void guess_explain(const Compiler *compiler, GError **error);
