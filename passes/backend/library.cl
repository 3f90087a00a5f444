/* The built-ins of CUDA that OpenCL C lacks. print_library.c prints those that a kernel calls.
 *
 * A line that starts with three slashes opens a function. It has its name, and the types of the first
 * parameter for which it serves. A name that ends in "_*" serves any last part. In the text:
 *
 *   $T       is that type
 *   $SPACE   is the address space, if that parameter is a pointer
 *   $SUFFIX  is the last part of the name
 *   $MODE    is its last letter, for rounding: to the 'n'earest, to 'z'ero, 'u'p, 'd'own, ties 'a'way, to 'o'dd
 *   $name    is that function, for the same type and space; $name<type> is for another type
 *   $name_*  is the one with the same suffix */

/// atomic_add float
float $atomic_add(volatile $SPACE float *p, float value)
{
    volatile $SPACE uint *word = (volatile $SPACE uint *)p;
    uint old = *word, expected;
    do {
        expected = old;
        old = atomic_cmpxchg(word, expected, as_uint(as_float(expected) + value));
    } while (old != expected);
    return as_float(old);
}

/// atom_add double
double $atom_add(volatile $SPACE double *p, double value)
{
    volatile $SPACE ulong *word = (volatile $SPACE ulong *)p;
    ulong old = *word, expected;
    do {
        expected = old;
        old = atom_cmpxchg(word, expected, as_ulong(as_double(expected) + value));
    } while (old != expected);
    return as_double(old);
}

/// atomic_inc_wrap uint
uint $atomic_inc_wrap(volatile $SPACE uint *p, uint most)
{
    uint old = *p, expected;
    do {
        expected = old;
        old = atomic_cmpxchg(p, expected, expected >= most ? 0 : expected + 1);
    } while (old != expected);
    return old;
}

/// atomic_dec_wrap uint
uint $atomic_dec_wrap(volatile $SPACE uint *p, uint most)
{
    uint old = *p, expected;
    do {
        expected = old;
        old = atomic_cmpxchg(p, expected, expected == 0 || expected > most ? most : expected - 1);
    } while (old != expected);
    return old;
}

/// atomic_add float2 float4
/* As in CUDA, each element is atomic on its own. */
$T $atomic_add(volatile $SPACE $T *p, $T value)
{
    for (int i = 0; i < vec_step(value); i++)
        ((float *)&value)[i] = $atomic_add<float>((volatile $SPACE float *)p + i, ((float *)&value)[i]);
    return value;
}

/// atomic_cmpxchg ushort
/* Swaps the word around it, and tries again if only the other half has changed. */
ushort $atomic_cmpxchg(volatile $SPACE ushort *p, ushort wanted, ushort value)
{
    uint is_high = (size_t)p >> 1 & 1, shift = 16 * is_high;
    volatile $SPACE uint *word = (volatile $SPACE uint *)(p - is_high);
    uint old = *word, expected;
    do {
        uint other = old & ~(0xffffU << shift);
        expected = other | (uint)wanted << shift;
        old = atomic_cmpxchg(word, expected, other | (uint)value << shift);
    } while (old != expected && (ushort)(old >> shift) == wanted);
    return old >> shift;
}

/// sum_half ushort
ushort $sum_half(ushort a, ushort b)
{
    vstore_half_rte(vload_half(0, (half *)&a) + vload_half(0, (half *)&b), 0, (half *)&a);
    return a;
}

/// sum_bfloat ushort
ushort $sum_bfloat(ushort a, ushort b) { return $to_bfloat_rn<float>(as_float((uint)a << 16) + as_float((uint)b << 16)); }

/// atomic_add_* ushort
/* The suffix is "half" or "bfloat". */
ushort $atomic_add_*(volatile $SPACE ushort *p, ushort value)
{
    ushort old = *p, expected;
    do {
        expected = old;
        old = $atomic_cmpxchg(p, expected, $sum_*(expected, value));
    } while (old != expected);
    return old;
}

/// atomic_add_* uint
/* A pair of them. */
uint $atomic_add_*(volatile $SPACE uint *p, uint value)
{
    uint old = *p, expected;
    do {
        expected = old;
        old = atomic_cmpxchg(p, expected,
                             upsample($sum_*<ushort>(expected >> 16, value >> 16), $sum_*<ushort>(expected, value)));
    } while (old != expected);
    return old;
}

