/* What only libclang can tell: the layout of arguments, the headers used, and where an error is. */
#pragma once

#include "base/status.h"
#include "model/compile_protocol.h"

typedef struct Parse Parse;

/* `options` are clang's, without the program. */
Parse *parse_new(GStrv options, GBytes *source, GError **error);
void parse_free(Parse *parse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parse, parse_free)

/* Gives a compile error the place of the first diagnostic, and a hint at a header or at CUDA. */
void parse_explain(const Parse *parse, GError **error);

typedef struct ParseError ParseError;

struct ParseError {
    char *message;
    char *file;
    int line;
    unsigned column;
    size_t offset;              /* in the text that was parsed, if that includes no file */
    ParseError *instantiations; /* of the templates that it is in, innermost first */
    size_t n_instantiations;
};

typedef struct {
    ParseError *errors;
    size_t n_errors;
} ParseErrors;

ParseErrors parse_list_errors(const Parse *parse);
void parse_errors_clear(ParseErrors *errors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParseErrors, parse_errors_clear)

void parse_diagnose(const Parse *parse, Diagnostics *diagnostics);

/* Appends the instances of the named function templates that the text between the offsets uses. */
void parse_list_instances(const Parse *parse, size_t start, size_t end, GHashTable *templates,
                          GPtrArray *instances);

/* The names of the functions that are defined as `extern inline`. */
GPtrArray *parse_list_extern_inline(const Parse *parse);

/* Gives each kernel its place and its arguments' types, and sorts them as the source has them. */
bool parse_describe_kernels(const Parse *parse, Unit *unit, GError **error);

typedef struct {
    GHashTable *header_macros; /* of clang's own header: name -> value, or NULL with parameters */
    GPtrArray *own;            /* names that the source declares, and nowhere uses for a built-in */
} SourceNames;

SourceNames parse_list_names(const Parse *parse);
void source_names_clear(SourceNames *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceNames, source_names_clear)

/* The syntax tree of the source and its headers, a line per node. */
char *parse_dump(const Parse *parse);

/* Calls back with each #include of the user's: the name as written, the path of the file that has
 * the directive (NULL for the source itself), and the path and contents of what was found. */
typedef void (*IncludeVisitor)(void *data, const char *name, const char *includer, const char *path,
                               GBytes *contents);
void parse_visit_includes(const Parse *parse, IncludeVisitor visitor, void *data);
