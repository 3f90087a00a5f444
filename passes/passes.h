/* The passes. The table in pipeline.c says when each runs, and what it needs. */
#pragma once

#include "ir/kernel.h"

/* Lists the functions that the kernel can reach. Refuses recursion, calls that
 * nothing defines, and programs too large to inline. */
bool calls_find(Kernel *kernel, GError **error);

/* Sets the facts' hash. */
void fingerprint_take(Kernel *kernel);

/* Writes a table row per block, and leaves a marker for each in the code:
 *   oc_tally(row, amount)             adds `amount` times the row
 *   oc_tally_at(row, amount, pointer) the same for row + the pointer's true address space
 * After this, any change that keeps the markers' executions keeps the counts. */
void tables_take(Kernel *kernel);
/* Its parts for a graph. `rows` has the number of each block's. */
void graph_list_instruction(Row *row, LLVMValueRef instruction);
void graph_list_edges(Kernel *kernel, GHashTable *rows);
/* Adds a row that holds the amount, and returns its number. */
LLVMValueRef tables_add_row(Kernel *kernel, Amount amount);
/* For a kernel without counters. */
void tables_erase_tallies(Kernel *kernel);

/* Only for following one work-item: marks the variables, whose objects get their names below. */
void variables_mark(Kernel *kernel);

/* Only for a feature trace: leaves oc_work(instructions) and oc_branch(number, condition). */
void feature_trace_mark(Kernel *kernel);

/* Inlines everything, moves variables into registers, and reduces built-ins to fewer forms. */
bool flatten(Kernel *kernel, GError **error);

/* Makes accesses through generic pointers use the true space where the code shows it. */
bool generic_resolve_known(Kernel *kernel);
/* Turns each that is left into one conditional access per space. */
void generic_dispatch_rest(Kernel *kernel);

/* Sets the facts' static features. */
void grewe_describe(Kernel *kernel);

/* Lists the objects, and what reads, writes and leaks them. */
void objects_find(Kernel *kernel);
/* The objects that a pointer may point into; borrowed. */
const Bits *objects_of(Kernel *kernel, LLVMValueRef pointer);
/* The one object that a pointer is derived from, without a trip through memory; else NO_OBJECT. */
size_t object_sole(Kernel *kernel, LLVMValueRef pointer);
/* Whether the pointer may point into the object, or into an argument that shares its buffer. */
bool object_may_share(Kernel *kernel, LLVMValueRef pointer, size_t object);
size_t object_id(const Kernel *kernel, LLVMValueRef value);
/* Whether they are two arguments in one buffer, of which one may start later. */
bool objects_share_buffer(const Kernel *kernel, size_t first, size_t second);

/* Tells the host what the kernel does with its arguments and ids, and tallies pixels. */
bool usage_describe(Kernel *kernel, GError **error);
/* Drops the branches that always go one way in the plan's launch. */
bool specialise_branches(Kernel *kernel, GError **error);
/* For a specialised kernel; fails for the few that cannot be one. */
bool specialise(Kernel *kernel, GError **error);
/* Tells the search what each input is used for. */
void roles_describe(Kernel *kernel);

void variables_name_objects(Kernel *kernel);
/* Records blocks and addresses. */
void trace_insert(Kernel *kernel);

/* Checks every access, division and dead end. */
void guards_insert(Kernel *kernel);
/* Finds which memory needs a shadow, and has its accesses keep that. */
void sharing_describe(Kernel *kernel);
void races_insert(Kernel *kernel);
/* Marks private variables as never set, and later follows those marks to their uses. */
void unset_mark(Kernel *kernel);
void unset_insert(Kernel *kernel);
/* Checks each index against its own array, and casts against declared alignments. */
void strict_insert(Kernel *kernel);
/* Where the device lacks the work_group_* functions: builds them from barriers. */
bool collectives_lower(Kernel *kernel, GError **error);
/* Where sub-groups are emulated: turns their functions into meetings of lanes. */
bool subgroups_lower(Kernel *kernel, GError **error);
/* Turns one of Intel's block reads or writes into the lane's own loads or stores. */
void subgroups_expand_block(Kernel *kernel, LLVMValueRef call);
/* Makes the kernel a state machine if a barrier may diverge, and else works around the driver. */
void barriers_secure(Kernel *kernel);
/* Bounds every loop. */
void fuel_insert(Kernel *kernel);

/* Replaces the markers by counters on the edges off a spanning tree. */
bool counters_insert(Kernel *kernel, GError **error);

/* Gives each conditional instruction a block, and each loop that burns fuel a way out. */
void lower_to_branches(Kernel *kernel);
