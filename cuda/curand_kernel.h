/* cuRAND's states, with their sizes. Other numbers than CUDA's would lead a kernel another way, so
 * the generators are refused. */
#pragma once
#pragma clang system_header

#include "curand.h"

#define __OCLUDE_STATE(name, size, alignment) \
    typedef struct __align__(alignment) curandState##name { unsigned __words[size / 4]; } curandState##name##_t;
__OCLUDE_STATE(XORWOW, 48, 8) __OCLUDE_STATE(Philox4_32_10, 64, 16) __OCLUDE_STATE(MRG32k3a, 48, 8)
__OCLUDE_STATE(Sobol32, 140, 4) __OCLUDE_STATE(ScrambledSobol32, 140, 4) __OCLUDE_STATE(Mtgp32, 4112, 8)
__OCLUDE_STATE(Sobol64, 536, 8) __OCLUDE_STATE(ScrambledSobol64, 536, 8)
typedef curandStateXORWOW curandState, curandState_t;

#define __OCLUDE_RANDOM(T, name) \
    template <class... Any> T name(const Any &...) __OCLUDE_UNSUPPORTED("oclude has no cuRAND");
#define __OCLUDE_NORMAL(name) \
    __OCLUDE_RANDOM(float, name) __OCLUDE_RANDOM(float2, name##2) __OCLUDE_RANDOM(float4, name##4) \
    __OCLUDE_RANDOM(double, name##_double) __OCLUDE_RANDOM(double2, name##2_double) __OCLUDE_RANDOM(double4, name##4_double)
__OCLUDE_RANDOM(void, curand_init) __OCLUDE_RANDOM(void, skipahead) __OCLUDE_RANDOM(void, skipahead_sequence)
__OCLUDE_RANDOM(unsigned, curand) __OCLUDE_RANDOM(uint4, curand4)
__OCLUDE_RANDOM(unsigned, curand_poisson) __OCLUDE_RANDOM(uint4, curand_poisson4)
__OCLUDE_RANDOM(unsigned, curand_discrete) __OCLUDE_RANDOM(uint4, curand_discrete4)
__OCLUDE_NORMAL(curand_uniform) __OCLUDE_NORMAL(curand_normal) __OCLUDE_NORMAL(curand_log_normal)
