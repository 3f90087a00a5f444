/* How the value of each option is read: the `take` column of the options' table. */
#pragma once

#include "cli/option_table.h"

/* These store into the row's `field`. */
OptionReader take_switch;
OptionReader take_text;
OptionReader take_item;
OptionReader take_limit;
OptionReader take_prelude;
OptionReader take_setting;
OptionReader take_definition;
OptionReader take_classic_file;
OptionReader take_number;
OptionReader take_amount;

/* These know their own fields. */
OptionReader take_items;
OptionReader take_samples;
OptionReader take_sub_group_size;
OptionReader take_platform;
OptionReader take_global;
OptionReader take_local;
OptionReader take_level;
OptionReader take_seconds;
OptionReader take_work_item;
OptionReader take_offset;
OptionReader take_lines;
OptionReader take_format;
OptionReader take_form;
OptionReader take_cl_option;
OptionReader take_warning_option;
OptionReader take_item_counts;
OptionReader take_globals;
OptionReader take_grid;
OptionReader take_grids;
OptionReader take_shared;
OptionReader take_language;
OptionReader take_devices;
OptionReader take_threads;
OptionReader take_tasks;
OptionReader take_shard;
OptionReader take_features;
OptionReader take_target;
OptionReader take_objective;
OptionReader take_strategy;
OptionReader take_evaluations;
OptionReader take_launch;
OptionReader take_budget;
OptionReader take_capture;
