#include "oclude/cuda_sync.h"
