/* The configurations to choose from: each combination of the parameters' values that the
 * restrictions allow, numbered with the last parameter changing fastest. */
#pragma once

#include "tune/expression.h"

#define MAX_PARAMETERS 64
#define MAX_CONFIGURATIONS 2000000
#define MAX_VALUES UINT16_MAX

typedef struct {
    json_t *parameters; /* name -> values */
    size_t width;       /* their number */
    size_t size;
    GArray *choices; /* uint16_t per configuration and parameter: which value */
} SearchSpace;

bool space_check_name(const char *name, GError **error);
/* Reads NAME=V1,V2 or NAME=EXPRESSION into `parameters`. */
bool space_add_parameter(json_t *parameters, const char *setting, GError **error);

SearchSpace *space_new(json_t *parameters, const GPtrArray *restrictions, GError **error);
/* Of just these, in their order. */
SearchSpace *space_of_configurations(const GPtrArray *configurations, GError **error);
void space_free(SearchSpace *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchSpace, space_free)

static inline const uint16_t *space_choices(const SearchSpace *space, size_t index)
{
    return &g_array_index(space->choices, uint16_t, index * space->width);
}

/* Name -> value. */
json_t *space_configuration(const SearchSpace *space, size_t index);
/* As the preprocessor gets it. */
char *space_value_text(const json_t *value);
