/* Types as NumPy spells them. */
#pragma once

#include "base/status.h"
#include "model/type.h"

/* A value that `numpy.dtype` takes as it comes out of a JSON parser. */
json_t *dtype_to_json(const Type *type);
/* For messages: "float32", "float32[4]", "{x: float32, id: int32}". */
char *dtype_text(const Type *type);

/* The "descr" of a .npy header, as Python text. Vectors and arrays at the top are not part of it:
 * their lengths go to the end of `shape` (size_t). */
void dtype_append_descr(GString *text, const Type *type, GArray *shape);
void dtype_append_shape(GString *text, const GArray *shape);
/* The reverse, from the header's literal with tuples as arrays. NULL for what is not plain data. */
Type *dtype_from_descr(const json_t *descr);
