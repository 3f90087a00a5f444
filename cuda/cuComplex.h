/* Complex numbers, as pairs. */
#pragma once
#pragma clang system_header

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

/* A quotient's terms are scaled first, so that their squares do not overflow. */
#define __OCLUDE_COMPLEX(Complex, T, f) \
    __OCLUDE_MAKER Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; } \
    __OCLUDE_MAKER T cuCreal##f(Complex z) { return z.x; } \
    __OCLUDE_MAKER T cuCimag##f(Complex z) { return z.y; } \
    __OCLUDE_MAKER T cuCabs##f(Complex z) { return hypot(z.x, z.y); } \
    __OCLUDE_MAKER Complex cuConj##f(Complex z) { return {z.x, -z.y}; } \
    __OCLUDE_MAKER Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; } \
    __OCLUDE_MAKER Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; } \
    __OCLUDE_MAKER Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
    __OCLUDE_MAKER Complex cuCfma##f(Complex a, Complex b, Complex c) \
    { \
        return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x}; \
    } \
    __OCLUDE_MAKER Complex cuCdiv##f(Complex a, Complex b) \
    { \
        T size = fmax(fabs(b.x), fabs(b.y)); \
        Complex unit = {b.x / size, b.y / size}, top = cuCmul##f(a, cuConj##f(unit)); \
        T bottom = b.x * unit.x + b.y * unit.y; \
        return {top.x / bottom, top.y / bottom}; \
    }
__OCLUDE_COMPLEX(cuFloatComplex, float, f)
__OCLUDE_COMPLEX(cuDoubleComplex, double, )

__OCLUDE_MAKER cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
__OCLUDE_MAKER cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
__OCLUDE_MAKER cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return {(float)z.x, (float)z.y}; }
