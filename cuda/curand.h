/* The types of cuRAND's interface for the host. */
#pragma once
#pragma clang system_header

typedef struct curandGenerator_st *curandGenerator_t;
typedef struct curandDiscreteDistribution_st *curandDiscreteDistribution_t;
typedef enum curandStatus { CURAND_STATUS_SUCCESS } curandStatus_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
