/* The vocabulary in which the passes describe an instrumented kernel to the rest of oclude. */
#pragma once

/* What the passes make of a kernel. */
typedef enum {
    FORM_TABLES,  /* only the rows and objects, and no source */
    FORM_PLAIN,   /* means what the original means, with the same arguments */
    FORM_COUNTED, /* with counters, and the hidden arguments */
    FORM_GUARDED, /* with guards and fuel too */
    /* These have guards and fuel, and a tape in place of counters: */
    FORM_TRACED,   /* addresses as a GPU would request them */
    FORM_STEPPED,  /* as the source has them, with values */
    FORM_SURVEYED, /* as the bitcode has them, with the survey's marks */
} Form;

/* A guarded place in the kernel. When several fault, the first kind here is the likeliest cause. */
typedef enum {
    SITE_LOOP,
    SITE_READ,
    SITE_WRITE,
    SITE_ALIGNMENT,
    SITE_DIVISION,
    SITE_UNREACHABLE,
    SITE_BARRIER,
    SITE_ESCAPE, /* a pointer leaves our sight: its buffer may grow, but it is no fault */
} SiteKind;

/* Stands for every pointer that is null or points at nothing we know. */
#define NO_OBJECT 0

/* The first of the values from which the host works counts out. */
enum { VALUE_ITEMS, VALUE_GROUPS, VALUE_COUNTERS };

/* How the kernel uses an input. The search makes its first guess from these. */
typedef enum {
    ROLE_BRANCH = 1 << 0,       /* decides a branch or a selection */
    ROLE_ADDRESS = 1 << 1,      /* is part of an address or an image coordinate */
    ROLE_ID_BOUND = 1 << 2,     /* is compared with a work-item's id */
    ROLE_LINEAR_BOUND = 1 << 3, /* ...which is made of several dimensions */
    ROLE_LOOP_BOUND = 1 << 4,
    ROLE_SWEEP =
        1 << 5, /* ...of a loop that walks through a buffer, and no other such loop nests */
    ROLE_OFFSETS = 1 << 6, /* gives both the start and the end of a loop */
    ROLE_STRIDE = 1 << 7,  /* multiplies an id or a loop's counter */
    ROLE_FACTOR = 1 << 8,  /* multiplies another input */
    ROLE_DIVISOR = 1 << 9,
    ROLE_SHIFT = 1 << 10,
    ROLE_SUBTRACTED = 1 << 11,
    ROLE_LOOP_STEP = 1 << 12,
    ROLE_INDEXED = 1 << 13,   /* is read at a varying index, unlike a parameter kept in a buffer */
    ROLE_ROW_PITCH = 1 << 14, /* is a stride in an address that a loop moves along */
} Role;

/* Sets of ids: a global id has both bits of its dimension. */
#define IDS_LOCAL(dimension) (1U << (dimension))
#define IDS_GROUP(dimension) (8U << (dimension))
#define IDS_DIMENSIONS(ids) (((ids) | (ids) >> 3) & 7)
#define IDS_BITS 6
