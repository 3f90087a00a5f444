/* Runs the clang program on source text. */
#pragma once

#include "base/status.h"

#define BITCODE_ACTION                                                                             \
    "-c -emit-llvm -fno-vectorize -fno-slp-vectorize -mllvm -sink-common-insts=false "             \
    "-gline-tables-only -fdebug-compilation-dir=. -fno-discard-value-names -cl-kernel-arg-info "   \
    "-Xclang -disable-lifetime-markers -ferror-limit=5 -Wuninitialized"

typedef struct {
    GPid pid;
    int output;
    int messages;
} ClangRun;

/* `command` is the program and its options; `action` is what to make, split at spaces. */
bool clang_start(ClangRun *run, GStrv command, const char *action, GBytes *source, GError **error);
/* Waits. On a compile error the message is clang's own; else its warnings go to `warnings`. */
GBytes *clang_finish(ClangRun *run, char **warnings, GError **error);
/* Both, without the warnings. */
GBytes *clang_run(GStrv command, const char *action, GBytes *source, GError **error);

/* The preprocessor's output from where the source starts, without clang's own header. */
GBytes *clang_skip_builtins(GBytes *output);