/// adjusted_* float double
/* `r` was rounded to the nearest, and `excess` has the sign of the exact value less r. */
$T $adjusted_*($T r, int excess)
{
    if (!excess || $MODE == 'n')
        return r;
    $T other = nextafter(r, excess > 0 ? ($T)INFINITY : -($T)INFINITY);
    bool is_odd = *(uchar *)&r & 1;
    return ($MODE == 'u' ? excess > 0 : $MODE == 'd' ? excess < 0 : $MODE == 'z' ? fabs(other) < fabs(r) : !is_odd) ? other : r;
}

/// lost double
/* What rounding takes from a + b. */
double $lost(double a, double b)
{
    double sum = a + b, part = sum - a;
    return (a - (sum - part)) + (b - part);
}

/// excess float
/* The sign of a * b + c - r, exactly. a, b and c are finite, and r is their rounded result or zero. */
int $excess(float a, float b, float c, float r)
{
    double product = (double)a * b, sum = product + c;
    return sign(sum != r ? sum - r : $lost<double>(product, c));
}

/// excess double
/* As for float. The terms are scaled so that none underflows; of a far smaller one only the sign matters. Then they
 * are summed into parts that do not overlap, of which the largest decides. */
int $excess(double a, double b, double c, double r)
{
    if (isinf(r))
        return -sign(r);
    if (a == 0 || b == 0)
        return sign(c - r);
    int ea, eb, ec;
    a = frexp(a, &ea), b = frexp(b, &eb), c = frexp(c, &ec);
    int scale = c == 0 ? ea + eb : max(ea + eb, ec);
    a = ldexp(a, max(ea + eb - scale, -300));
    double parts[] = {fma(a, b, -(a * b)), a * b, c == 0 ? 0 : ldexp(c, max(ec - scale, -300)), r == 0 ? 0 : -ldexp(r, -scale)};
    for (int next = 2; next < 4; next++)
        for (int i = 0; i < next; i++) {
            double sum = parts[next] + parts[i];
            parts[i] = $lost(parts[next], parts[i]);
            parts[next] = sum;
        }
    return sign(parts[3] != 0 ? parts[3] : parts[2] != 0 ? parts[2] : parts[1] != 0 ? parts[1] : parts[0]);
}

/// fma_* float double
/* Terms that cancel give -0 when rounding down. */
$T $fma_*($T a, $T b, $T c)
{
    $T r = $MODE == 'd' ? -fma(-a, b, -c) : fma(a, b, c);
    return isfinite(a) && isfinite(b) && isfinite(c) ? $adjusted_*(r, $excess(a, b, c, r)) : r;
}

/// add_* float double
$T $add_*($T a, $T b) { return $fma_*(a, 1, b); }

/// sub_* float double
$T $sub_*($T a, $T b) { return $fma_*(a, 1, -b); }

/// mul_* float double
$T $mul_*($T a, $T b) { return $fma_*(a, b, $MODE == 'd' ? 0.0f : -0.0f); }

/// div_* float double
/* OpenCL rounds quotients and roots correctly only in double. A second rounding to float does no harm. */
$T $div_*($T a, $T b)
{
    $T r = (double)a / b;
    if ($MODE == 'n' || !isfinite(a) || !isfinite(b) || b == 0)
        return r;
    return $adjusted_*(r, isinf(r) ? -sign(r) : $excess(-r, b, a, 0) * sign(b));
}

/// rcp_* float double
$T $rcp_*($T x) { return $div_*(1, x); }

/// sqrt_* float double
$T $sqrt_*($T x)
{
    $T r = sqrt((double)x);
    return $MODE != 'n' && isfinite(r) ? $adjusted_*(r, $excess(-r, r, x, 0)) : r;
}

/// rsqrt_rn float
float $rsqrt_rn(float x) { return 1 / sqrt((double)x); }

/// to_float_* double
float $to_float_*(double x)
{
    float r = x;
    return $adjusted_*<float>(r, (x > r) - (x < r));
}

/// to_float_* int uint long ulong
float $to_float_*($T x)
{
    float r = x;
    bool is_past = r >= (float)(($T)1 << (8 * sizeof x - 2)) * (($T)-1 < 0 ? 2 : 4);
    return $adjusted_*<float>(r, is_past ? -1 : (x > ($T)r) - (x < ($T)r));
}

/// to_double_* long ulong
double $to_double_*($T x)
{
    double r = x;
    bool is_past = r >= (double)(($T)1 << (8 * sizeof x - 2)) * (($T)-1 < 0 ? 2 : 4);
    return $adjusted_*<double>(r, is_past ? -1 : (x > ($T)r) - (x < ($T)r));
}

