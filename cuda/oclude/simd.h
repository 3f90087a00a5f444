/* Integer arithmetic on the bytes or the halves of a word. Each is one call of a function that the
 * printer supplies, whose name ends in the type of the lanes. */
#pragma once
#pragma clang system_header

#define __OCLUDE_LANES_1(name, operation) \
    unsigned name##2(unsigned) __OCLUDE_COMPUTES(operation##_short2, "j"); \
    unsigned name##4(unsigned) __OCLUDE_COMPUTES(operation##_char4, "j");
#define __OCLUDE_LANES(name, operation, u) \
    unsigned name##2(unsigned, unsigned) __OCLUDE_COMPUTES(operation##_##u##short2, "jj"); \
    unsigned name##4(unsigned, unsigned) __OCLUDE_COMPUTES(operation##_##u##char4, "jj");
#define __OCLUDE_EITHER_SIGN(operation) \
    __OCLUDE_LANES(__##operation##s, operation, ) __OCLUDE_LANES(__##operation##u, operation, u)

__OCLUDE_LANES_1(__vabs, vabs) __OCLUDE_LANES_1(__vabsss, vabssat)
__OCLUDE_LANES_1(__vneg, vneg) __OCLUDE_LANES_1(__vnegss, vnegsat)
__OCLUDE_LANES(__vadd, vadd, u) __OCLUDE_LANES(__vaddss, vaddsat, ) __OCLUDE_LANES(__vaddus, vaddsat, u)
__OCLUDE_LANES(__vsub, vsub, u) __OCLUDE_LANES(__vsubss, vsubsat, ) __OCLUDE_LANES(__vsubus, vsubsat, u)
__OCLUDE_LANES(__vhaddu, vhadd, u) __OCLUDE_EITHER_SIGN(vavg)
__OCLUDE_EITHER_SIGN(vabsdiff) __OCLUDE_EITHER_SIGN(vsad) __OCLUDE_EITHER_SIGN(vmax) __OCLUDE_EITHER_SIGN(vmin)
__OCLUDE_LANES(__vcmpeq, vcmpeq, u) __OCLUDE_LANES(__vcmpne, vcmpne, u)
__OCLUDE_EITHER_SIGN(vcmpgt) __OCLUDE_EITHER_SIGN(vcmpge) __OCLUDE_EITHER_SIGN(vcmplt) __OCLUDE_EITHER_SIGN(vcmple)
__OCLUDE_LANES(__vseteq, vseteq, u) __OCLUDE_LANES(__vsetne, vsetne, u)
__OCLUDE_EITHER_SIGN(vsetgt) __OCLUDE_EITHER_SIGN(vsetge) __OCLUDE_EITHER_SIGN(vsetlt) __OCLUDE_EITHER_SIGN(vsetle)

#define __OCLUDE_DOT(name, operation, T, First, Second) \
    T name(T, T, T) __OCLUDE_COMPUTES(operation##_##First, "jjj"); \
    __OCLUDE_INLINE T name(First a, Second b, T sum) { return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum); }
__OCLUDE_DOT(__dp4a, dp4a, int, char4, char4)
__OCLUDE_DOT(__dp4a, dp4a, unsigned, uchar4, uchar4)
__OCLUDE_DOT(__dp2a_lo, dp2alo, int, short2, char4)
__OCLUDE_DOT(__dp2a_lo, dp2alo, unsigned, ushort2, uchar4)
__OCLUDE_DOT(__dp2a_hi, dp2ahi, int, short2, char4)
__OCLUDE_DOT(__dp2a_hi, dp2ahi, unsigned, ushort2, uchar4)

/* The instructions for dynamic programming. */
#define __OCLUDE_OF_THREE(extreme, T, kind, lanes) \
    T __vi##extreme##3_##kind(T, T, T) __OCLUDE_COMPUTES(v##extreme##3_##lanes, "jjj"); \
    T __viadd##extreme##_##kind(T, T, T) __OCLUDE_COMPUTES(vadd##extreme##_##lanes, "jjj");
#define __OCLUDE_NOT_NEGATIVE(extreme, T, kind, lanes) \
    T __vi##extreme##_##kind##_relu(T, T) __OCLUDE_COMPUTES(v##extreme##relu_##lanes, "jj"); \
    T __vi##extreme##3_##kind##_relu(T, T, T) __OCLUDE_COMPUTES(v##extreme##3relu_##lanes, "jjj"); \
    T __viadd##extreme##_##kind##_relu(T, T, T) __OCLUDE_COMPUTES(vadd##extreme##relu_##lanes, "jjj");
#define __OCLUDE_WITH_WINNER(extreme, T, sign) \
    __OCLUDE_INLINE T __vib##extreme##_##sign##32(T a, T b, bool *is_first) \
    { \
        T result = extreme(a, b); \
        *is_first = result == a; \
        return result; \
    } \
    __OCLUDE_INLINE unsigned __vib##extreme##_##sign##16x2(unsigned a, unsigned b, bool *high_is_first, bool *low_is_first) \
    { \
        unsigned result = __v##extreme##sign##2(a, b); \
        *high_is_first = (result ^ a) >> 16 == 0, *low_is_first = (result ^ a) << 16 == 0; \
        return result; \
    }
#define __OCLUDE_DYNAMIC(extreme) \
    __OCLUDE_OF_THREE(extreme, int, s32, int) __OCLUDE_OF_THREE(extreme, unsigned, u32, uint) \
    __OCLUDE_OF_THREE(extreme, unsigned, s16x2, short2) __OCLUDE_OF_THREE(extreme, unsigned, u16x2, ushort2) \
    __OCLUDE_NOT_NEGATIVE(extreme, int, s32, int) __OCLUDE_NOT_NEGATIVE(extreme, unsigned, s16x2, short2) \
    __OCLUDE_WITH_WINNER(extreme, int, s) __OCLUDE_WITH_WINNER(extreme, unsigned, u)
__OCLUDE_DYNAMIC(max)
__OCLUDE_DYNAMIC(min)
