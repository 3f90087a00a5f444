libpasses_a_SOURCES += \
	%D%/barriers.c \
	%D%/counters.c \
	%D%/flatten.c \
	%D%/fuel.c \
	%D%/generic.c \
	%D%/guards.c \
	%D%/idle.c %D%/idle.h \
	%D%/shadow.c %D%/shadow.h \
	%D%/specialise.c \
	%D%/survey.c \
	%D%/tables.c \
	%D%/trace.c \
	%D%/variables.c
