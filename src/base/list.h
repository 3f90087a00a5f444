/* Growing arrays inside structs. A list is two members, `T *things` and `size_t n_things`, both
 * zero at first. Only the macros below may allocate it, and they move its items. */
#pragma once

#include <stddef.h>

/* Items that are added are zeros; those that are dropped are not released. */
void *list_resized(void *items, size_t *length, size_t new_length, size_t item_size);

#define list_resize(owner, list, length)                                                           \
    ((owner)->list = list_resized((owner)->list, &(owner)->n_##list, length, sizeof *(owner)->list))
#define list_last(owner, list) (&(owner)->list[(owner)->n_##list - 1])
/* Appends zeros, and points at them. */
#define list_add(owner, list)                                                                      \
    (list_resize(owner, list, (owner)->n_##list + 1), list_last(owner, list))

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here.
#define FOR_EACH(item, owner, list)                                                                \
    for (__auto_type item = (owner)->list; item && item < (owner)->list + (owner)->n_##list; item++)
// NOLINTEND(bugprone-macro-parentheses)
