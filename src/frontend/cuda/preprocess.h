/* A CUDA source with its headers written in. A header that is missing counts as empty, since it may
 * serve the host alone. */
#pragma once

#include "model/compile_protocol.h"

/* Text from the user's files, or from one #include of a system header. */
typedef struct {
    size_t start;
    size_t end;
    enum { REGION_USER, REGION_SYSTEM, REGION_STAND_IN } owner;
} Region;

typedef struct {
    GString *text; /* later edits move nothing in it */
    Region *regions;
    size_t n_regions;
    GPtrArray *missing;   /* the names of headers */
    GPtrArray *stand_ins; /* the names of those that the user's text includes */
} Preprocessed;

/* Notes the includes in the unit. `appendix` follows the source, and may be NULL. */
bool preprocess_cuda(const SourceRequest *request, const char *appendix, Preprocessed *result,
                     Unit *unit, GError **error);
void preprocessed_clear(Preprocessed *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preprocessed, preprocessed_clear)

const Region *preprocessed_region(const Preprocessed *source, size_t offset);
/* Leaves spaces, and keeps the line ends and the line markers. */
void preprocessed_blank(Preprocessed *source, size_t start, size_t end);
void preprocessed_append(Preprocessed *source, const char *line);
GBytes *preprocessed_bytes(const Preprocessed *source);
/* Without the system headers and the stand-ins. */
GBytes *preprocessed_own_text(const Preprocessed *source);
