/* How to read a traced kernel's tapes: its blocks, and the events in each. */
#pragma once
#include "model/trace.h"
#include "run/program.h"

typedef struct {
    const char *file; /* NULL when unknown */
    int line;
} Spot;

/* From an object with "file" and "line"; borrows. */
Spot spot_of(const json_t *json);
char *spot_key(Spot spot);

typedef struct {
    EventKind kind;
    Spot spot;
    size_t words;
    Space space;
    bool reads;
    bool writes;
    bool is_counted;
    bool is_combined; /* an atomic that the compiler adds up across the warp first */
    bool by_group;    /* the work-group shares the elements out */
    uint64_t size;    /* of an element */
    uint64_t piece;   /* bytes per work-item and request */
    double slots;     /* of a line: instructions that a GPU would issue */
    double floats;
    double doubles;
    const json_t *json;
} Event;

typedef struct {
    const char *number; /* its key in the "block_runs" of a counting kernel */
    Spot branch;
    size_t first_event;
    size_t end_event;
    size_t words; /* after the block's own number */
    size_t join;  /* where work-items that part here meet again */
    const json_t *next;
    double slots;
    double waits;
    bool in_loop;
    bool ends_loop;
    bool is_switch;
} Block;

typedef struct {
    size_t n_blocks; /* also stands for the end of the kernel */
    Block *blocks;
    size_t n_events;
    Event *events;
} Script;

/* Borrows from the program. */
Script *script_new(const Program *traced);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

bool block_leads_to(const Block *block, size_t next);
