#include "model/run_protocol.h"

static const Codec document_reply_codec = {MEMBERS(DocumentReply, MEMBER(DocumentReply, json))};

static const Codec usage_codec = {MEMBERS(ArgUsage, MEMBER(ArgUsage, read),
                                          MEMBER(ArgUsage, written), MEMBER(ArgUsage, is_input),
                                          MEMBER(ArgUsage, is_output))};

static const Codec build_request_codec = {MEMBERS(
    BuildRequest, MEMBER(BuildRequest, kernel),
    POINTER_TO(BuildRequest, signature, signature_codec), LIST_OF(BuildRequest, usage, usage_codec),
    MEMBER(BuildRequest, source), MEMBER(BuildRequest, steps), MEMBER(BuildRequest, options),
    MEMBER(BuildRequest, is_native))};

const Codec build_reply_codec = {
    MEMBERS(BuildReply, MEMBER(BuildReply, log), MEMBER(BuildReply, max_group_size))};

static const Codec count_request_codec = {MEMBERS(
    CountRequest, MEMBER(CountRequest, kernel), POINTER_TO(CountRequest, launch, launch_codec),
    MEMBER(CountRequest, control), MEMBER(CountRequest, n_objects), MEMBER(CountRequest, n_sites),
    MEMBER(CountRequest, n_counters), MEMBER(CountRequest, variables),
    MEMBER(CountRequest, trace_path), MEMBER(CountRequest, shadow_bytes),
    MEMBER(CountRequest, findings_bytes), MEMBER(CountRequest, disabled_variable),
    MEMBER(CountRequest, keep_printed), MEMBER(CountRequest, find_nonfinite))};

const Codec count_reply_codec = {MEMBERS(
    CountReply, MEMBER(CountReply, state), MEMBER(CountReply, device_ms),
    MEMBER(CountReply, printed), MEMBER(CountReply, findings), LIST(CountReply, nonfinite))};

static const Codec time_request_codec = {
    MEMBERS(TimeRequest, MEMBER(TimeRequest, kernel), POINTER_TO(TimeRequest, launch, launch_codec),
            MEMBER(TimeRequest, flush_bytes), MEMBER(TimeRequest, kernel_only))};

static const Codec times_codec = {
    MEMBERS(Times, MEMBER(Times, device_ms), MEMBER(Times, host_ms), MEMBER(Times, transfer_ms))};

static const Codec tolerance_codec = {
    MEMBERS(Tolerance, MEMBER(Tolerance, rule), MEMBER(Tolerance, atol), MEMBER(Tolerance, rtol))};

static const Codec output_action_codec = {
    MEMBERS(OutputAction, MEMBER(OutputAction, action), MEMBER_AS(OutputAction, path, raw_codec),
            MEMBER(OutputAction, number), MEMBER_AS(OutputAction, tolerance, tolerance_codec))};

const Codec output_check_codec = {
    MEMBERS(OutputCheck, LIST_OF(OutputCheck, outputs, output_action_codec))};

static const Codec check_request_codec = {MEMBERS(
    CheckRequest, MEMBER(CheckRequest, kernel), POINTER_TO(CheckRequest, launch, launch_codec),
    MEMBER_AS(CheckRequest, check, output_check_codec))};

static const Codec save_request_codec = {MEMBERS(SaveRequest,
                                                 POINTER_TO(SaveRequest, launch, launch_codec),
                                                 MEMBER_AS(SaveRequest, folder, raw_codec))};

static const Codec compare_request_codec = {
    MEMBERS(CompareRequest, POINTER_TO(CompareRequest, launch, launch_codec),
            MEMBER_AS(CompareRequest, check, output_check_codec), MEMBER(CompareRequest, other))};

const Codec agreement_codec = {MEMBERS(Agreement, MEMBER(Agreement, differing),
                                       MEMBER(Agreement, wrong), MEMBER(Agreement, example))};

const Operation devices_operation = {"devices", &empty_codec, &document_reply_codec};
const Operation open_operation = {"open", &device_info_codec, &empty_codec};
const Operation measure_operation = {"measure", &device_info_codec, &document_reply_codec};
const Operation forget_operation = {"forget", &empty_codec, &empty_codec};
const Operation build_operation = {"build", &build_request_codec, &build_reply_codec};
const Operation count_operation = {"count", &count_request_codec, &count_reply_codec};
const Operation time_operation = {"time", &time_request_codec, &times_codec};
const Operation check_operation = {"check", &check_request_codec, &empty_codec};
const Operation save_operation = {"save", &save_request_codec, &empty_codec};
const Operation compare_operation = {"compare", &compare_request_codec, &agreement_codec};
