// The intrinsics for integers. x and y have 64 bits, and a, b and c have 32.
#include "put.h"

#define INPUTS \
    unsigned long long x = as[i], y = bs[i]; \
    unsigned a = x, b = y, c = cs[i]
#define MODES(name, x) PUT(name##_rn(x)); PUT(name##_rz(x)); PUT(name##_ru(x)); PUT(name##_rd(x))
#define LANES(name, ...) PUT(name##2(__VA_ARGS__)); PUT(name##4(__VA_ARGS__))
#define SIGNS(name) LANES(name##s, a, b); LANES(name##u, a, b)
#define THREE(name) \
    PUT(name##_s32(a, b, c)); PUT(name##_u32(a, b, c)); PUT(name##_s16x2(a, b, c)); PUT(name##_u16x2(a, b, c)); \
    PUT(name##_s32_relu(a, b, c)); PUT(name##_s16x2_relu(a, b, c))

__global__ void words(const unsigned long long *as, const unsigned long long *bs, const unsigned long long *cs, long long *out)
{
    START;
    INPUTS;
    PUT(__popc(a)); PUT(__popcll(x)); PUT(__clz(a)); PUT(__clzll(x)); PUT(__ffs(a)); PUT(__ffsll(x));
    PUT(__brev(a)); PUT(__brevll(x)); PUT(__byte_perm(a, b, c & 0x7777)); PUT(__fns(a, b % 32, i % 9 - 4));
    PUT(__mul24(a, b)); PUT(__umul24(a, b)); PUT(__mulhi(a, b)); PUT(__umulhi(a, b)); PUT(__mul64hi(x, y));
    PUT(__umul64hi(x, y)); PUT(__sad(a, b, c)); PUT(__usad(a, b, c)); PUT(__rhadd(a, b)); PUT(__uhadd(a, b));
    PUT(__urhadd(a, b)); PUT(__hadd(int(a), int(b)));
    PUT(__funnelshift_l(a, b, i)); PUT(__funnelshift_lc(a, b, i)); PUT(__funnelshift_r(a, b, i)); PUT(__funnelshift_rc(a, b, i));
    PUT(min(int(a), int(b))); PUT(max(a, b)); PUT(AS(min(a, b), min(int(a), b))); PUT(AS(max(x, y), max(x, (long long)y)));
    PUT(min(long(x), long(y))); PUT(umin(a, b)); PUT(AS(max(long(x), long(y)), llmax(x, y))); PUT(ullmin(x, y));
    PUT(abs(int(a | 1))); PUT(labs(long(x | 1))); PUT(llabs(long(x | 1)));
    MODES(__int2float, a); MODES(__uint2float, a); MODES(__ll2float, x); MODES(__ull2float, x);
    MODES(__ll2double, x); MODES(__ull2double, x); PUT(__int2double_rn(a)); PUT(__uint2double_rn(a));
    PUT(__int_as_float(a)); PUT(AS(int(a), __float_as_int(__uint_as_float(a)))); PUT(__hiloint2double(a, b));
    PUT(AS(int(x >> 32), __double2hiint(__longlong_as_double(x)))); PUT(AS(int(x), __double2loint(__longlong_as_double(x))));
    PUT(AS(x, __ldg(as + i))); PUT(AS(y, __ldcg(bs + i))); PUT(AS(x, __ldcv(as + i))); PUT(AS(x >> 32, __ldcs((const uint2 *)as + i).y));
    __nanosleep(1);
    long long *next = out + row * THREADS + i;
    __stcg(next, 7); PUT(AS(8, __ldca(next) + 1));
}

__global__ void lanes(const unsigned long long *as, const unsigned long long *bs, const unsigned long long *cs, long long *out)
{
    START;
    INPUTS;
    bool high, low;
    LANES(__vabs, a); LANES(__vabsss, a); LANES(__vneg, a); LANES(__vnegss, a); LANES(__vhaddu, a, b);
    LANES(__vadd, a, b); LANES(__vaddss, a, b); LANES(__vaddus, a, b);
    LANES(__vsub, a, b); LANES(__vsubss, a, b); LANES(__vsubus, a, b);
    SIGNS(__vabsdiff); SIGNS(__vavg); SIGNS(__vmax); SIGNS(__vmin); SIGNS(__vsad);
    LANES(__vcmpeq, a, b); LANES(__vcmpne, a, b); SIGNS(__vcmpgt); SIGNS(__vcmpge); SIGNS(__vcmplt); SIGNS(__vcmple);
    LANES(__vseteq, a, b); LANES(__vsetne, a, b); SIGNS(__vsetgt); SIGNS(__vsetge); SIGNS(__vsetlt); SIGNS(__vsetle);
    THREE(__vimax3); THREE(__vimin3); THREE(__viaddmax); THREE(__viaddmin);
    PUT(__vimax_s32_relu(a, b)); PUT(__vimin_s16x2_relu(a, b));
    PUT(AS(max(int(a), int(b)), __vibmax_s32(a, b, &high))); PUT(AS(int(a) >= int(b), high));
    PUT(AS(__vminu2(a, b), __vibmin_u16x2(a, b, &high, &low))); PUT(AS(a >> 16 <= b >> 16, high)); PUT(AS(a % 65536 <= b % 65536, low));
    PUT(AS(dot(a, b, c, 8, 0, True), __dp4a(int(a), int(b), int(c)))); PUT(AS(dot(a, b, c, 8, 0, False), __dp4a(a, b, c)));
    PUT(AS(dot(a, b, c, 16, 0, True), __dp2a_lo(int(a), int(b), int(c)))); PUT(AS(dot(a, b, c, 16, 0, False), __dp2a_lo(a, b, c)));
    PUT(AS(dot(a, b, c, 16, 2, True), __dp2a_hi(int(a), int(b), int(c)))); PUT(AS(dot(a, b, c, 16, 2, False), __dp2a_hi(a, b, c)));
    PUT(AS(dot(a, 0x04fd0201, 0, 8, 0, True), __dp4a(make_char4(a, a >> 8, a >> 16, a >> 24), make_char4(1, 2, -3, 4), 0)));
}