/// to_bfloat_* float
ushort $to_bfloat_*(float x)
{
    uint bits = as_uint(x);
    bool goes_away = $MODE == (bits >> 31 ? 'd' : 'u');
    return x != x ? 0x7fff : (bits + ($MODE == 'n' ? 0x7fff + (bits >> 16 & 1) : goes_away ? 0xffff : 0)) >> 16;
}

/// to_bfloat_* double int uint long ulong
/* Rounding to odd makes the second rounding harmless. */
ushort $to_bfloat_*($T x) { return $to_bfloat_*<float>($to_float_ro(x)); }

/// integral_* float double
$T $integral_*($T x)
{
    return $MODE == 'n' ? rint(x) : $MODE == 'z' ? trunc(x) : $MODE == 'u' ? ceil(x) :
           $MODE == 'd' ? floor(x) : round(x);
}

/// to_int_* float double
int $to_int_*($T x)
{
    $T r = $integral_*(x);
    return r != r ? (sizeof x == 8 ? INT_MIN : 0) : r >= 0x1p31f ? INT_MAX : r <= -0x1p31f ? INT_MIN : (int)r;
}

/// to_uint_* float double
uint $to_uint_*($T x)
{
    $T r = $integral_*(x);
    return r != r ? (sizeof x == 8 ? 1U << 31 : 0) : r >= 0x1p32f ? UINT_MAX : r <= 0 ? 0 : (uint)r;
}

/// to_long_* float double
long $to_long_*($T x)
{
    $T r = $integral_*(x);
    return r >= 0x1p63f ? LONG_MAX : r > -0x1p63f ? (long)r : LONG_MIN;
}

/// to_ulong_* float double
ulong $to_ulong_*($T x)
{
    $T r = $integral_*(x);
    return r != r ? 1UL << 63 : r >= 0x1p64f ? ULONG_MAX : r <= 0 ? 0 : (ulong)r;
}

/// saturate float
float $saturate(float x) { return x > 0 ? fmin(x, 1) : 0; }

/// rcbrt float double
$T $rcbrt($T x) { return 1 / cbrt(x); }

/// rhypot float double
$T $rhypot($T a, $T b) { return 1 / hypot(a, b); }

/// norm3d float double
$T $norm3d($T a, $T b, $T c) { return hypot(hypot(a, b), c); }

/// rnorm3d float double
$T $rnorm3d($T a, $T b, $T c) { return 1 / $norm3d(a, b, c); }

/// norm4d float double
$T $norm4d($T a, $T b, $T c, $T d) { return hypot(hypot(a, b), hypot(c, d)); }

/// rnorm4d float double
$T $rnorm4d($T a, $T b, $T c, $T d) { return 1 / $norm4d(a, b, c, d); }

/// erfcx float double
/* Where erfc would underflow, its asymptotic series takes over. */
$T $erfcx($T x)
{
    if (x < (sizeof x == 4 ? 9 : 26))
        return x < -27 ? INFINITY : exp(x * x) * (erfc(x) * (1 + fma(x, x, -(x * x))));
    $T series = 1;
    for (int n = 15; n > 0; n -= 2)
        series = 1 - series * n / (2 * x * x);
    return series * ($T)0.56418958354775628695 / x;
}

/// central_erfinv float double
/* By Newton's method, for |x| <= 1/2. */
$T $central_erfinv($T x)
{
    const $T half_root_pi = 0.88622692545275801365;
    $T y = x * half_root_pi * (1 + 0.3f * x * x);
    for (int i = 0; i < (sizeof x == 4 ? 2 : 3); i++)
        y -= (erf(y) - x) * half_root_pi * exp(y * y);
    return x == 0 ? x : y;
}

/// outer_erfcinv float double
/* By Newton's method on the logarithm, for x <= 1/2. */
$T $outer_erfcinv($T x)
{
    $T depth = -log(x), y = sqrt(depth - log(3.14f * depth) / 2);
    for (int i = 0; i < (sizeof x == 4 ? 3 : 4); i++) {
        $T scaled = $erfcx(y);
        y += (log(scaled) + fma(-y, y, depth)) * scaled * ($T)0.88622692545275801365;
    }
    return x == 0 ? INFINITY : y;
}

/// erfinv float double
$T $erfinv($T x) { return fabs(x) <= 0.5f ? $central_erfinv(x) : copysign($outer_erfcinv(1 - fabs(x)), x); }

/// erfcinv float double
$T $erfcinv($T x) { return x < 0.5f ? $outer_erfcinv(x) : $erfinv(1 - x); }

