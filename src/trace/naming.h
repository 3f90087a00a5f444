/* Places and values in memory, as the source would write them: `p[3].mass` and `0.25`. */
#pragma once
#include "trace/capture.h"

typedef struct {
    char *name;
    bool is_unsigned;
    bool is_outside; /* of its object */
} Named;

/* The smallest part of an object that holds `size` bytes from this address; 0 for a whole element.
 */
Named naming_place(const Capture *capture, uint64_t address, uint64_t size);
/* The value of a pointer to `size` bytes: `&p[3]`, or `NULL`. */
char *naming_pointer(const Capture *capture, uint64_t address, uint64_t size);
/* There is a word for each lane. */
char *naming_value(ValueShape shape, const uint64_t *words, bool is_unsigned);
