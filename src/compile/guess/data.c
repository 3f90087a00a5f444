#include "compile/guess/data.h"

#include "compile/guess/text.h"
#include "compile/guess/types.h"

/* Of four bytes each, that is a quarter of the constant memory that every device has. */
#define TABLE_LENGTH 4096
#define TABLE_EDGE 64
#define LIST_LENGTH 256
#define MEMBER_LENGTH 16
#define SUBSCRIPT "(\\s*\\[(?:[^\\[\\]]|(?-1))*\\])"
#define COUNTING_WORDS                                                                             \
    "(?i)^(n|[ijk]|n[xyz]|id|type)$|num|count|size|len|dim|stride|step|offset|index|idx|width|"    \
    "height|depth|rows|cols|flag|start|end"

/* That which the statement of the table's first use names last before it. */
static char *element_type(const char *code, const char *name)
{
    char *type = text_find(code,
                           "\\b(u?(?:char|short|int)|float)\\d*\\b(?:(?!\\b" SCALAR_TYPE
                           ")[^;{}])*?\\b%s\\s*\\[",
                           name);
    return type ? type : g_strdup("float");
}

/* A table's last element differs from the rest, or the optimiser would remove its reads. */
bool data_offer_table(const Evidence *evidence, const char *name, GPtrArray *offers)
{
    const char *code = evidence->code;
    if (job_language(evidence->job) != LANGUAGE_OPENCL)
        return false;
    if (text_has(code, "\\[\\s*\\]\\s*=\\s*\\{\\s*%s\\s*\\}", name)) {
        offer(offers, name, "[0 ... %d]=1,2", LIST_LENGTH - 2);
        return true;
    }
    if (!text_has(code, "(?<![.>])\\b%s\\s*\\[", name))
        return false;
    /* Memory that the kernel writes is no table, and nothing tells what it is. */
    if (text_has(code, "\\b%s" SUBSCRIPT "+\\s*[-+*/|&^]?=(?!=)", name))
        return true;
    g_autofree char *likely = element_type(code, name);
    const char *types[] = {likely, "int", "float", "float4"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (text_has(code, "\\b%s" SUBSCRIPT "{2}", name))
            offer_declaration(offers, "constant %s %s[%d][%d]={[0 ... %d]={[0 ... %d]=1,2}};",
                              types[i], name, TABLE_EDGE, TABLE_EDGE, TABLE_EDGE - 1,
                              TABLE_EDGE - 2);
        else
            offer_declaration(offers, "constant %s %s[%d]={[0 ... %d]=1,2};", types[i], name,
                              TABLE_LENGTH, TABLE_LENGTH - 2);
    }
    return true;
}

static bool is_integer(const char *code, const char *member)
{
    return text_has(member, "%s", COUNTING_WORDS) ||
           text_has(code,
                    "(?:\\[|\\bu?int\\s+\\w+\\s*=|\\bfor\\s*\\([^;]*;|[%%^]|<<|>>)[^;\\]]*(?:\\.|->"
                    ")%s\\b|"
                    "(?:\\.|->)%s\\s*(?:[%%^]|<<|>>|&(?!&)|\\|(?!\\|))",
                    member, member);
}

/* `scalar` is the type of all members, or NULL to go by the use of each. */
static char *members_of(const char *code, const GPtrArray *uses, const char *scalar)
{
    GString *members = g_string_new(NULL);
    for (size_t i = 0; i < uses->len; i++) {
        const char *member = ((Match *)uses->pdata[i])->groups[2];
        if (text_has(members->str, " %s[;\\[]", member))
            continue;
        bool is_vector = text_has(code, "(?:\\.|->)%s" SUBSCRIPT "?\\." SWIZZLE "\\b", member);
        const char *likely = !is_vector && is_integer(code, member) ? "int" : "float";
        g_string_append_printf(members, "%s%s %s", scalar ? scalar : likely, is_vector ? "4" : "",
                               member);
        if (text_has(code, "(?:\\.|->)%s\\s*\\[", member))
            g_string_append_printf(members, "[%d]", MEMBER_LENGTH);
        g_string_append_c(members, ';');
    }
    return g_string_free(members, false);
}

void data_offer_struct(const Evidence *evidence, const char *name, GPtrArray *offers)
{
    const char *code = evidence->code;
    g_autofree char *variables = types_variables(code, name);
    if (!variables || text_has(name, "^" SCALAR_TYPE "\\d+$"))
        return;
    g_autoptr(GPtrArray) uses =
        text_matches(code, "\\b(?:%s)" SUBSCRIPT "*\\s*(?:\\.|->)\\s*([A-Za-z_]\\w*)", variables);
    bool is_struct = uses->len && text_has(code, "\\bstruct\\s+%s\\b", name);
    for (size_t i = 0; i < uses->len; i++)
        is_struct |= !text_has(((Match *)uses->pdata[i])->groups[2], "^" SWIZZLE "$");
    const char *scalars[] = {NULL, "int", "float"};
    for (size_t i = 0; is_struct && i < G_N_ELEMENTS(scalars); i++) {
        g_autofree char *members = members_of(code, uses, scalars[i]);
        offer_declaration(offers, "typedef struct %s{%s}%s;", name, members, name);
    }
}
