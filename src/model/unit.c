#include "model/unit.h"

static const Codec include_codec = {
    MEMBERS(Include, MEMBER_AS(Include, name, raw_codec), MEMBER_AS(Include, includer, raw_codec),
            MEMBER_AS(Include, path, raw_codec), MEMBER(Include, checksum), MEMBER(Include, part))};

static const Codec vendor_macro_codec = {
    MEMBERS(VendorMacro, MEMBER(VendorMacro, name), MEMBER(VendorMacro, is_defined))};

const Codec unit_codec = {
    MEMBERS(Unit, MEMBER(Unit, bitcode), MEMBER(Unit, original), MEMBER(Unit, inlined),
            MEMBER_AS(Unit, preamble, raw_codec), MEMBER(Unit, compiler), MEMBER(Unit, warnings),
            LIST_OF(Unit, kernels, signature_codec), LIST_OF(Unit, includes, include_codec),
            LIST_OF(Unit, vendor_macros, vendor_macro_codec), MEMBER(Unit, is_volatile),
            MEMBER(Unit, allowance), MEMBER(Unit, needs_editing), MEMBER(Unit, is_mended),
            MEMBER(Unit, language), LIST(Unit, departures))};
