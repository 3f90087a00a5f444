libpasses_a_SOURCES += \
	%D%/barriers.c \
	%D%/collectives.c \
	%D%/counters.c \
	%D%/events.c %D%/events.h \
	%D%/feature_trace.c \
	%D%/flatten.c \
	%D%/fuel.c \
	%D%/generic.c \
	%D%/graph.c \
	%D%/guards.c \
	%D%/idle.c %D%/idle.h \
	%D%/lower.c \
	%D%/meetings.c %D%/meetings.h \
	%D%/provenance.c %D%/provenance.h \
	%D%/races.c \
	%D%/specialise.c \
	%D%/strict.c \
	%D%/subgroups.c \
	%D%/tables.c \
	%D%/trace.c \
	%D%/unset.c %D%/unset.h \
	%D%/unset_mark.c \
	%D%/unset_shuffle.c \
	%D%/unset_values.c \
	%D%/variables.c