/// normcdf float double
/* In the lower tail erfc magnifies the rounding of its argument, so that is made up for. */
$T $normcdf($T x)
{
    const $T high = -0.70710678118654752440, low = sizeof x == 4 ? -1.2101617e-8 : 4.833646656726457e-17;
    $T t = x * high, lost = fma(x, high, -t) + x * low;
    return erfc(t) / 2 * (t > 1 && t < 30 ? 1 - 2 * t * lost : 1);
}

/// normcdfinv float double
$T $normcdfinv($T x) { return 0 - ($T)1.41421356237309504880 * $erfcinv(2 * x); }

/// ffs uint ulong
int $ffs($T x) { return x ? popcount(x ^ (x - 1)) : 0; }

/// fns uint
uint $fns(uint mask, uint base, int offset)
{
    if (offset == 0)
        return mask >> base & 1 ? base : UINT_MAX;
    for (uint at = base, left = abs(offset); at < 32; at += offset > 0 ? 1 : -1)
        if (mask >> at & 1 && --left == 0)
            return at;
    return UINT_MAX;
}

/// byte_perm uint
uint $byte_perm(uint low, uint high, uint selector)
{
    uint result = 0;
    for (int i = 0; i < 4; i++)
        result |= (uint)(uchar)(upsample(high, low) >> 8 * (selector >> 4 * i & 7)) << 8 * i;
    return result;
}

/// funnelshift_l uint
uint $funnelshift_l(uint low, uint high, uint by) { return upsample(high, low) << (by & 31) >> 32; }

/// funnelshift_lc uint
uint $funnelshift_lc(uint low, uint high, uint by) { return upsample(high, low) << min(by, 32U) >> 32; }

/// funnelshift_r uint
uint $funnelshift_r(uint low, uint high, uint by) { return upsample(high, low) >> (by & 31); }

/// funnelshift_rc uint
uint $funnelshift_rc(uint low, uint high, uint by) { return upsample(high, low) >> min(by, 32U); }

/// sad int uint
uint $sad($T a, $T b, uint sum) { return (uint)max(a, b) - (uint)min(a, b) + sum; }

/// dp4a_* uint
/* The suffix is the type of the lanes in a word, here and below. */
uint $dp4a_*(uint a, uint b, uint sum)
{
    int4 products = convert_int4(as_$SUFFIX(a)) * convert_int4(as_$SUFFIX(b));
    return sum + products.x + products.y + products.z + products.w;
}

/// dp2alo_* uint
uint $dp2alo_*(uint a, uint b, uint sum)
{
    int2 products = convert_int2(as_$SUFFIX(a)) * (convert_int2(as_$SUFFIX(b << 16 | (b << 8 & 0xff00))) >> 8);
    return sum + products.x + products.y;
}

/// dp2ahi_* uint
uint $dp2ahi_*(uint a, uint b, uint sum) { return $dp2alo_*(a, b >> 16, sum); }

/// vsad_* uint
uint $vsad_*(uint a, uint b)
{
    uint each = $vabsdiff_*(a, b);
    return vec_step($SUFFIX) == 2 ? (each >> 16) + (each & 0xffff) : $dp4a_uchar4(each, 0x01010101, 0);
}

/// vavg_* uint
/* Ties go away from zero. */
uint $vavg_*(uint a, uint b)
{
    $SUFFIX down = hadd(as_$SUFFIX(a), as_$SUFFIX(b));
    return as_uint(down < ($SUFFIX)0 ? down : rhadd(as_$SUFFIX(a), as_$SUFFIX(b)));
}

/// vadd_* uint
uint $vadd_*(uint a, uint b) { return as_uint(as_$SUFFIX(a) + as_$SUFFIX(b)); }

/// vsub_* uint
uint $vsub_*(uint a, uint b) { return as_uint(as_$SUFFIX(a) - as_$SUFFIX(b)); }

/// vaddsat_* uint
uint $vaddsat_*(uint a, uint b) { return as_uint(add_sat(as_$SUFFIX(a), as_$SUFFIX(b))); }

/// vsubsat_* uint
uint $vsubsat_*(uint a, uint b) { return as_uint(sub_sat(as_$SUFFIX(a), as_$SUFFIX(b))); }

/// vhadd_* uint
uint $vhadd_*(uint a, uint b) { return as_uint(hadd(as_$SUFFIX(a), as_$SUFFIX(b))); }

/// vmax_* uint
uint $vmax_*(uint a, uint b) { return as_uint(max(as_$SUFFIX(a), as_$SUFFIX(b))); }

