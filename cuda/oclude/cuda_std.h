/* cuda::std is the host's standard library, whose constexpr functions clang lets a kernel call. */
#pragma once
#pragma clang system_header

namespace cuda::std { using namespace ::std; }
