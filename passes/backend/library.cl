/* The built-ins of CUDA that OpenCL C lacks. print_library.c prints those that a kernel calls.
 *
 * A line that starts with "///" opens a function. It has its name, and the types of the first
 * parameter for which it serves. A name that ends in "_r?" serves each way of rounding. In the text:
 *
 *   $T      is that type
 *   $SPACE  is the address space, if that parameter is a pointer
 *   $MODE   is the name's last letter: to the 'n'earest, to 'z'ero, 'u'p, 'd'own, or ties 'a'way
 *   $name   is that function, for the same type, space and mode; $name<type> is for another type */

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

/// saturate float
float $saturate(float x)
{
    return x > 0 ? fmin(x, 1) : 0;
}

/// integral_r? float double
$T $integral($T x)
{
    return $MODE == 'n' ? rint(x) : $MODE == 'z' ? trunc(x) : $MODE == 'u' ? ceil(x) :
           $MODE == 'd' ? floor(x) : round(x);
}

/// to_int_r? float double
int $to_int($T x)
{
    $T r = $integral(x);
    return r != r ? (sizeof x == 8 ? INT_MIN : 0) : r >= 0x1p31f ? INT_MAX : r <= -0x1p31f ? INT_MIN : (int)r;
}

/// to_uint_r? float double
uint $to_uint($T x)
{
    $T r = $integral(x);
    return r != r ? (sizeof x == 8 ? 1U << 31 : 0) : r >= 0x1p32f ? UINT_MAX : r <= 0 ? 0 : (uint)r;
}

/// to_long_r? float double
long $to_long($T x)
{
    $T r = $integral(x);
    return r >= 0x1p63f ? LONG_MAX : r > -0x1p63f ? (long)r : LONG_MIN;
}

/// to_ulong_r? float double
ulong $to_ulong($T x)
{
    $T r = $integral(x);
    return r != r ? 1UL << 63 : r >= 0x1p64f ? ULONG_MAX : r <= 0 ? 0 : (ulong)r;
}

/// ffs uint ulong
int $ffs($T x)
{
    return x ? popcount(x ^ (x - 1)) : 0;
}
