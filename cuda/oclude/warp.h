/* Meetings of a warp. */
#pragma once
#pragma clang system_header
