/* What every CUDA source sees, whether it includes this or not. */
#pragma once
#pragma clang system_header

#include "oclude/keywords.h"

#include <stddef.h>

#include "oclude/vectors.h"

#include "oclude/host_api.h"
#include "oclude/threads.h"
#include "oclude/warp.h"
