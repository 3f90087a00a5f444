#include "frontend/mend.h"

#include "frontend/parse.h"
#include "frontend/prune.h"

/* An edit can bring an error to light that the first one hid. */
#define MAX_ROUNDS 8
#define MAX_NAMES_SHOWN 8
#define HALF_PRAGMA "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"

/* What goes before the edited text. */
typedef struct {
    bool enables_half;
    bool has_casts;
} Additions;

/* Where an error is. */
typedef struct {
    Outline *outline;
    Declaration *declaration;
    Token *token;
    Additions *additions;
} Spot;

static bool is_pointer(const Spot *spot)
{
    const Token *before = spot->token;
    while (before > spot->declaration->tokens && (before == spot->token || before->name))
        before--;
    return token_is(before, "*");
}

/* clang refuses any write to it then, so a variable that does change is not mended by mistake. */
static bool move_to_constant(const Spot *spot)
{
    bool is_const = declaration_specifier(spot->declaration, "const");
    if (is_pointer(spot) && declaration_specifier(spot->declaration, "constant"))
        token_prefix(spot->outline, spot->token, "__constant");
    else if (!is_pointer(spot) && is_const && !declaration_specifier(spot->declaration, "global"))
        token_prefix(spot->outline, spot->declaration->tokens, "__constant");
    else
        return false;
    return true;
}

static bool make_const(const Spot *spot)
{
    token_prefix(spot->outline, spot->declaration->tokens, "const");
    return true;
}

static bool make_static(const Spot *spot)
{
    Token *start = spot->token;
    while (start > spot->declaration->tokens && !token_is_keyword(start, "constant"))
        start--;
    if (start == spot->declaration->tokens)
        return false;
    token_prefix(spot->outline, start, "static");
    return true;
}

static bool respell(const Spot *spot, const char *from, const char *to)
{
    if (token_is(spot->token, from))
        spot->token->edit = to;
    return token_is(spot->token, from);
}

static bool drop_register(const Spot *spot)
{
    return respell(spot, "register", "");
}

static bool respell_asm(const Spot *spot)
{
    return respell(spot, "asm", "__asm__");
}

static bool enable_half(const Spot *spot)
{
    GBytes *text = spot->outline->text;
    spot->additions->enables_half =
        !g_strstr_len(g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text), "cl_khr_fp16");
    return spot->additions->enables_half;
}

/* Each argument is cast to the type of their sum, as C's operators would have it. `zero` joins that
 * sum, and makes it a float for the functions that take no integers. */
static const char common_type_macros[] =
    "#define __oclude_as(sum, x) (__typeof__(sum))(x)\n"
    "#define __oclude_1(f, zero, a) f(__oclude_as(zero + (a), a))\n"
    "#define __oclude_2(f, zero, a, b) f(__oclude_as(zero + (a) + (b), a), "
    "__oclude_as(zero + (a) + (b), b))\n"
    "#define __oclude_3(f, zero, a, b, c) f(__oclude_as(zero + (a) + (b) + (c), a), "
    "__oclude_as(zero + (a) + (b) + (c), b), __oclude_as(zero + (a) + (b) + (c), c))\n"
    "#define __oclude_mul24(a, b) mul24((int)(a), (int)(b))\n"
    "#define __oclude_mad24(a, b, c) mad24((int)(a), (int)(b), (int)(c))\n";

