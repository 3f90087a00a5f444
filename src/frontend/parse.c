#include "frontend/parse.h"

#include "frontend/layout.h"

#define UNSAVED_NAME "/nonexistent/kernel.cl"

struct Parse {
    CXIndex index;
    CXTranslationUnit unit;
};

Parse *parse_new(GStrv options, GBytes *source, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)options);
    /* Without its own headers, libclang quietly takes OpenCL's types for int. */
    g_strv_builder_add_many(builder, "-isystem", CLANG_RESOURCE_DIR "/include", NULL);
    g_auto(GStrv) args = g_strv_builder_end(builder);

    struct CXUnsavedFile file = {UNSAVED_NAME, g_bytes_get_data(source, NULL),
                                 g_bytes_get_size(source)};
    g_autoptr(Parse) parse = g_new0(Parse, 1);
    parse->index = clang_createIndex(false, false);
    if (clang_parseTranslationUnit2(
            parse->index, UNSAVED_NAME, (const char *const *)args, (int)g_strv_length(args), &file,
            1, CXTranslationUnit_DetailedPreprocessingRecord, &parse->unit) != CXError_Success) {
        error_set(error, STATUS_COMPILE_ERROR, NULL, 0,
                  "libclang cannot parse the source with these options");
        return NULL;
    }
    return g_steal_pointer(&parse);
}

void parse_free(Parse *parse)
{
    if (!parse)
        return;
    clang_disposeTranslationUnit(parse->unit);
    clang_disposeIndex(parse->index);
    g_free(parse);
}

static char *presumed_file(CXSourceLocation location, int *line)
{
    CXString file;
    unsigned number = 0;
    clang_getPresumedLocation(location, &file, &number, NULL);
    *line = (int)number;
    return take_string(file);
}

static size_t offset_of(CXSourceLocation location)
{
    unsigned offset = 0;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

static ParseError read_diagnostic(CXDiagnostic diagnostic)
{
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    ParseError error = {take_string(clang_getDiagnosticSpelling(diagnostic)),
                        .offset = offset_of(location)};
    error.file = presumed_file(location, &error.line);
    clang_getExpansionLocation(location, NULL, NULL, &error.column, NULL);
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        g_autofree char *text = take_string(clang_getDiagnosticSpelling(note));
        if (g_str_has_suffix(text, "requested here") || g_str_has_prefix(text, "called by"))
            *list_add(&error, instantiations) = read_diagnostic(note);
    }
    return error;
}

ParseErrors parse_list_errors(const Parse *parse)
{
    ParseErrors errors = {0};
    for (unsigned i = 0; i < clang_getNumDiagnostics(parse->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parse->unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            *list_add(&errors, errors) = read_diagnostic(diagnostic);
        clang_disposeDiagnostic(diagnostic);
    }
    return errors;
}

static enum CXChildVisitResult find_kernel(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                           void *has_kernels)
{
    if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor))
        return CXChildVisit_Continue;
    /* libclang shows the attribute of a kernel only in print. */
    g_autofree char *text = take_string(clang_getCursorPrettyPrinted(cursor, NULL));
    *(bool *)has_kernels = strstr(text, "kernel");
    return *(bool *)has_kernels ? CXChildVisit_Break : CXChildVisit_Continue;
}

void parse_diagnose(const Parse *parse, Diagnostics *diagnostics)
{
    g_auto(ParseErrors) found = parse_list_errors(parse);
    FOR_EACH (each, &found, errors)
        *list_add(diagnostics, errors) = (Diagnostic){g_strdup(each->message), g_strdup(each->file),
                                                      each->line, (int)each->column};
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), find_kernel,
                        &diagnostics->has_kernels);
}

void parse_errors_clear(ParseErrors *errors)
{
    FOR_EACH (error, errors, errors) {
        g_free(error->message);
        g_free(error->file);
        parse_errors_clear(&(ParseErrors){error->instantiations, error->n_instantiations});
    }
    g_free(errors->errors);
}

typedef struct {
    size_t start;
    size_t end;
    GHashTable *templates;
    GPtrArray *instances;
} InstanceVisit;

/* libclang spells a function's template arguments only when it prints the whole declaration. */
static char *instance_name(CXCursor function, const char *name)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_FullyQualifiedName, true);
    g_autofree char *text = take_string(clang_getCursorPrettyPrinted(function, policy));
    clang_PrintingPolicy_dispose(policy);
    g_autofree char *pattern =
        g_strdup_printf("(\\w+::)*\\b\\Q%s\\E(<([^<>]|(?2))*>)(?=\\()", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

static enum CXChildVisitResult visit_instance(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                              void *data)
{
    const InstanceVisit *visit = data;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    if (offset_of(clang_getRangeEnd(extent)) < visit->start ||
        offset_of(clang_getRangeStart(extent)) > visit->end)
        return CXChildVisit_Continue;
    CXCursor meant = clang_getCursorReferenced(cursor);
    g_autofree char *name =
        cursor.kind == CXCursor_DeclRefExpr ? take_string(clang_getCursorSpelling(meant)) : NULL;
    char *instance =
        name && g_hash_table_contains(visit->templates, name) ? instance_name(meant, name) : NULL;
    if (instance)
        g_ptr_array_add(visit->instances, instance);
    return CXChildVisit_Recurse;
}

void parse_list_instances(const Parse *parse, size_t start, size_t end, GHashTable *templates,
                          GPtrArray *instances)
{
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), visit_instance,
                        &(InstanceVisit){start, end, templates, instances});
}

