#include "base/codec.h"

/* Where a member's values lie, and how many there are. */
typedef struct {
    char *first;
    size_t count;
} Values;

static Values values_of(const Member *member, const void *owner)
{
    char *place = (char *)owner + member->offset;
    g_assert(member->value_size == member->codec->size);
    switch (member->shape) {
    case MEMBER_POINTER:
        return (Values){*(char **)place, *(char **)place != NULL};
    case MEMBER_ARRAY:
        return (Values){place, member->length};
    case MEMBER_LIST:
        return (Values){*(char **)place, *(const size_t *)((const char *)owner + member->length)};
    default:
        return (Values){place, 1};
    }
}

static bool is_sequence(const Member *member)
{
    return member->shape == MEMBER_ARRAY || member->shape == MEMBER_LIST;
}

static bool is_zeros(const char *bytes, size_t size)
{
    return *bytes == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static json_t *encode_member(const Member *member, const void *owner)
{
    Values values = values_of(member, owner);
    bool is_inline = member->shape == MEMBER_VALUE || member->shape == MEMBER_ARRAY;
    if (values.count == 0 || (is_inline && !member->codec->members &&
                              is_zeros(values.first, values.count * member->value_size)))
        return NULL;
    if (!is_sequence(member))
        return codec_encode(member->codec, values.first);
    json_t *array = json_array();
    for (size_t i = 0; i < values.count; i++) {
        json_t *item = codec_encode(member->codec, values.first + i * member->value_size);
        json_array_append_new(array, item ? item : json_null());
    }
    return array;
}

json_t *codec_encode(const Codec *codec, const void *value)
{
    if (!codec->members)
        return codec->encode(value);
    json_t *object = json_object();
    for (const Member *member = codec->members; member->key; member++)
        json_object_set_new_nocheck(object, member->key, encode_member(member, value));
    return object;
}

static void decode_member(const Member *member, const json_t *json, void *owner)
{
    void **pointer = (void **)((char *)owner + member->offset);
    if (member->shape == MEMBER_POINTER)
        *pointer = g_malloc0(member->value_size);
    if (member->shape == MEMBER_LIST)
        *pointer = list_resized(NULL, (size_t *)((char *)owner + member->length),
                                json_array_size(json), member->value_size);
    Values values = values_of(member, owner);
    for (size_t i = 0; i < values.count; i++)
        codec_decode(member->codec, is_sequence(member) ? json_array_get(json, i) : json,
                     values.first + i * member->value_size);
}

void codec_decode(const Codec *codec, const json_t *json, void *value)
{
    if (!json || json_is_null(json))
        return;
    if (!codec->members)
        codec->decode(json, value);
    for (const Member *member = codec->members; member && member->key; member++) {
        const json_t *part = json_object_get(json, member->key);
        if (part)
            decode_member(member, part, value);
    }
}

void codec_clear(const Codec *codec, void *value)
{
    if (codec->clear)
        codec->clear(value);
    for (const Member *member = codec->members; member && member->key; member++) {
        Values values = values_of(member, value);
        bool owns_more = member->codec->members || member->codec->clear;
        for (size_t i = 0; owns_more && i < values.count; i++)
            codec_clear(member->codec, values.first + i * member->value_size);
        if (member->shape == MEMBER_POINTER || member->shape == MEMBER_LIST)
            g_free(values.first);
    }
    memset(value, 0, codec->size);
}

void *codec_new(const Codec *codec, const json_t *json)
{
    void *value = g_malloc0(MAX(codec->size, 1));
    codec_decode(codec, json, value);
    return value;
}

void *codec_copy(const Codec *codec, const void *value)
{
    g_autoptr(json_t) json = codec_encode(codec, value);
    return codec_new(codec, json);
}

void codec_free(const Codec *codec, void *value)
{
    if (value)
        codec_clear(codec, value);
    g_free(value);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type.
#define SCALAR_CODEC(name, Type, to_json, from_json, release)                                      \
    static json_t *encode_##name(const void *value)                                                \
    {                                                                                              \
        return to_json(*(Type const *)value);                                                      \
    }                                                                                              \
    static void decode_##name(const json_t *json, void *value)                                     \
    {                                                                                              \
        *(Type *)value = (Type)from_json(json);                                                    \
    }                                                                                              \
    const Codec name##_codec = {sizeof(Type), NULL, encode_##name, decode_##name, release}
// NOLINTEND(bugprone-macro-parentheses)

/* json_measure writes what is not finite as text. */
static double measure_value(const json_t *json)
{
    return json_is_string(json) ? g_ascii_strtod(json_string_value(json), NULL)
                                : json_number_value(json);
}

static char *text_value(const json_t *json)
{
    return g_strdup(json_string_value(json));
}

static json_t *blob_of(GBytes *bytes)
{
    return bytes ? json_blob(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
}

static json_t *raw_list_of(GStrv texts)
{
    return json_raw_list((const char *const *)texts);
}

static json_t *shared(const json_t *json)
{
    return json_incref((json_t *)json);
}

static void free_text(void *text)
{
    g_free(*(char **)text);
}

static void free_texts(void *texts)
{
    g_strfreev(*(GStrv *)texts);
}

static void free_bytes(void *bytes)
{
    g_bytes_unref(*(GBytes **)bytes);
}

static void free_json(void *json)
{
    json_decref(*(json_t **)json);
}

SCALAR_CODEC(bool, bool, json_boolean, json_is_true, NULL);
SCALAR_CODEC(int, int, json_integer, json_integer_value, NULL);
SCALAR_CODEC(unsigned, unsigned, json_integer, json_integer_value, NULL);
SCALAR_CODEC(int64, int64_t, json_integer, json_integer_value, NULL);
SCALAR_CODEC(double, double, json_measure, measure_value, NULL);
SCALAR_CODEC(text, char *, json_text, text_value, free_text);
SCALAR_CODEC(raw, char *, json_raw, json_raw_value, free_text);
SCALAR_CODEC(raw_strv, GStrv, raw_list_of, json_raw_list_value, free_texts);
SCALAR_CODEC(bytes, GBytes *, blob_of, json_blob_value, free_bytes);
SCALAR_CODEC(json, json_t *, shared, shared, free_json);

const Codec empty_codec = {0, (const Member[]){{0}}};
