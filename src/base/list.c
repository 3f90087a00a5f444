#include "base/list.h"

#include <glib.h>

/* The room follows from the length, so a list need not store it. */
static size_t room_for(size_t length)
{
    return length <= 1 ? length : (size_t)1 << g_bit_storage(length - 1);
}

void *list_resized(void *items, size_t *length, size_t new_length, size_t item_size)
{
    if (!items || room_for(new_length) != room_for(*length))
        items = g_realloc_n(items, room_for(new_length), item_size);
    if (new_length > *length)
        memset((char *)items + *length * item_size, 0, (new_length - *length) * item_size);
    *length = new_length;
    return items;
}
