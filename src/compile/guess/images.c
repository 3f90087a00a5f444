#include "compile/guess/images.h"

#include "base/list.h"
#include "compile/guess/text.h"
#include "compile/guess/types.h"

#define MOST_ACCESSES 500
#define IMAGE_WORDS "(?i)IMAGE|IMG|TEX"
#define POSITION_WORDS "(?i)(^|_)(POS|POSITION|COORDS?)($|_)"
/* A macro for more parameters may stand where the comma would. */
#define PARAMETER                                                                                  \
    "(?:[(,]\\s*(?:const\\s+)?|(?:_only|read_write)\\s+|\\b(?=image\\w+_t\\b))%s\\s+(\\w+)\\s*(?=" \
    "[,)])"

static const NameRule sampler_parts[] = {
    {"FILTER|INTERP", "CLK_FILTER_NEAREST"},
    {"ADDRESS|BORDER|EDGE|WRAP", "CLK_ADDRESS_CLAMP_TO_EDGE"},
    {".", "CLK_NORMALIZED_COORDS_FALSE"},
    {0},
};

static const NameRule queries[] = {
    {"WIDTH|COLS", "get_image_width"},
    {"HEIGHT|ROWS", "get_image_height"},
    {"DEPTH", "get_image_depth"},
    {0},
};

typedef struct {
    char *callee;
    GStrv arguments; /* the image comes first */
    const char *position;
    bool is_write;
} Access;

typedef struct {
    const char *code;
    GHashTable *parameters; /* name -> type, where that is one word and no number */
    Access *accesses;
    size_t n_accesses;
} Images;

static void images_clear(Images *images)
{
    FOR_EACH (access, images, accesses) {
        g_free(access->callee);
        g_strfreev(access->arguments);
    }
    g_free(images->accesses);
    g_hash_table_unref(images->parameters);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Images, images_clear)

/* Its type says so, or is hidden from a call that does. */
static bool is_image(const Images *images, const char *variable, const char *callee)
{
    const char *type = g_hash_table_lookup(images->parameters, variable);
    return type && (text_has(type, IMAGE_WORDS) || text_has(callee, IMAGE_WORDS));
}

static GHashTable *parameters_in(const char *code)
{
    GHashTable *types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) found =
        text_matches(code, PARAMETER, "(?!(?:" SCALAR_TYPE "\\d*|sampler_t)\\b)(\\w+)");
    for (size_t i = 0; i < found->len; i++) {
        GStrv groups = ((Match *)found->pdata[i])->groups;
        if (!g_hash_table_contains(types, groups[2]) || text_has(groups[1], IMAGE_WORDS))

            g_hash_table_insert(types, g_strdup(groups[2]), g_strdup(groups[1]));
    }
    return types;
}

static bool is_sampler(const char *code, const char *argument)
{
    return text_has(argument, "(?i)sampler|^smp") ||
           (text_has(argument, "\\A\\w+\\z") && text_has(code, "\\bsampler_t\\s+%s\\b", argument));
}

static bool is_operand(const char *code, size_t offset)
{
    while (offset > 0 && g_ascii_isspace(code[offset - 1]))
        offset--;
    return offset > 0 && strchr("=(,+-*/?", code[offset - 1]);
}

static Images images_in(const char *code)
{
    Images images = {code, parameters_in(code)};
    g_autoptr(GPtrArray) calls = text_matches(code, "\\b(\\w+)\\s*\\(\\s*(\\w+)\\s*,");
    for (size_t i = 0; i < calls->len && images.n_accesses < MOST_ACCESSES; i++) {
        const Match *call = calls->pdata[i];
        if (!is_image(&images, call->groups[2], call->groups[1]))
            continue;
        g_auto(GStrv) arguments = text_arguments(code + call->offset);
        size_t count = g_strv_length(arguments);
        if (count != 2 && count != 3)
            continue;
        bool is_write = count == 3 && !text_has(call->groups[1], "(?i)READ|LOAD|FETCH|SAMPLE") &&
                        !is_operand(code, call->offset) && !is_sampler(code, arguments[1]);
        const char *position = arguments[is_write ? 1 : count - 1];
        *list_add(&images, accesses) =
            (Access){g_strdup(call->groups[1]), g_steal_pointer(&arguments), position, is_write};
    }
    return images;
}

/* For positions whose type is missing too. */
static unsigned usual_dimensions(const Images *images)
{
    bool has_depth = text_has(images->code, "\\bimage3d_t\\b");
    if (has_depth || text_has(images->code, "\\bimage2d_t\\b"))
        return 2 + has_depth;
    FOR_EACH (access, images, accesses)
        has_depth |= text_has(access->position, "\\A\\w+\\s*\\([^,]*,[^,]*,\\s*+(?!0\\s*[,)])");
    return 2 + (has_depth || text_has(images->code, "get_global_id\\s*\\(\\s*2"));
}