/// vmin_* uint
uint $vmin_*(uint a, uint b) { return as_uint(min(as_$SUFFIX(a), as_$SUFFIX(b))); }

/// vabsdiff_* uint
uint $vabsdiff_*(uint a, uint b) { return as_uint(abs_diff(as_$SUFFIX(a), as_$SUFFIX(b))); }

/// vneg_* uint
uint $vneg_*(uint a) { return vec_step($SUFFIX) == 2 ? $vsub_ushort2(0, a) : $vsub_uchar4(0, a); }

/// vnegsat_* uint
uint $vnegsat_*(uint a) { return $vsubsat_*(0, a); }

/// vabs_* uint
uint $vabs_*(uint a) { return $vabsdiff_*(a, 0); }

/// vabssat_* uint
uint $vabssat_*(uint a) { return $vmax_*(a, $vnegsat_*(a)); }

/// vcmpeq_* uint
uint $vcmpeq_*(uint a, uint b) { return as_uint(as_$SUFFIX(a) == as_$SUFFIX(b)); }

/// vcmpne_* uint
uint $vcmpne_*(uint a, uint b) { return as_uint(as_$SUFFIX(a) != as_$SUFFIX(b)); }

/// vcmpgt_* uint
uint $vcmpgt_*(uint a, uint b) { return as_uint(as_$SUFFIX(a) > as_$SUFFIX(b)); }

/// vcmpge_* uint
uint $vcmpge_*(uint a, uint b) { return as_uint(as_$SUFFIX(a) >= as_$SUFFIX(b)); }

/// vcmplt_* uint
uint $vcmplt_*(uint a, uint b) { return as_uint(as_$SUFFIX(a) < as_$SUFFIX(b)); }

/// vcmple_* uint
uint $vcmple_*(uint a, uint b) { return as_uint(as_$SUFFIX(a) <= as_$SUFFIX(b)); }

/// vseteq_* uint
uint $vseteq_*(uint a, uint b) { return $vcmpeq_*(a, b) & as_uint(($SUFFIX)1); }

/// vsetne_* uint
uint $vsetne_*(uint a, uint b) { return $vcmpne_*(a, b) & as_uint(($SUFFIX)1); }

/// vsetgt_* uint
uint $vsetgt_*(uint a, uint b) { return $vcmpgt_*(a, b) & as_uint(($SUFFIX)1); }

/// vsetge_* uint
uint $vsetge_*(uint a, uint b) { return $vcmpge_*(a, b) & as_uint(($SUFFIX)1); }

/// vsetlt_* uint
uint $vsetlt_*(uint a, uint b) { return $vcmplt_*(a, b) & as_uint(($SUFFIX)1); }

/// vsetle_* uint
uint $vsetle_*(uint a, uint b) { return $vcmple_*(a, b) & as_uint(($SUFFIX)1); }

/// vmaxrelu_* uint
uint $vmaxrelu_*(uint a, uint b) { return $vmax_*($vmax_*(a, b), 0); }

/// vmax3_* uint
uint $vmax3_*(uint a, uint b, uint c) { return $vmax_*($vmax_*(a, b), c); }

/// vmax3relu_* uint
uint $vmax3relu_*(uint a, uint b, uint c) { return $vmax_*($vmax3_*(a, b, c), 0); }

/// vaddmax_* uint
uint $vaddmax_*(uint a, uint b, uint c) { return $vmax_*(vec_step($SUFFIX) == 2 ? $vadd_ushort2(a, b) : a + b, c); }

/// vaddmaxrelu_* uint
uint $vaddmaxrelu_*(uint a, uint b, uint c) { return $vmax_*($vaddmax_*(a, b, c), 0); }

/// vminrelu_* uint
uint $vminrelu_*(uint a, uint b) { return $vmax_*($vmin_*(a, b), 0); }

/// vmin3_* uint
uint $vmin3_*(uint a, uint b, uint c) { return $vmin_*($vmin_*(a, b), c); }

/// vmin3relu_* uint
uint $vmin3relu_*(uint a, uint b, uint c) { return $vmax_*($vmin3_*(a, b, c), 0); }

/// vaddmin_* uint
uint $vaddmin_*(uint a, uint b, uint c) { return $vmin_*(vec_step($SUFFIX) == 2 ? $vadd_ushort2(a, b) : a + b, c); }

/// vaddminrelu_* uint
uint $vaddminrelu_*(uint a, uint b, uint c) { return $vmax_*($vaddmin_*(a, b, c), 0); }
