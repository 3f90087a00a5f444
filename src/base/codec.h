/* Structs to JSON and back, for the socket and the cache. One table per struct names its members,
 * and the compiler checks each name and picks the conversion from the member's type:
 *
 *     const Codec site_codec = {MEMBERS(Site, MEMBER(Site, kind), LIST(Site, inputs))};
 *
 * The same table releases and copies the struct. Members that are
 * zero are left out of the JSON. Both ends are the same build, so this is no stored format. */
#pragma once

#include "base/json.h"
#include "base/list.h"

typedef struct Codec Codec;

typedef enum { MEMBER_VALUE, MEMBER_POINTER, MEMBER_ARRAY, MEMBER_LIST } MemberShape;

typedef struct {
    const char *key;
    MemberShape shape;
    const Codec *codec; /* of one value */
    size_t value_size;
    size_t offset;
    size_t length; /* of an array; for a list, the offset of its length */
} Member;

struct Codec {
    size_t size;
    const Member *members; /* up to one without a key; NULL if the next two do the work */
    json_t *(*encode)(const void *value);
    void (*decode)(const json_t *json, void *value);
    void (*clear)(void *value); /* releases what `members` do not; may be NULL */
};

extern const Codec bool_codec, int_codec, unsigned_codec, int64_codec, double_codec, text_codec,
    bytes_codec, json_codec;
/* A string that keeps bytes which are not UTF-8, such as a path. */
extern const Codec raw_codec;
/* A GStrv of such strings. */
extern const Codec raw_strv_codec;
/* For a request or a reply that says nothing. */
extern const Codec empty_codec;

// clang-format off
#define CODEC_FOR(value)                                                                           \
    _Generic(value, bool: bool_codec, int: int_codec, unsigned: unsigned_codec,                    \
             int64_t: int64_codec, uint64_t: int64_codec, double: double_codec,                    \
             char *: text_codec, const char *: text_codec, GBytes *: bytes_codec,                  \
             json_t *: json_codec)
#define CODEC_FIELD(Type, name) (((Type *)0)->name)
#define CODEC_MEMBER(Type, name, shape, codec, value, length)                                            \
    {#name, shape, &(codec), sizeof(value), offsetof(Type, name), length}
// clang-format on

#define MEMBER_AS(Type, name, codec)                                                               \
    CODEC_MEMBER(Type, name, MEMBER_VALUE, codec, CODEC_FIELD(Type, name), 0)
#define POINTER_TO(Type, name, codec)                                                              \
    CODEC_MEMBER(Type, name, MEMBER_POINTER, codec, *CODEC_FIELD(Type, name), 0)
#define LIST_OF(Type, name, codec)                                                                 \
    CODEC_MEMBER(Type, name, MEMBER_LIST, codec, *CODEC_FIELD(Type, name), offsetof(Type, n_##name))
#define MEMBER(Type, name) MEMBER_AS(Type, name, CODEC_FOR(CODEC_FIELD(Type, name)))
#define LIST(Type, name) LIST_OF(Type, name, CODEC_FOR(*CODEC_FIELD(Type, name)))
#define ARRAY(Type, name)                                                                          \
    CODEC_MEMBER(Type, name, MEMBER_ARRAY, CODEC_FOR(*CODEC_FIELD(Type, name)),                    \
                 *CODEC_FIELD(Type, name), G_N_ELEMENTS(CODEC_FIELD(Type, name)))
#define MEMBERS(Type, ...) .size = sizeof(Type), .members = ((const Member[]){__VA_ARGS__, {0}})

json_t *codec_encode(const Codec *codec, const void *value);
/* Into zeros. What the JSON lacks stays zero. */
void codec_decode(const Codec *codec, const json_t *json, void *value);
/* Releases what the value owns, and leaves zeros. */
void codec_clear(const Codec *codec, void *value);

/* The same for a value on the heap. NULL may be freed. */
void *codec_new(const Codec *codec, const json_t *json);
void *codec_copy(const Codec *codec, const void *value);
void codec_free(const Codec *codec, void *value);

/* Lets g_auto(Type) and g_autoptr(Type) release a struct through its codec. */
#define DECLARE_CODEC(Type, name)                                                                  \
    extern const Codec name##_codec;                                                               \
    static inline void name##_clear(Type *value) /* NOLINT(bugprone-macro-parentheses) */          \
    {                                                                                              \
        codec_clear(&name##_codec, value);                                                         \
    }                                                                                              \
    static inline void name##_free(Type *value) /* NOLINT(bugprone-macro-parentheses) */           \
    {                                                                                              \
        codec_free(&name##_codec, value);                                                          \
    }                                                                                              \
    G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Type, name##_clear)                                           \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, name##_free)