void parse_explain(const Parse *parse, GError **error)
{
    g_auto(ParseErrors) found = parse_list_errors(parse);
    bool lacks_header = false;
    bool is_cuda = false;
    FOR_EACH (each, &found, errors) {
        is_cuda |= strstr(each->message, "'__global__'") || strstr(each->message, "'__device__'");
        lacks_header = lacks_header || g_str_has_suffix(each->message, "file not found");
    }

    int line = found.errors ? found.errors->line : 0;
    g_autoptr(GError) unplaced = g_steal_pointer(error);
    error_set(error, status_of(unplaced), line ? found.errors->file : NULL, line, "%s",
              unplaced->message);
    if (lacks_header)
        error_append(error, "\nName the header's folder with -I FOLDER.");
    else if (is_cuda)
        error_append(error, "\nThis looks like CUDA; name the file .cu, or pass --language cuda.");
}

static enum CXChildVisitResult visit_extern_inline(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                                   void *names)
{
    if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
        clang_Cursor_isFunctionInlined(cursor) &&
        clang_Cursor_getStorageClass(cursor) == CX_SC_Extern)
        g_ptr_array_add(names, take_string(clang_getCursorSpelling(cursor)));
    return CXChildVisit_Continue;
}

GPtrArray *parse_list_extern_inline(const Parse *parse)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), visit_extern_inline, names);
    return names;
}

typedef struct {
    Unit *unit;
    size_t n_placed; /* the kernels before this one are done, and in order */
} KernelVisit;

static enum CXChildVisitResult visit_kernel(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                            void *data)
{
    KernelVisit *visit = data;
    if (clang_getCursorKind(cursor) != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor))
        return CXChildVisit_Continue;
    g_autofree char *name = take_string(clang_getCursorSpelling(cursor));
    for (size_t i = visit->n_placed; i < visit->unit->n_kernels; i++) {
        Signature kernel = visit->unit->kernels[i];
        if (!g_str_equal(kernel.name, name) ||
            (size_t)clang_Cursor_getNumArguments(cursor) != kernel.n_args)
            continue;
        kernel.place.file = presumed_file(clang_getCursorLocation(cursor), &kernel.place.line);
        for (unsigned arg = 0; arg < kernel.n_args; arg++)
            layout_describe_argument(clang_getCursorType(clang_Cursor_getArgument(cursor, arg)),
                                     &kernel.args[arg]);
        visit->unit->kernels[i] = visit->unit->kernels[visit->n_placed];
        visit->unit->kernels[visit->n_placed++] = kernel;
        break;
    }
    return CXChildVisit_Continue;
}

bool parse_describe_kernels(const Parse *parse, Unit *unit, GError **error)
{
    KernelVisit visit = {unit};
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), visit_kernel, &visit);
    return visit.n_placed == unit->n_kernels ||
           fail(error, STATUS_UNSUPPORTED,
                "libclang does not find the kernel '%s' that clang compiled",
                unit->kernels[visit.n_placed].name);
}

typedef struct {
    CXTranslationUnit unit;
    IncludeVisitor visitor;
    void *data;
} IncludeVisit;

static enum CXChildVisitResult visit_include(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                             void *data)
{
    IncludeVisit *visit = data;
    if (clang_getCursorKind(cursor) != CXCursor_InclusionDirective)
        return CXChildVisit_Continue;
    CXFile from = NULL;
    CXFile found = clang_getIncludedFile(cursor);
    clang_getFileLocation(clang_getCursorLocation(cursor), &from, NULL, NULL, NULL);
    /* clang's own header comes from no file, or from its full one. */
    if (!from || !found)
        return CXChildVisit_Continue;

    g_autofree char *name = take_string(clang_getCursorSpelling(cursor));
    g_autofree char *includer = take_string(clang_getFileName(from));
    if (g_str_has_suffix(includer, "/opencl-c.h"))
        return CXChildVisit_Continue;
    g_autofree char *path = take_string(clang_getFileName(found));
    size_t size = 0;
    const char *text = clang_getFileContents(visit->unit, found, &size);
    g_autoptr(GBytes) contents = g_bytes_new_static(text, text ? size : 0);
    visit->visitor(visit->data, name, g_str_equal(includer, UNSAVED_NAME) ? NULL : includer, path,
                   contents);
    return CXChildVisit_Continue;
}

