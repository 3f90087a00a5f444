/* What a guess goes by, and how the rules offer their values. Offers are options such as
 * "-DTILE=64", with the likeliest first. */
#pragma once

#include "model/job.h"

typedef struct {
    const Job *job;
    const char *code;   /* of the source and its headers, without comments and strings */
    const char *stated; /* where a value may be written down: those with comments, and the host */
} Evidence;

/* `name` may have a list of parameters. */
void offer(GPtrArray *offers, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
void offer_declaration(GPtrArray *offers, const char *format, ...) G_GNUC_PRINTF(2, 3);
void offer_each(GPtrArray *offers, const char *name, const char *const *values);
#define OFFER_EACH(offers, name, ...)                                                              \
    offer_each(offers, name, (const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *pattern;
    const char *value;
} NameRule;

/* The value of the first rule whose pattern the name has, in any case. The rules end in zeros. */
void offer_by_name(GPtrArray *offers, const char *name, const NameRule *rules);
/* NAME(x0,x1,...) */
char *macro_head(const char *name, unsigned n_parameters);
