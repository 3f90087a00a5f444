#include "frontend/layout.h"

char *take_string(CXString string)
{
    char *copy = g_strdup(clang_getCString(string));
    clang_disposeString(string);
    return copy ? copy : g_strdup("");
}

static Type *type_of(CXType type);

static enum CXVisitorResult add_field(CXCursor field, void *data)
{
    Type *record = data;
    g_autofree char *name = take_string(clang_getCursorSpelling(field));
    g_autofree char *stand_in = g_strdup_printf("anonymous%u", record->fields->len);
    type_add_field(record, *name && !strchr(name, '(') ? name : stand_in,
                   clang_Cursor_getOffsetOfField(field) / 8, type_of(clang_getCursorType(field)));
    return CXVisit_Continue;
}

static enum CXChildVisitResult add_enumerator(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                              void *type)
{
    if (clang_getCursorKind(cursor) == CXCursor_EnumConstantDecl) {
        int64_t value = clang_getEnumConstantDeclValue(cursor);
        g_array_append_val(((Type *)type)->enumerators, value);
    }
    return CXChildVisit_Continue;
}

static Type *record_of(CXType type)
{
    bool is_union = clang_getCursorKind(clang_getTypeDeclaration(type)) == CXCursor_UnionDecl;
    Type *record = type_new(is_union ? TYPE_UNION : TYPE_STRUCT, clang_Type_getSizeOf(type));
    clang_Type_visitFields(type, add_field, record);
    return record;
}

static Type *enum_of(CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    Type *integer = type_of(clang_getEnumDeclIntegerType(declaration));
    clang_visitChildren(declaration, add_enumerator, integer);
    return integer;
}

/* What has no size, such as void, is taken as bytes. */
static Type *type_of(CXType type)
{
    type = clang_getCanonicalType(type);
    long long size = clang_Type_getSizeOf(type);
    if (type.kind == CXType_IncompleteArray)
        return type_new_sequence(TYPE_ARRAY, type_of(clang_getElementType(type)), 0);
    if (size < 0 || type.kind == CXType_Void)
        return type_new(TYPE_UINT, 1);
    switch (type.kind) {
    case CXType_Bool:
        return type_new(TYPE_BOOL, size);
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
        return type_new(TYPE_INT, size);
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
        return type_new(TYPE_UINT, size);
    case CXType_Half:
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double:
        return type_new(TYPE_FLOAT, size);
    case CXType_Pointer:
        return type_new(TYPE_POINTER, size);
    case CXType_Enum:
        return enum_of(type);
    case CXType_Record:
        return record_of(type);
    case CXType_Atomic:
        return type_of(clang_Type_getValueType(type));
    case CXType_Vector:
    case CXType_ExtVector:
    case CXType_ConstantArray:
        return type_new_sequence(type.kind == CXType_ConstantArray ? TYPE_ARRAY : TYPE_VECTOR,
                                 type_of(clang_getElementType(type)), clang_getNumElements(type));
    default:
        return type_new_sequence(TYPE_ARRAY, type_new(TYPE_UINT, 1), size);
    }
}

/* Depth and multi-sample images belong to extensions for sharing with graphics. */
static ArgKind describe_image(CXType type, Arg *arg)
{
    g_autofree char *spelling = take_string(clang_getTypeSpelling(type));
    for (size_t shape = 0; shape < IMAGE_SHAPES; shape++) {
        g_autofree char *name = g_strconcat(image_shapes[shape].name, "_t", NULL);
        if (strstr(spelling, name)) {
            arg->image = &image_shapes[shape];
            return ARG_IMAGE;
        }
    }
    return ARG_UNSUPPORTED;
}

static ArgKind describe(CXType type, Arg *arg)
{
    if (type.kind == CXType_OCLSampler)
        return ARG_SAMPLER;
    if (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW)
        return describe_image(type, arg);
    if (type.kind == CXType_Pipe ||
        (type.kind >= CXType_OCLEvent && type.kind <= CXType_OCLReserveID))
        return ARG_UNSUPPORTED;

    /* A parameter written as an array is a pointer all the same. */
    Space space = arg->space;
    arg->type = type_of(space == SPACE_PRIVATE        ? type
                        : type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                                      : clang_getElementType(type));
    return space == SPACE_PRIVATE ? ARG_VALUE : space == SPACE_LOCAL ? ARG_LOCAL : ARG_BUFFER;
}

void layout_describe_argument(CXType type, Arg *arg)
{
    arg->kind = describe(clang_getCanonicalType(type), arg);
    /* An image's real channel type comes with its format, at launch. */
    if (!arg->type)
        arg->type = type_new(TYPE_FLOAT, sizeof(float));
}
