/* What passes/transform/collectives.c calls. A file may hold several plain kernels, each with a copy of this. */
#ifndef OC_COLLECTIVES
#define OC_COLLECTIVES
#define oc_item_at(x, y, z) ((x) + get_local_size(0) * ((y) + get_local_size(1) * (z)))
#define oc_offer(word) (oc_offers[oc_item()] = (word))
#define oc_offered(item) ((item) < oc_items() ? oc_offers[item] : 0)

/* Folds count from 0: add, min, max. They are not static, because of QUIRK_LOSES_FOLDED_LOCAL_ADDRESSES. */
#define OC_SCAN(name, type, bits, least, most) \
    __attribute__((noinline)) void name(__local ulong *offers, uint items, uint fold) \
    { \
        for (uint i = 1; i < items; i++) { \
            type a = as_##type((bits)offers[i - 1]), b = as_##type((bits)offers[i]); \
            offers[i] = fold == 0 ? as_##bits(a + b) : as_##bits(fold == 1 ? least(a, b) : most(a, b)); \
        } \
    }
OC_SCAN(oc_scan_longs, long, ulong, min, max)
OC_SCAN(oc_scan_ulongs, ulong, ulong, min, max)
OC_SCAN(oc_scan_floats, float, uint, fmin, fmax)
#define oc_scan_offers(scan, fold) (oc_item() == 0 ? scan(oc_offers, oc_items(), fold) : (void)0)
#define oc_scan_signed(fold) oc_scan_offers(oc_scan_longs, fold)
#define oc_scan_unsigned(fold) oc_scan_offers(oc_scan_ulongs, fold)
#define oc_scan_float(fold) oc_scan_offers(oc_scan_floats, fold)
#define oc_scan_double(fold) oc_scan_offers(oc_scan_doubles, fold)
#endif

#if OC_HAS_DOUBLES && !defined(OC_SCANS_DOUBLES)
#define OC_SCANS_DOUBLES
OC_SCAN(oc_scan_doubles, double, ulong, fmin, fmax)
#endif
