/* What oclude asks of oclude-compile. */
#pragma once

#include "base/channel.h"
#include "model/plan.h"
#include "model/unit.h"

/* A text that is preprocessed on its own. */
typedef struct {
    GStrv command;
    GBytes *source;
    GStrv definitions;
} SourcePart;

typedef struct {
    bool is_wanted;
    char *kernel;       /* what it does not need may be left out; NULL stands for all kernels */
    bool trusts_source; /* a driver has built it, so no error is a mistake */
} MendOptions;

typedef struct {
    GStrv command;        /* clang and its options */
    char *clang_identity; /* for the cache key alone */
    GBytes *source;
    GStrv definitions;
    bool only_bitcode; /* the unit needs none of its forms as text, which take more runs of clang */
    /* In place of the source: these are linked and mended, and the command compiles the result. */
    SourcePart *parts;
    size_t n_parts;
    MendOptions mending; /* for CUDA, its kernel is a template's instance to add */
    LanguageId language;
    /* For a front end that optimises the bitcode itself. */
    int level;
    bool with_variables;
} SourceRequest;
DECLARE_CODEC(SourceRequest, source_request)

typedef struct {
    GBytes *bitcode;
    Signature *signature;
    Plan plan;
} BitcodeRequest;

typedef struct {
    GBytes *bitcode;
    GStrv symbols; /* of the kernels to keep */
} ExcerptRequest;

typedef struct {
    GBytes *text;
} TextReply;

typedef struct {
    char *message;
    char *file; /* NULL when unknown */
    int line;
    int column;
} Diagnostic;

/* All errors of an OpenCL source as it stands. */
typedef struct {
    Diagnostic *errors;
    size_t n_errors;
    bool has_kernels;
} Diagnostics;
DECLARE_CODEC(Diagnostics, diagnostics)

extern const Operation diagnose_operation;    /* SourceRequest -> Diagnostics */
extern const Operation compile_operation;     /* SourceRequest -> Unit */
extern const Operation preprocess_operation;  /* SourceRequest -> TextReply */
extern const Operation dump_ast_operation;    /* SourceRequest -> TextReply */
extern const Operation native_operation;      /* SourceRequest -> TextReply */
extern const Operation disassemble_operation; /* BitcodeRequest -> TextReply */
extern const Operation excerpt_operation;     /* ExcerptRequest -> TextReply, of bitcode */
extern const Operation instrument_operation;  /* BitcodeRequest -> Facts */
