/* NumPy's .npy files, format versions 1 to 3. Reading converts byte order, Fortran order and
 * padding to the device's layout, but never one scalar type to another. A recording's .raw files
 * have no header, and are in that layout already. */
#pragma once

#include "base/status.h"
#include "model/type.h"

typedef struct {
    char *path;
    GMappedFile *file;
    const uint8_t *data;
    Type *item;    /* NULL for a raw file */
    GArray *shape; /* size_t */
    size_t n_items;
    bool fortran_order;
} Npy;

Npy *npy_open(const char *path, GError **error);
void npy_free(Npy *npy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Npy, npy_free)

/* How many values of `type` the file holds; an error that names both types when it holds others. */
bool npy_count(const Npy *npy, const Type *type, size_t *count, GError **error);
/* Reads up to `count` values. */
bool npy_read(const Npy *npy, const Type *type, uint8_t *data, size_t count, GError **error);

/* `shape` counts values of `type`, slowest axis first. */
bool npy_write(const char *path, const Type *type, const uint64_t *shape, unsigned axes,
               const void *data, GError **error);
