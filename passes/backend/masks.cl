/* Masks of the bits that were never set; passes/transform/unset.h explains them. Those of local
 * memory are stored inverted, since a slot starts as zeros. A private array may lie at address 0, so
 * "none" is another address. */
#define oc_no_masks(space) ((space uchar *)1 - 2)
#define oc_private_masks(pointer, extent, offset, bytes) \
    (oc_fits(offset, bytes, extent) ? (pointer) + ((extent) + OC_MASK_ALIGNMENT - 1) / OC_MASK_ALIGNMENT * OC_MASK_ALIGNMENT \
                                    : oc_no_masks(__private))
#define oc_local_masks(object, offset, bytes) \
    (oc_entry(object)[OC_ENTRY_UNSET] && oc_fits(offset, bytes, oc_capacity(object)) \
         ? (__global uchar *)(oc_slot + oc_entry(object)[OC_ENTRY_UNSET] - 1) + (offset) \
         : oc_no_masks(__global))

#define OC_MASKS(name, space, flip) \
    static ulong oc_get_mask_##name(space uchar *masks, uint lane, uint bytes, uchar is_aligned) \
    { \
        ulong mask = 0; \
        if (masks == oc_no_masks(space)) \
            return 0; \
        if (is_aligned && bytes >= 4) \
            for (uint i = 0; i < bytes / 4; i++) \
                mask |= (ulong)((space oc_word *)masks)[lane * bytes / 4 + i] << 32 * i; \
        else \
            for (uint i = 0; i < bytes; i++) \
                mask |= (ulong)masks[lane * bytes + i] << 8 * i; \
        return mask ^ flip; \
    } \
    static void oc_set_mask_##name(space uchar *masks, uint lane, uint bytes, uchar is_aligned, ulong mask) \
    { \
        if (masks == oc_no_masks(space)) \
            return; \
        if (is_aligned && bytes >= 4) \
            for (uint i = 0; i < bytes / 4; i++) \
                ((space oc_word *)masks)[lane * bytes / 4 + i] = (uint)((mask ^ flip) >> 32 * i); \
        else \
            for (uint i = 0; i < bytes; i++) \
                masks[lane * bytes + i] = (uchar)((mask ^ flip) >> 8 * i); \
    } \
    __attribute__((noinline)) static void oc_fill_masks_##name(space uchar *masks, ulong bytes, uchar mask) \
    { \
        for (ulong i = 0; masks != oc_no_masks(space) && i < bytes; i++) \
            masks[i] = mask ^ (uchar)flip; \
    } \
    /* Of the pieces from `first` on, `step` bytes apart: whether one has nothing set. */ \
    __attribute__((noinline)) static uchar oc_find_unset_##name(space uchar *masks, ulong bytes, ulong piece, \
                                                                ulong first, ulong step) \
    { \
        for (ulong at = first; masks != oc_no_masks(space) && at < bytes; at += step) { \
            ulong i = 0; \
            while (i < piece && (uchar)(masks[at + i] ^ flip)) \
                i++; \
            if (i == piece) \
                return 1; \
        } \
        return 0; \
    }
OC_MASKS(private, __private, 0UL)
OC_MASKS(slot, __global, ~0UL)

#define OC_COPY_MASKS(name, from_space, to_space, flip, set) \
    __attribute__((noinline)) static void oc_copy_masks_##name(to_space uchar *to, from_space uchar *from, ulong bytes) \
    { \
        for (ulong i = 0; to != oc_no_masks(to_space) && i < bytes; i++) \
            to[i] = from == oc_no_masks(from_space) ? set : from[i] ^ flip; \
    }
OC_COPY_MASKS(private_private, __private, __private, 0, 0)
OC_COPY_MASKS(private_slot, __private, __global, 255, 255)
OC_COPY_MASKS(slot_private, __global, __private, 255, 0)
OC_COPY_MASKS(slot_slot, __global, __global, 0, 255)

/* Whether or not local memory is watched, the host learns if it has to be. */
static ulong oc_note_unset(volatile __global ulong *shadow, ulong mask)
{
    if (__builtin_expect(mask != 0, 0) && !shadow[OC_FINDING_UNSET_LOCAL])
        shadow[OC_FINDING_UNSET_LOCAL] = 1;
    return mask;
}
#define oc_noted(mask) oc_note_unset(oc_shadow, mask)
#define oc_get_mask_local(masks, lane, bytes, is_aligned) \
    oc_noted(oc_get_mask_slot(masks, lane, bytes, is_aligned) & ~0UL >> (64 - 8 * (bytes)))
#define oc_set_mask_local(masks, lane, bytes, is_aligned, mask) oc_set_mask_slot(masks, lane, bytes, is_aligned, oc_noted(mask))
#define oc_fill_masks_local(masks, bytes, mask) oc_fill_masks_slot(masks, bytes, oc_noted(mask))
#define oc_copy_masks_private_local(to, from, bytes) (oc_noted(1), oc_copy_masks_private_slot(to, from, bytes))
#define oc_copy_masks_local_private(to, from, bytes) (oc_noted(1), oc_copy_masks_slot_private(to, from, bytes))
#define oc_copy_masks_local_local(to, from, bytes) (oc_noted(1), oc_copy_masks_slot_slot(to, from, bytes))

__attribute__((noinline)) static void oc_set_every(__global uchar *masks, ulong bytes, uint item, uint items)
{
    for (ulong i = item; masks != oc_no_masks(__global) && i < bytes; i += items)
        masks[i] = 255;
}

#define oc_is_all_unset_private(masks, bytes, piece) oc_find_unset_private(masks, bytes, bytes, 0, bytes)
#define oc_is_all_unset_local(masks, bytes, piece) oc_noted(oc_find_unset_slot(masks, bytes, bytes, 0, bytes))
/* The work-items share an async copy out. */
#define oc_set_share_local(masks, bytes) oc_set_every(masks, bytes, oc_item(), oc_items())
#define oc_has_unset_share_local(masks, bytes, piece) \
    oc_noted(oc_find_unset_slot(masks, bytes, piece, oc_item() * (piece), oc_items() * (piece)))

/* The greatest offset wins, so that of the first work-item is made so. */
#define oc_report_unset(site, is_unset, origin) \
    if (__builtin_expect(is_unset, 0)) \
        oc_fault(oc_state, site, min((uint)(origin), 0xffffU), OC_WHO_MASK - oc_who)
