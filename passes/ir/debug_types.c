#include "ir/debug_types.h"

#include <llvm-c/DebugInfo.h>

#define MAX_DEPTH 32
#define MOST_POINTERS 64

static LLVMMetadataKind kind_of(LLVMValueRef node)
{
    return LLVMGetMetadataKind(LLVMValueAsMetadata(node));
}

/* LLVM 16's C API gives neither a node's tag nor its encoding. */
static bool shows(LLVMValueRef node, const char *pattern)
{
    char *text = LLVMPrintValueToString(node);
    bool is_shown = g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
    LLVMDisposeMessage(text);
    return is_shown;
}

static char *string_operand(LLVMValueRef node, unsigned index)
{
    unsigned length = 0;
    LLVMValueRef operand = LLVMGetOperand(node, index);
    const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;
    return g_strndup(length ? text : "", length);
}

static char *name_of(LLVMValueRef type)
{
    return string_operand(type, DEBUG_SCOPE_NAME);
}

static size_t size_of(LLVMValueRef type)
{
    return LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / 8;
}

static LLVMValueRef base_of(LLVMValueRef type)
{
    return LLVMGetOperand(type, DEBUG_TYPE_BASE);
}

static bool is_derived(LLVMValueRef type)
{
    return type && kind_of(type) == LLVMDIDerivedTypeMetadataKind;
}

static bool is_pointer(LLVMValueRef type)
{
    return is_derived(type) && shows(type, "tag: DW_TAG_\\w*(pointer|reference|member)_type");
}

LLVMValueRef debug_underlying(LLVMValueRef type)
{
    while (is_derived(type) && !is_pointer(type))
        type = base_of(type);
    return type;
}

bool debug_pointee(LLVMValueRef type, LLVMValueRef *pointee)
{
    type = debug_underlying(type);
    *pointee = is_derived(type) ? base_of(type) : NULL;
    return is_derived(type);
}

bool debug_is_const(LLVMValueRef type)
{
    for (; is_derived(type) && !is_pointer(type); type = base_of(type))
        if (shows(type, "tag: DW_TAG_const_type"))
            return true;
    return false;
}

static Type *basic_type(LLVMValueRef type)
{
    return type_new(shows(type, "DW_ATE_float")            ? TYPE_FLOAT
                    : shows(type, "DW_ATE_(unsigned|UTF)") ? TYPE_UINT
                    : shows(type, "DW_ATE_boolean")        ? TYPE_BOOL
                                                           : TYPE_INT,
                    size_of(type));
}

static void add_enumerators(Type *integer, LLVMValueRef enumerators)
{
    for (int i = 0; i < LLVMGetNumOperands(enumerators); i++) {
        char *text = LLVMPrintValueToString(LLVMGetOperand(enumerators, i));
        const char *number = g_strrstr(text, "value: ");
        int64_t value = number ? g_ascii_strtoll(number + strlen("value: "), NULL, 10) : 0;
        g_array_append_val(integer->enumerators, value);
        LLVMDisposeMessage(text);
    }
}

/* Where in the whole value a part lies. */
typedef struct {
    GArray *pointers;
    const char *path;
    size_t offset;
    int depth;
} Position;

static Type *convert(LLVMValueRef declared, Position at);

static bool holds_only_pointers(const Type *type)
{
    return type->element ? holds_only_pointers(type->element) : type->kind == TYPE_POINTER;
}

/* The members of a base class count as the class's own. */
static bool add_members(Type *record, LLVMValueRef type, size_t start, Position at)
{
    LLVMValueRef members = LLVMGetOperand(type, DEBUG_TYPE_ELEMENTS);
    for (int i = 0; members && i < LLVMGetNumOperands(members); i++) {
        LLVMValueRef member = LLVMGetOperand(members, i);
        if (!is_derived(member) || !shows(member, "tag: DW_TAG_(member|inheritance),") ||
            (LLVMDITypeGetFlags(LLVMValueAsMetadata(member)) &
             (LLVMDIFlagStaticMember | LLVMDIFlagBitField)))
            continue;
        size_t offset = start + LLVMDITypeGetOffsetInBits(LLVMValueAsMetadata(member)) / 8;
        if (shows(member, "tag: DW_TAG_inheritance")) {
            if (!add_members(record, debug_underlying(base_of(member)), offset, at))
                return false;
            continue;
        }
        g_autofree char *given = name_of(member);
        g_autofree char *name =
            *given ? g_strdup(given) : g_strdup_printf("anonymous%u", record->fields->len);
        g_autofree char *path = g_strconcat(at.path, ".", name, NULL);
        GArray *pointers = record->kind == TYPE_UNION ? NULL : at.pointers;
        g_autoptr(Type) inner =
            convert(base_of(member), (Position){pointers, path, at.offset + offset, at.depth + 1});
        if (!inner)
            return false;
        if (!pointers || !holds_only_pointers(inner))
            type_add_field(record, name, offset, g_steal_pointer(&inner));
    }
    return true;
}

/* CUDA's vectors and narrow floats are structs in its headers, and numbers to their users. */
static Type *as_built_in(Type *record, const char *name)
{
    bool is_vector = g_regex_match_simple(
        "^(u?(char|short|int|long|longlong)|float|double)[1-4]$|^__(half|nv_bfloat16)2$", name, 0,
        0);
    Type *plain = NULL;
    if (g_str_equal(name, "__half") || g_str_equal(name, "__nv_bfloat16")) {
        plain = type_new(TYPE_FLOAT, record->size);
        plain->is_brain_float = !g_str_equal(name, "__half");
    } else if (is_vector && record->fields->len == (size_t)(name[strlen(name) - 1] - '0') &&
               type_is_scalar(type_field(record, 0)->type) &&
               record->size == record->fields->len * type_field(record, 0)->type->size) {
        plain = type_new_sequence(record->fields->len % 2 ? TYPE_ARRAY : TYPE_VECTOR,
                                  type_copy(type_field(record, 0)->type), record->fields->len);
    }
    if (plain)
        type_free(record);
    return plain ? plain : record;
}