static bool use_common_type(const Spot *spot)
{
    static const struct {
        const char *names;
        const char *macro;
        const char *zero; /* NULL if the macro is the function's own */
    } functions[] = {
        {"mul24", "__oclude_mul24"},
        {"mad24", "__oclude_mad24"},
        {"min|max|abs_diff|add_sat|sub_sat|hadd|mul_hi", "__oclude_2", "0"},
        {"clamp", "__oclude_3", "0"},
        {"r?sqrt|cbrt|exp(2|10)?|log(2|10)?|a?(sin|cos|tan)h?|fabs|floor|ceil|round|rint|trunc",
         "__oclude_1", "0.0f"},
        {"fmin|fmax|powr?|fmod|atan2|hypot|copysign|step", "__oclude_2", "0.0f"},
        {"mad|fma|mix|smoothstep", "__oclude_3", "0.0f"},
    };
    Token *name = spot->token;
    const Declaration *around = spot->declaration;
    if (name + 2 >= around->tokens + around->n_tokens || !token_is(name + 1, "(") ||
        outline_declarers(spot->outline, name->text))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        g_autofree char *pattern = g_strdup_printf("^(%s)$", functions[i].names);
        if (!g_regex_match_simple(pattern, name->text, G_REGEX_RAW, 0))
            continue;
        g_autofree char *start =
            g_strdup_printf("(%s, %s,", name->text, functions[i].zero ? functions[i].zero : "");
        name->edit = functions[i].macro;
        name[1].edit =
            functions[i].zero ? g_string_chunk_insert(spot->outline->strings, start) : NULL;
        spot->additions->has_casts = true;
        return true;
    }
    return false;
}

typedef struct {
    const char *error; /* a pattern for clang's message */
    bool (*edit)(const Spot *spot);
    const char *departure;
} Remedy;

static const Remedy remedies[] = {
    {"program scope variable must reside in constant address space", move_to_constant,
     "a constant at program scope needs __constant; oclude adds it"},
    {"global sampler requires a const or constant *", make_const,
     "a sampler at program scope needs const; oclude adds it"},
    {"non-kernel function variable cannot be declared in constant address space", make_static,
     "a __constant variable in a function that is no kernel needs static, of OpenCL C 2.0; oclude "
     "adds it"},
    {"variables in the constant address space can only be declared in the outermost *", make_static,
     "a __constant variable in an inner block needs static, of OpenCL C 2.0; oclude adds it"},
    {"* does not support the 'register' storage class specifier", drop_register,
     "OpenCL C has no 'register'; oclude ignores it"},
    {"use of undeclared identifier 'asm'*", respell_asm,
     "OpenCL C has no 'asm'; oclude takes it for __asm__"},
    {"call to '*' is ambiguous", use_common_type,
     "the arguments' types fit several forms of a built-in; oclude casts them to a common type"},
    {"*half' is not allowed*", enable_half,
     "half needs '#pragma OPENCL EXTENSION cl_khr_fp16 : enable'; oclude adds it"},
    {"*half' requires cl_khr_fp16*", enable_half,
     "half needs '#pragma OPENCL EXTENSION cl_khr_fp16 : enable'; oclude adds it"},
};

typedef struct {
    const SourceRequest *request;
    Unit *unit;
    GPtrArray *pruned;  /* names */
    char *first_pruned; /* the error that began it */
} Mending;

static char *placed(const ParseError *error, const char *text)
{
    return g_strdup_printf("%s:%d: %s", error->file, error->line, text);
}

/* Each kind is noted at its first place. */
static void note(Unit *unit, const ParseError *error, const char *departure)
{
    FOR_EACH (noted, unit, departures)
        if (g_str_has_suffix(*noted, departure))
            return;
    *list_add(unit, departures) = placed(error, departure);
}

static bool remedy(const Mending *mending, const ParseError *error, const Spot *spot)
{
    for (size_t i = 0; i < G_N_ELEMENTS(remedies); i++) {
        if (g_pattern_match_simple(remedies[i].error, error->message) && remedies[i].edit(spot)) {
            note(mending->unit, error, remedies[i].departure);
            return true;
        }
    }
    return false;
}

static bool leave_out(Mending *mending, const ParseError *error, const Spot *spot)
{
    if (!mending->request->mending.trusts_source && !error_is_about_device(error->message))
        return false;
    prune(spot->outline, spot->declaration, mending->pruned);
    if (!mending->first_pruned)
        mending->first_pruned = placed(error, error->message);
    return true;
}

