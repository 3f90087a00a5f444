/* The types of cuFFT. */
#pragma once
#pragma clang system_header

#include "cuComplex.h"

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef enum cufftResult_t { CUFFT_SUCCESS } cufftResult;

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1
