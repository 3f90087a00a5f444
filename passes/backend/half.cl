/* half, for a device without it: its bits are held in a ushort, and arithmetic is done in float. A float has more than
 * twice the digits, so rounding a sum, product, quotient or root twice gives what rounding it once would. */
#ifndef OC_HALF
#define OC_HALF
#define OC_OVERLOAD static __attribute__((overloadable))

/* Rounding "to odd" keeps in the last bit whether anything was lost, and so makes a second rounding harmless. */
#define OC_HALF_FUNCTIONS(n) \
    OC_OVERLOAD float##n oc_widen(ushort##n bits) \
    { \
        uint##n all = convert_uint##n(bits), size = all & 0x7fffU; \
        uint##n wide = size >= 0x7c00U ? size << 13 | 0x7f800000U \
                       : size < 0x400U ? as_uint##n(convert_float##n(as_int##n(size)) * 0x1p-24f) \
                                       : (size << 13) + 0x38000000U; \
        return as_float##n(wide | (all & 0x8000U) << 16); \
    } \
    OC_OVERLOAD ushort##n oc_narrow(float##n x) \
    { \
        uint##n all = as_uint##n(x), size = all & 0x7fffffffU; \
        uint##n bits = size > 0x7f800000U    ? 0x7e00U | (size >> 13 & 0x1ffU) \
                       : size >= 0x477ff000U ? (uint##n)0x7c00U \
                       : size < 0x38800000U  ? as_uint##n(as_float##n(size) + 0.5f) - 0x3f000000U \
                                             : (size - 0x38000000U + 0xfffU + (size >> 13 & 1U)) >> 13; \
        return convert_ushort##n(bits | (all >> 16 & 0x8000U)); \
    } \
    /* Positive and negative numbers each go away from zero, or else towards it. */ \
    OC_OVERLOAD ushort##n oc_narrow_directed(float##n x, uint positive_away, uint negative_away) \
    { \
        ushort##n nearest = oc_narrow(x); \
        float##n size = fabs(x), got = fabs(oc_widen(nearest)); \
        uint##n bits = convert_uint##n(nearest), away = bits > 0x7fffU ? (uint##n)negative_away : (uint##n)positive_away; \
        return convert_ushort##n(got < size ? bits + away : got > size ? bits + away - 1U : bits); \
    } \
    OC_OVERLOAD float##n oc_to_odd(float##n rounded, float##n lost) \
    { \
        uint##n bits = as_uint##n(rounded); \
        return as_float##n(fabs(lost) > 0.0f ? (bits - ((bits ^ as_uint##n(lost)) >> 31)) | 1U : bits); \
    } \
    /* The product is exact. */ \
    OC_OVERLOAD float##n oc_half_fma(float##n a, float##n b, float##n c) \
    { \
        float##n product = a * b, sum = product + c, part = sum - product; \
        return oc_to_odd(sum, (product - (sum - part)) + (c - part)); \
    } \
    OC_OVERLOAD float##n oc_half_nextafter(float##n from, float##n to) \
    { \
        float##n next = oc_widen(oc_narrow(from + copysign(fmax(fabs(from) * 0x1.2p-11f, 0x1p-24f), to - from))); \
        next = isinf(from) ? copysign((float##n)65504.0f, from) : next == 0.0f ? copysign(next, from) : next; \
        return isunordered(from, to) ? from + to : from == to ? to : next; \
    } \
    OC_OVERLOAD int##n oc_half_isnormal(float##n x) \
    { \
        return isfinite(x) & (fabs(x) >= 0x1p-14f); \
    }
#define OC_HALF_FROM_DOUBLE(n) \
    OC_OVERLOAD float##n oc_odd_float(double##n x) \
    { \
        float##n rounded = convert_float##n(x); \
        return oc_to_odd(rounded, convert_float##n(sign(x - convert_double##n(rounded)))); \
    }
#define oc_narrow_rte(x) oc_narrow(x)
#define oc_narrow_rtz(x) oc_narrow_directed(x, 0U, 0U)
#define oc_narrow_rtp(x) oc_narrow_directed(x, 1U, 0U)
#define oc_narrow_rtn(x) oc_narrow_directed(x, 0U, 1U)
#endif