/* NULL when no error has a remedy. */
static GBytes *edit(Mending *mending, GBytes *text, const ParseErrors *errors)
{
    g_autoptr(Outline) outline = outline_new(text);
    g_autoptr(GHashTable) needed = prune_find_needed(outline, mending->request->mending.kernel);
    bool has_changed = false;
    Additions additions = {0};
    FOR_EACH (error, errors, errors) {
        Spot spot = {outline, .additions = &additions};
        spot.declaration = outline_find(outline, error->offset, &spot.token);
        if (!spot.declaration || declaration_is_removed(spot.declaration))
            continue;
        bool is_needed = g_hash_table_contains(needed, spot.declaration);
        has_changed |=
            (!is_needed && leave_out(mending, error, &spot)) || remedy(mending, error, &spot);
    }
    if (!has_changed)
        return NULL;
    g_autoptr(GBytes) edited = outline_write(outline);
    GString *whole = g_string_new(additions.enables_half ? HALF_PRAGMA : "");
    g_string_append(whole, additions.has_casts ? common_type_macros : "");
    g_string_append_len(whole, g_bytes_get_data(edited, NULL), (gssize)g_bytes_get_size(edited));
    return g_string_free_to_bytes(whole);
}

static void note_pruned(const Mending *mending)
{
    GString *text = g_string_new(mending->first_pruned);
    g_string_append(text, "; oclude leaves out what the kernel does not need");
    for (size_t i = 0; i < MIN(mending->pruned->len, MAX_NAMES_SHOWN); i++)
        g_string_append_printf(text, "%s %s", i ? "," : ":", (char *)mending->pruned->pdata[i]);
    if (mending->pruned->len > MAX_NAMES_SHOWN)
        g_string_append_printf(text, " and %u more", mending->pruned->len - MAX_NAMES_SHOWN);
    *list_add(mending->unit, departures) = g_string_free(text, false);
}

static void give_up(const ParseError *first, GError **error)
{
    g_autofree char *message = placed(first, first->message);
    if (error_is_about_vendor(first->message))
        error_set(error, STATUS_UNSUPPORTED, first->file, first->line,
                  "%s; oclude does not have the built-ins or the assembly of single vendors",
                  message);
    else
        error_set(error, STATUS_COMPILE_ERROR, first->file, first->line, "%s", message);
}

static GBytes *mend_in_rounds(Mending *mending, GBytes *source, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)mending->request->command + 1);
    g_strv_builder_add(builder, "-ferror-limit=0");
    g_auto(GStrv) options = g_strv_builder_end(builder);

    g_autoptr(GBytes) text = g_bytes_ref(source);
    for (int round = 0;; round++) {
        g_autoptr(Parse) parse = parse_new(options, text, error);
        if (!parse)
            return NULL;
        g_auto(ParseErrors) errors = parse_list_errors(parse);
        if (errors.n_errors == 0)
            return g_steal_pointer(&text);
        GBytes *edited = round < MAX_ROUNDS ? edit(mending, text, &errors) : NULL;
        if (!edited) {
            give_up(errors.errors, error);
            return NULL;
        }
        g_bytes_unref(text);
        text = edited;
    }
}

GBytes *mend_source(const SourceRequest *request, GBytes *text, Unit *unit, GError **error)
{
    g_autoptr(GPtrArray) pruned = g_ptr_array_new_with_free_func(g_free);
    Mending mending = {request, unit, pruned};
    GBytes *mended = mend_in_rounds(&mending, text, error);
    if (mending.first_pruned)
        note_pruned(&mending);
    g_free(mending.first_pruned);
    return mended;
}

GBytes *mend_extern_inline(GBytes *text)
{
    g_autoptr(Outline) outline = outline_new(text);
    FOR_EACH (declaration, outline, declarations) {
        Token *keyword = declaration_specifier(declaration, "inline");
        if (keyword && declaration_specifier(declaration, "extern"))
            keyword->edit = "";
    }
    return outline_write(outline);
}