void parse_visit_includes(const Parse *parse, IncludeVisitor visitor, void *data)
{
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), visit_include,
                        &(IncludeVisit){parse->unit, visitor, data});
}

static bool is_the_users(CXCursor cursor)
{
    CXSourceLocation location = clang_getCursorLocation(cursor);
    int line = 0;
    g_autofree char *file = presumed_file(location, &line);
    return line > 0 && !clang_Location_isInSystemHeader(location) &&
           !clang_isPreprocessing(cursor.kind);
}

typedef struct {
    SourceNames names;
    GHashTable *declared; /* borrows from names.own */
    GHashTable *built_in;
} NameVisit;

static bool is_users_definition(CXCursor cursor)
{
    CXCursor definition = clang_getCursorDefinition(cursor);
    return !clang_Cursor_isNull(definition) &&
           !clang_Location_isInSystemHeader(clang_getCursorLocation(definition));
}

static char *macro_value(CXCursor macro)
{
    if (clang_Cursor_isMacroFunctionLike(macro))
        return NULL;
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(macro);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(unit, clang_getCursorExtent(macro), &tokens, &count);
    GString *value = g_string_new(NULL);
    for (unsigned i = 1; i < count; i++) {
        g_autofree char *token = take_string(clang_getTokenSpelling(unit, tokens[i]));
        g_string_append_printf(value, " %s", token);
    }
    clang_disposeTokens(unit, tokens, count);
    return g_string_free(value, false);
}

static enum CXChildVisitResult visit_name(CXCursor cursor, CXCursor parent, void *data)
{
    NameVisit *visit = data;
    if (cursor.kind == CXCursor_MacroDefinition &&
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        g_hash_table_insert(visit->names.header_macros,
                            take_string(clang_getCursorSpelling(cursor)), macro_value(cursor));
    if (parent.kind == CXCursor_TranslationUnit && !is_the_users(cursor))
        return CXChildVisit_Continue;

    if (cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_TypeRef) {
        CXCursor meant = clang_getCursorReferenced(cursor);
        if (!is_users_definition(meant))
            g_hash_table_add(visit->built_in, take_string(clang_getCursorSpelling(meant)));
    } else if (clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_LabelStmt) {
        g_autofree char *name = take_string(clang_getCursorSpelling(cursor));
        /* A struct without a name is spelt with its place. */
        if (*name && !strchr(name, ' ') && !g_hash_table_contains(visit->declared, name)) {
            g_hash_table_add(visit->declared, name);
            g_ptr_array_add(visit->names.own, g_steal_pointer(&name));
        }
    }
    return CXChildVisit_Recurse;
}

SourceNames parse_list_names(const Parse *parse)
{
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) built_in = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    NameVisit visit = {{g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        g_ptr_array_new_with_free_func(g_free)},
                       declared,
                       built_in};
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), visit_name, &visit);
    for (size_t i = visit.names.own->len; i-- > 0;)
        if (g_hash_table_contains(built_in, visit.names.own->pdata[i]))
            g_ptr_array_remove_index(visit.names.own, i);
    return visit.names;
}

void source_names_clear(SourceNames *names)
{
    g_hash_table_unref(names->header_macros);
    g_ptr_array_unref(names->own);
}

typedef struct {
    GString *text;
    int depth;
} DumpVisit;

static enum CXChildVisitResult visit_node(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                          void *data)
{
    DumpVisit *visit = data;
    if (visit->depth == 0 && !is_the_users(cursor))
        return CXChildVisit_Continue;
    int line = 0;
    g_autofree char *file = presumed_file(clang_getCursorLocation(cursor), &line);
    g_autofree char *kind = take_string(clang_getCursorKindSpelling(cursor.kind));
    g_autofree char *name = take_string(clang_getCursorSpelling(cursor));
    g_autofree char *type = take_string(clang_getTypeSpelling(clang_getCursorType(cursor)));
    g_string_append_printf(visit->text, "%*s%s%s%s", 2 * visit->depth, "", kind, *name ? " " : "",
                           name);
    if (*type)
        g_string_append_printf(visit->text, " '%s'", type);
    g_string_append_printf(visit->text, " <%s:%d>\n", visit->depth ? "line" : file, line);
    clang_visitChildren(cursor, visit_node, &(DumpVisit){visit->text, visit->depth + 1});
    return CXChildVisit_Continue;
}

char *parse_dump(const Parse *parse)
{
    GString *text = g_string_new(NULL);
    clang_visitChildren(clang_getTranslationUnitCursor(parse->unit), visit_node,
                        &(DumpVisit){text, 0});
    return g_string_free(text, false);
}
