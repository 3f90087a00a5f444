#include "model/compile_protocol.h"

const Codec source_request_codec = {MEMBERS(
    SourceRequest, MEMBER_AS(SourceRequest, command, raw_strv_codec),
    MEMBER(SourceRequest, clang_identity), MEMBER(SourceRequest, source),
    MEMBER_AS(SourceRequest, definitions, raw_strv_codec), MEMBER(SourceRequest, only_bitcode))};

static const Codec bitcode_request_codec = {
    MEMBERS(BitcodeRequest, MEMBER(BitcodeRequest, bitcode),
            POINTER_TO(BitcodeRequest, signature, signature_codec),
            MEMBER_AS(BitcodeRequest, plan, plan_codec))};

static const Codec text_reply_codec = {MEMBERS(TextReply, MEMBER(TextReply, text))};

const Operation compile_operation = {"compile", &source_request_codec, &unit_codec};
const Operation preprocess_operation = {"preprocess", &source_request_codec, &text_reply_codec};
const Operation dump_ast_operation = {"dump_ast", &source_request_codec, &text_reply_codec};
const Operation disassemble_operation = {"disassemble", &bitcode_request_codec, &text_reply_codec};
const Operation instrument_operation = {"instrument", &bitcode_request_codec, &facts_codec};
