/* The types of cuBLAS, and those that come with its header. */
#pragma once
#pragma clang system_header

#include "cuComplex.h"
#include "cuda_bf16.h"

typedef struct cublasContext *cublasHandle_t;
typedef enum { CUBLAS_STATUS_SUCCESS } cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