/* 0 if the position does not show them. */
static unsigned dimensions_of(const char *code, const char *position)
{
    g_autofree char *cast = text_find(position, "(?:\\(\\s*|convert_)(?:int|float)([24])\\b");
    g_autofree char *variable = text_find(position, "\\A[\\s(]*(\\w++)(?!\\s*[(.])");
    g_autofree char *declared =
        variable ? text_find(code, "\\b(?:int|float)([24])\\s+%s\\b", variable) : NULL;
    const char *width = cast ? cast : declared;
    return !width ? 0 : *width == '2' ? 2 : 3;
}

static void offer_image_type(const Images *images, const char *name, GPtrArray *offers)
{
    g_autofree char *variables = types_variables(images->code, name);
    if (!variables || !text_has(images->code, PARAMETER, name))
        return;
    bool is_read = false;
    bool is_written = false;
    unsigned dimensions = 0;
    FOR_EACH (access, images, accesses) {
        if (!text_has(access->arguments[0], "^(%s)$", variables))
            continue;
        is_read |= !access->is_write;
        is_written |= access->is_write;
        dimensions = dimensions ? dimensions : dimensions_of(images->code, access->position);
    }
    if (!is_read && !is_written &&
        (!text_has(name, IMAGE_WORDS) || text_has(name, "(?i)PIXEL|TEXEL|ELEM")))
        return;
    const char *access = !is_written ? "read_only" : is_read ? "read_write" : "write_only";
    dimensions = dimensions ? dimensions : usual_dimensions(images);
    if (!text_has(images->code, "_only\\s+%s\\b", name))
        offer(offers, name, "%s image%ud_t", access, dimensions);
    offer(offers, name, "image%ud_t", dimensions);
}

static void offer_access(const Access *access, const char *name, GPtrArray *offers)
{
    if (access->is_write) {
        OFFER_EACH(offers, name, "write_imagef", "write_imagei", "write_imageui");
        return;
    }
    OFFER_EACH(offers, name, "read_imagef", "read_imagei", "read_imageui");
    /* An image that is also written takes no sampler. */
    g_autofree char *head = macro_head(name, 3);
    if (access->arguments[2])
        offer(offers, head, "read_imagef(x0,x2)");
}

static void offer_position(const Images *images, const char *name, GPtrArray *offers)
{
    bool is_flat = usual_dimensions(images) == 2;
    g_autofree char *call = text_find(images->code, "\\b%s\\s*(\\((?s:.){0,1000})", name);
    if (!call) {
        if (types_has_use(images->code, name))
            OFFER_EACH(offers, name, is_flat ? "int2" : "int4", "int2", "int4");
        return;
    }
    g_auto(GStrv) arguments = text_arguments(call);
    unsigned count = g_strv_length(arguments);
    g_autofree char *head = macro_head(name, count);
    const char *flat = "((int2)(x0,x1))";
    const char *deep = count > 2 ? "((int4)(x0,x1,x2,0))" : "((int4)(x0,x1,0,0))";
    if (count >= 2)
        OFFER_EACH(offers, head, is_flat ? flat : deep, flat, deep);
}

static void offer_query(const Images *images, const char *name, GPtrArray *offers)
{
    g_autofree char *variable = text_find(images->code, "\\b%s\\s*\\(\\s*(\\w+)\\s*\\)", name);
    if (!variable || !is_image(images, variable, name))
        return;
    offer_by_name(offers, name, queries);
    g_autofree char *head = macro_head(name, 1);
    offer(offers, head, "1");
}

void images_offer(const Evidence *evidence, const char *name, GPtrArray *offers)
{
    if (!text_has(evidence->code, IMAGE_WORDS))
        return;
    g_auto(Images) images = images_in(evidence->code);
    if (text_has(images.code, "\\bsampler_t\\s+\\w+\\s*=[^;]*\\b%s\\b", name))
        offer_by_name(offers, name, sampler_parts);
    bool is_position =
        images.n_accesses && text_has(name, POSITION_WORDS) && !text_has(name, IMAGE_WORDS);
    FOR_EACH (access, &images, accesses) {
        if (g_str_equal(access->callee, name))
            offer_access(access, name, offers);
        if (!access->is_write && access->arguments[2] && g_str_equal(access->arguments[1], name))
            offer_declaration(offers,
                              "constant sampler_t %s=CLK_NORMALIZED_COORDS_FALSE|CLK_ADDRESS_CLAMP|"
                              "CLK_FILTER_NEAREST;",
                              name);
        is_position |= text_has(access->position, "\\A%s\\s*\\(", name);
    }
    if (is_position)
        offer_position(&images, name, offers);
    offer_query(&images, name, offers);
    offer_image_type(&images, name, offers);
}