static Type *record_type(LLVMValueRef type, Position at)
{
    g_autofree char *name = name_of(type);
    g_autoptr(Type) record =
        type_new(shows(type, "tag: DW_TAG_union_type") ? TYPE_UNION : TYPE_STRUCT, size_of(type));
    return add_members(record, type, 0, at) ? as_built_in(g_steal_pointer(&record), name) : NULL;
}

static int64_t axis_length(LLVMValueRef axes, int index)
{
    int64_t count = 0;
    LLVMValueRef length = LLVMGetOperand(LLVMGetOperand(axes, index), 0);
    return length && ir_constant(length, &count) ? MAX(count, 0) : 0;
}

static Type *array_type(LLVMValueRef type, int axis, Position at)
{
    LLVMValueRef axes = LLVMGetOperand(type, DEBUG_TYPE_ELEMENTS);
    if (axis == LLVMGetNumOperands(axes))
        return convert(base_of(type), at);
    Type *element = array_type(type, axis + 1, (Position){NULL, "", 0, at.depth + 1});
    int64_t count = axis_length(axes, axis);
    for (int64_t i = 0; element && at.pointers && count <= MOST_POINTERS && i < count; i++) {
        g_autofree char *path = g_strdup_printf("%s[%d]", at.path, (int)i);
        type_free(
            array_type(type, axis + 1,
                       (Position){at.pointers, path, at.offset + i * element->size, at.depth}));
    }
    bool is_vector = LLVMDITypeGetFlags(LLVMValueAsMetadata(type)) & LLVMDIFlagVector;
    return element ? type_new_sequence(is_vector ? TYPE_VECTOR : TYPE_ARRAY, element, count) : NULL;
}

static Type *convert(LLVMValueRef declared, Position at)
{
    LLVMValueRef type = debug_underlying(declared);
    if (!type || at.depth > MAX_DEPTH)
        return NULL;
    if (is_derived(type)) {
        if (at.pointers && at.pointers->len < MOST_POINTERS)
            g_array_append_val(at.pointers,
                               ((DebugPointer){g_strdup(at.path), at.offset, declared}));
        return type_new(TYPE_POINTER, sizeof(uint64_t));
    }
    if (kind_of(type) == LLVMDIBasicTypeMetadataKind)
        return size_of(type) > 0 && size_of(type) <= 8 ? basic_type(type) : NULL;
    if (kind_of(type) != LLVMDICompositeTypeMetadataKind)
        return NULL;
    if (shows(type, "tag: DW_TAG_array_type"))
        return array_type(type, 0, at);
    if (!shows(type, "tag: DW_TAG_enumeration_type"))
        return size_of(type) ? record_type(type, at) : NULL;
    Type *integer = base_of(type) ? convert(base_of(type), at) : type_new(TYPE_INT, size_of(type));
    if (integer && LLVMGetOperand(type, DEBUG_TYPE_ELEMENTS))
        add_enumerators(integer, LLVMGetOperand(type, DEBUG_TYPE_ELEMENTS));
    return integer;
}

Type *debug_layout(LLVMValueRef type, GArray *pointers)
{
    return convert(type, (Position){pointers, ""});
}

char *debug_type_name(LLVMValueRef type)
{
    if (!type || kind_of(type) == LLVMDISubroutineTypeMetadataKind)
        return g_strdup("void");
    GString *text = g_string_new(NULL);
    g_autofree char *name = name_of(type);
    bool is_array = !*name && !is_derived(type) && shows(type, "tag: DW_TAG_array_type");
    g_autofree char *inner = !*name && (is_derived(type) || is_array)
                                 ? debug_type_name(base_of(type))
                             : *name ? g_strdup(name)
                                     : g_strdup("(unnamed)");
    g_string_append_printf(text, "%s%s", inner, !*name && is_pointer(type) ? "*" : "");
    LLVMValueRef axes = is_array ? LLVMGetOperand(type, DEBUG_TYPE_ELEMENTS) : NULL;
    for (int i = 0; axes && i < LLVMGetNumOperands(axes); i++)
        g_string_append_printf(text, "[%" G_GINT64_FORMAT "]", axis_length(axes, i));
    return g_string_free(text, false);
}

LLVMValueRef debug_node_of(LLVMValueRef global)
{
    LLVMMetadataRef node = LLVMIsAFunction(global) ? LLVMGetSubprogram(global) : NULL;
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef entry = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(entry) == LLVMDIGlobalVariableExpressionMetadataKind)
            node = LLVMDIGlobalVariableExpressionGetVariable(entry);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return node ? LLVMMetadataAsValue(LLVMGetTypeContext(LLVMTypeOf(global)), node) : NULL;
}

char *debug_full_name(LLVMValueRef node)
{
    bool is_variable = kind_of(node) == LLVMDIGlobalVariableMetadataKind;
    g_autofree char *own =
        string_operand(node, is_variable ? DEBUG_VARIABLE_NAME : DEBUG_SCOPE_NAME);
    GString *name = g_string_new(own);
    for (LLVMValueRef scope = LLVMGetOperand(node, is_variable ? 0 : DEBUG_SCOPE_PARENT);
         scope && kind_of(scope) == LLVMDINamespaceMetadataKind;
         scope = LLVMGetOperand(scope, DEBUG_SCOPE_PARENT)) {
        g_autofree char *part = name_of(scope);
        if (*part)
            g_string_prepend(g_string_prepend(name, "::"), part);
    }
    return g_string_free(name, false);
}
