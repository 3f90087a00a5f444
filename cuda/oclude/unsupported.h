/* What every source sees, and oclude cannot run. */
#pragma once
#pragma clang system_header

clock_t clock() __OCLUDE_UNSUPPORTED("OpenCL has no clock");
long long clock64() __OCLUDE_UNSUPPORTED("OpenCL has no clock");
