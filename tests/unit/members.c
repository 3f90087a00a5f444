/* A member that its struct's table forgets would arrive as zero, without a sign. So libclang reads
 * the structs from the headers, and each is held against its table, down through all that it holds.
 */
#include "model/compile_protocol.h"
#include "model/run_protocol.h"

#include <clang-c/Index.h>

/* What the receiver works out for itself. */
static const char *const left_out[] = {"Launch.signature", "Signature.n_inputs", "Arg.leaves",
                                       "Arg.first_input", NULL};

typedef struct {
    const char *name;
    const Codec *codec;
    GString *forgotten;
    bool was_found;
} Table;

static char *take(CXString string)
{
    char *copy = g_strdup(clang_getCString(string));
    clang_disposeString(string);
    return copy;
}

static void check_struct(CXType type, const Codec *codec, GString *forgotten);

static enum CXVisitorResult check_field(CXCursor field, void *data)
{
    const Table *table = data;
    size_t offset = clang_Cursor_getOffsetOfField(field) / 8;
    for (const Member *member = table->codec->members; member->key; member++) {
        if (member->shape == MEMBER_LIST && member->length == offset)
            return CXVisit_Continue;
        if (member->offset != offset)
            continue;
        CXType type = clang_getCursorType(field);
        if (member->shape != MEMBER_VALUE)
            type =
                (member->shape == MEMBER_ARRAY ? clang_getElementType : clang_getPointeeType)(type);
        check_struct(type, member->codec, table->forgotten);
        return CXVisit_Continue;
    }
    g_autofree char *name = take(clang_getCursorSpelling(field));
    g_autofree char *path = g_strjoin(".", table->name, name, NULL);
    if (!g_strv_contains(left_out, path))
        g_string_append_printf(table->forgotten, "%s ", path);
    return CXVisit_Continue;
}

static void check_struct(CXType type, const Codec *codec, GString *forgotten)
{
    g_assert_cmpint(clang_Type_getSizeOf(type), ==, (long long)codec->size);
    g_autofree char *name = take(clang_getTypeSpelling(type));
    if (codec->members)
        g_assert_true(clang_Type_visitFields(clang_getCanonicalType(type), check_field,
                                             &(Table){name, codec, forgotten}));
}

static enum CXChildVisitResult check_if_named(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                              void *data)
{
    Table *table = data;
    g_autofree char *name = take(clang_getCursorSpelling(cursor));
    if (clang_getCursorKind(cursor) != CXCursor_TypedefDecl || !g_str_equal(name, table->name))
        return CXChildVisit_Continue;
    check_struct(clang_getCursorType(cursor), table->codec, table->forgotten);
    table->was_found = true;
    return CXChildVisit_Break;
}

static char *forgotten_by(CXTranslationUnit headers, const char *name, const Codec *codec)
{
    Table table = {name, codec, g_string_new(NULL)};
    clang_visitChildren(clang_getTranslationUnitCursor(headers), check_if_named, &table);
    g_assert_true(table.was_found);
    return g_string_free(table.forgotten, false);
}

static CXTranslationUnit parse_headers(CXIndex index)
{
    const char *source = g_getenv("OCLUDE_SOURCE");
    g_autofree char *flags = NULL;
    g_auto(GStrv) words = NULL;
    g_assert_true(g_spawn_command_line_sync("pkg-config --cflags glib-2.0 jansson", &flags, NULL,
                                            NULL, NULL));
    g_autofree char *folder = g_shell_quote(source ? source : ".");
    g_autofree char *line =
        g_strdup_printf("-resource-dir " CLANG_RESOURCE_DIR " -I%s/src %s", folder, flags);
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    static const char text[] = "#include \"model/compile_protocol.h\"\n"
                               "#include \"model/run_protocol.h\"\n";
    CXTranslationUnit headers = clang_parseTranslationUnit(
        index, "protocols.c", (const char *const *)words, (int)g_strv_length(words),
        &(struct CXUnsavedFile){"protocols.c", text, strlen(text)}, 1,
        CXTranslationUnit_SkipFunctionBodies);
    g_assert_true(headers && clang_getNumDiagnostics(headers) == 0);
    return headers;
}

static void test_members(void)
{
    const Table tables[] = {
        {"SourceRequest", compile_operation.request},
        {"Unit", compile_operation.reply},
        {"TextReply", preprocess_operation.reply},
        {"BitcodeRequest", instrument_operation.request},
        {"Facts", instrument_operation.reply},
        {"DocumentReply", devices_operation.reply},
        {"DeviceInfo", open_operation.request},
        {"BuildRequest", build_operation.request},
        {"BuildReply", build_operation.reply},
        {"CountRequest", count_operation.request},
        {"CountReply", count_operation.reply},
        {"TimeRequest", time_operation.request},
        {"Times", time_operation.reply},
        {"CheckRequest", check_operation.request},
        {"SaveRequest", save_operation.request},
    };
    CXIndex index = clang_createIndex(0, 1);
    CXTranslationUnit headers = parse_headers(index);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *forgotten = forgotten_by(headers, tables[i].name, tables[i].codec);
        g_assert_cmpstr(forgotten, ==, "");
    }

    const Codec careless = {MEMBERS(Term, MEMBER(Term, factor))};
    g_autofree char *forgotten = forgotten_by(headers, "Term", &careless);
    g_assert_cmpstr(forgotten, ==, "Term.value ");
    clang_disposeTranslationUnit(headers);
    clang_disposeIndex(index);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/codec/no-member-is-forgotten", test_members);
    return g_test_run();
}
