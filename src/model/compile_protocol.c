#include "model/compile_protocol.h"

static const Codec source_part_codec = {
    MEMBERS(SourcePart, MEMBER_AS(SourcePart, command, raw_strv_codec), MEMBER(SourcePart, source),
            MEMBER_AS(SourcePart, definitions, raw_strv_codec))};

static const Codec mend_options_codec = {MEMBERS(MendOptions, MEMBER(MendOptions, is_wanted),
                                                 MEMBER_AS(MendOptions, kernel, raw_codec),
                                                 MEMBER(MendOptions, trusts_source))};

const Codec source_request_codec = {
    MEMBERS(SourceRequest, MEMBER_AS(SourceRequest, command, raw_strv_codec),
            MEMBER(SourceRequest, clang_identity), MEMBER(SourceRequest, source),
            MEMBER_AS(SourceRequest, definitions, raw_strv_codec),
            MEMBER(SourceRequest, only_bitcode), LIST_OF(SourceRequest, parts, source_part_codec),
            MEMBER_AS(SourceRequest, mending, mend_options_codec), MEMBER(SourceRequest, language),
            MEMBER(SourceRequest, level), MEMBER(SourceRequest, with_variables))};

static const Codec bitcode_request_codec = {
    MEMBERS(BitcodeRequest, MEMBER(BitcodeRequest, bitcode),
            POINTER_TO(BitcodeRequest, signature, signature_codec),
            MEMBER_AS(BitcodeRequest, plan, plan_codec))};

static const Codec excerpt_request_codec = {
    MEMBERS(ExcerptRequest, MEMBER(ExcerptRequest, bitcode),
            MEMBER_AS(ExcerptRequest, symbols, raw_strv_codec))};

static const Codec text_reply_codec = {MEMBERS(TextReply, MEMBER(TextReply, text))};

static const Codec diagnostic_codec = {
    MEMBERS(Diagnostic, MEMBER(Diagnostic, message), MEMBER_AS(Diagnostic, file, raw_codec),
            MEMBER(Diagnostic, line), MEMBER(Diagnostic, column))};

const Codec diagnostics_codec = {MEMBERS(
    Diagnostics, LIST_OF(Diagnostics, errors, diagnostic_codec), MEMBER(Diagnostics, has_kernels))};

const Operation diagnose_operation = {"diagnose", &source_request_codec, &diagnostics_codec};
const Operation compile_operation = {"compile", &source_request_codec, &unit_codec};
const Operation preprocess_operation = {"preprocess", &source_request_codec, &text_reply_codec};
const Operation dump_ast_operation = {"dump_ast", &source_request_codec, &text_reply_codec};
const Operation native_operation = {"native", &source_request_codec, &text_reply_codec};
const Operation disassemble_operation = {"disassemble", &bitcode_request_codec, &text_reply_codec};
const Operation excerpt_operation = {"excerpt", &excerpt_request_codec, &text_reply_codec};
const Operation instrument_operation = {"instrument", &bitcode_request_codec, &facts_codec};
