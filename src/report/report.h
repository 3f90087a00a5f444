/* A result as text for people, or in a machine format. Everything shown comes from the result. */
#pragma once

#include "base/json.h"
#include "base/units.h"
#include "model/launch.h"
#include "profile/result.h"

typedef struct {
    bool colour;
    bool unicode;
    size_t width; /* of the terminal; 0 leaves lines whole, for other programs to read */
} Style;

/* One of oclude's sentences in the words of the result's language. */
#define say_in(result, text) say(result_language(result), text)

/* The sizes of a result's "launch". */
Geometry report_geometry(const json_t *launch);
/* Such as "4096 work-items in groups of 256", or "16 blocks of 256 threads". */
char *report_launch(const json_t *result);
/* What was timed, if that was not the source itself; else NULL. */
const char *report_timed_as(const json_t *result);

void report_text(GString *out, const json_t *result, Style style);
/* Its parts. */
void report_heading(GString *out, const json_t *result, Style style);
void report_arguments(GString *out, const json_t *result, Style style);
void report_repeat(GString *out, const json_t *result, Style style);
void report_problems(GString *out, const json_t *result, Style style);
/* Such as "no data race"; NULL when nothing is known. */
const char *report_race_verdict(const json_t *result);
void report_check(GString *out, const json_t *result, Style style);
void report_explanation(GString *out, const json_t *result, Style style);
void report_page(GString *out, const json_t *result);
void report_steps(GString *out, const json_t *result, Style style);
void report_rows(GString *out, const json_t *result);
void report_inspection(GString *out, const json_t *result, Style style);
void report_device(GString *out, const json_t *result, Style style);
void report_device_classic(GString *out, const json_t *result);

/* As the original oclude prints; `transfers` is its -m. */
void report_classic(GString *out, const json_t *result, bool transfers);

/* Joins an array's items with `separator`. With `quote`, strings are quoted for a shell. */
void report_join(GString *out, const json_t *array, const char *separator, bool quote);

/* Whether an argument of the result, or an alias of it, is "read" or "written". */
bool report_buffer_is(const json_t *result, const json_t *arg, const char *use);

/* An explanation's figures, each with a "label", its "origin" and a "text". The sides of a
 * comparison share their labels, whatever their languages. */
json_t *report_figures(const json_t *result, const Language *labels);
/* A row for each label that either list has; `second` may be NULL. */
json_t *report_figures_of_either(const json_t *first, const json_t *second);
/* The kernel's name, and what tells it from `other`, which may be NULL. */
char *report_side_title(const json_t *result, const json_t *other);
const char *report_term_title(const json_t *result, const char *term);
/* What bounds a kernel in which nothing was found. */
char *report_no_findings(const json_t *result);
/* What mending a finding would do, as a sentence. */
char *report_saving(const json_t *result, const json_t *finding);
char *report_sampling(const json_t *result);

void report_comparison(GString *out, const json_t *result, Style style);
void report_comparison_markdown(GString *out, const json_t *result);
/* Whether two versions' outputs agree, in a few words. */
const char *report_outputs(const json_t *result);

void report_recording(GString *out, const json_t *result, Style style);
/* `overview` is the timeline. `explanations` has an entry for each kernel: the result of explaining
 * it, or a sentence that says why there is none. */
void report_recording_page(GString *out, const json_t *result, const json_t *overview,
                           const json_t *explanations);

void report_tuning(GString *out, const json_t *result, Style style);
void report_tuning_page(GString *out, const json_t *result);
/* Whether its times are estimates. */
bool report_is_modelled(const json_t *result);
/* The options and sizes that give the winner. */
void report_best(GString *out, const json_t *result);
/* "NAME=VALUE ..." of anything that has a "configuration". */
char *report_configuration(const json_t *record);
/* What the winner gains and why, in words; NULL when it is the first configuration. */
char *report_gain(const json_t *result);
/* What is known of the winner's races and uninitialised values. */
char *report_best_checks(const json_t *result);
Quantity report_figure_value(double value);
