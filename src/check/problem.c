#include "check/problem.h"

#include <inttypes.h>

static const Codec party_codec = {MEMBERS(Party, MEMBER_AS(Party, place, source_line_codec),
                                          MEMBER(Party, has_item), ARRAY(Party, item),
                                          MEMBER(Party, text))};

static const Codec problem_codec = {MEMBERS(
    Problem, MEMBER(Problem, kind), MEMBER(Problem, verdict), MEMBER(Problem, space),
    MEMBER(Problem, object), MEMBER(Problem, has_index), MEMBER(Problem, index),
    LIST_OF(Problem, parties, party_codec), MEMBER(Problem, message), MEMBER(Problem, remedy))};

const Codec check_report_codec = {
    MEMBERS(CheckReport, MEMBER(CheckReport, races), MEMBER(CheckReport, uninitialised),
            MEMBER(CheckReport, is_whole), MEMBER(CheckReport, shortfall),
            MEMBER(CheckReport, shortfall_status), LIST_OF(CheckReport, problems, problem_codec),
            MEMBER(CheckReport, device_ms), MEMBER(CheckReport, shadow_bytes))};

Problem problem_copy(const Problem *problem)
{
    g_autofree Problem *copy = codec_copy(&problem_codec, problem);
    return *copy;
}

void ids_append(GString *text, const uint64_t *ids, unsigned count)
{
    for (unsigned d = 0; d < count; d++)
        g_string_append_printf(text, "%s%" PRIu64, d ? ", " : count > 1 ? "(" : "", ids[d]);
    g_string_append(text, count > 1 ? ")" : "");
}

void item_append(GString *text, const Launch *launch, const uint64_t global_id[3])
{
    const Language *language = signature_language(launch->signature);
    const Geometry *geometry = &launch->geometry;
    g_string_append(text, say(language, "work-item "));
    if (!language->launches_grids) {
        ids_append(text, global_id, geometry->dims);
        return;
    }
    uint64_t local_id[3] = {0};
    uint64_t group_id[3] = {0};
    for (unsigned d = 0; d < geometry->dims; d++) {
        local_id[d] = global_id[d] % geometry->local[d];
        group_id[d] = global_id[d] / geometry->local[d];
    }
    ids_append(text, local_id, geometry->dims);
    ids_append(g_string_append(text, say(language, " of work-group ")), group_id, geometry->dims);
}

static bool is_about_the_same(const Problem *a, const Problem *b)
{
    SourceLine first = a->parties[0].place;
    SourceLine second = b->parties[0].place;
    return a->kind == b->kind && g_strcmp0(a->object, b->object) == 0 &&
           (a->kind == STATUS_DATA_RACE || a->kind == STATUS_UNINITIALISED ||
            (first.line == second.line && g_strcmp0(first.file, second.file) == 0));
}

/* A fault of the guards skips an access, which can cause the other two; a race can cause the last.
 */
static int rank_of(const Problem *problem)
{
    return 3 * (int)problem->verdict + (problem->kind == STATUS_UNINITIALISED ? 0
                                        : problem->kind == STATUS_DATA_RACE   ? 1
                                                                              : 2);
}

void check_report_add(CheckReport *report, Problem problem)
{
    size_t at = 0;
    while (at < report->n_problems && !is_about_the_same(&report->problems[at], &problem))
        at++;
    if (at == report->n_problems)
        list_resize(report, problems, at + 1);
    if (report->problems[at].verdict >= problem.verdict) {
        codec_clear(&problem_codec, &problem);
        return;
    }
    codec_clear(&problem_codec, &report->problems[at]);
    for (; at > 0 && rank_of(&report->problems[at - 1]) < rank_of(&problem); at--)
        report->problems[at] = report->problems[at - 1];
    report->problems[at] = problem;
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {[VERDICT_NONE] = "none",
                                        [VERDICT_BENIGN] = "benign",
                                        [VERDICT_POSSIBLE] = "possible",
                                        [VERDICT_FOUND] = "found"};
    return names[verdict];
}

const Problem *check_report_failure(const CheckReport *report, bool strict)
{
    return report->n_problems && (strict || report->problems[0].verdict == VERDICT_FOUND)
               ? report->problems
               : NULL;
}

static json_t *problem_to_json(const Problem *problem, unsigned dims)
{
    json_t *json = json_pack("{ssso*so*}", "kind", status_name(problem->kind), "space",
                             json_text(problem->space), "object", json_text(problem->object));
    if (problem->has_index)
        json_put_int(json, "index", problem->index);
    SourceLine first = problem->parties[0].place;
    json_put_text(json, "file", first.file);
    FOR_EACH (party, problem, parties) {
        bool is_elsewhere = g_strcmp0(party->place.file, first.file) != 0;
        if (party == problem->parties || party->place.line != first.line || is_elsewhere) {
            json_array_append_new(json_put_array(json, "lines"), json_integer(party->place.line));
            json_array_append_new(json_put_array(json, "source"),
                                  json_text(party->text ? party->text : ""));
        }
        if (is_elsewhere)
            json_put_text(json, "other_file", party->place.file);
    }
    FOR_EACH (party, problem, parties)
        if (party->has_item)
            json_array_append_new(json_put_array(json, "work_items"), json_ints(party->item, dims));
    json_object_set_new(json, "benign", json_boolean(problem->verdict == VERDICT_BENIGN));
    if (problem->verdict == VERDICT_POSSIBLE)
        json_object_set_new(json, "possible", json_true());
    json_put_text(json, "message", problem->message);
    json_put_text(json, "remedy", problem->remedy);
    return json;
}

void check_report_describe(const CheckReport *report, unsigned dims, json_t *result)
{
    if (report->races || report->uninitialised)
        json_object_set_new(result, "checks",
                            json_pack("{ss*ss*sb}", "races", verdict_name(report->races),
                                      "uninitialised", verdict_name(report->uninitialised), "whole",
                                      report->is_whole));
    FOR_EACH (problem, report, problems)
        json_array_append_new(json_put_array(result, "problems"), problem_to_json(problem, dims));
}
