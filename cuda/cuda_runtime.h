/* What every CUDA source sees, whether it includes this or not. */
#pragma once
#pragma clang system_header

#include "oclude/keywords.h"

#include "oclude/libc.h"
#include "oclude/vectors.h"

#include "oclude/host_api.h"
#include "oclude/math.h"

#include "oclude/atomics.h"
#include "oclude/intrinsics.h"
#include "oclude/simd.h"
#include "oclude/threads.h"
#include "oclude/unsupported.h"
#include "oclude/warp.h"
