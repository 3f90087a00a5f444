#include "model/unit.h"

static const Codec include_codec = {
    MEMBERS(Include, MEMBER_AS(Include, name, raw_codec), MEMBER_AS(Include, includer, raw_codec),
            MEMBER_AS(Include, path, raw_codec), MEMBER(Include, checksum))};

const Codec unit_codec = {MEMBERS(Unit, MEMBER(Unit, bitcode), MEMBER(Unit, original),
                                  MEMBER(Unit, compiler), MEMBER(Unit, warnings),
                                  LIST_OF(Unit, kernels, signature_codec),
                                  LIST_OF(Unit, includes, include_codec), LIST(Unit, vendor_macros),
                                  MEMBER(Unit, is_volatile), MEMBER(Unit, is_emulated))};
