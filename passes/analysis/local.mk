libpasses_a_SOURCES += \
	%D%/alignment.c %D%/alignment.h \
	%D%/calls.c \
	%D%/depend.c %D%/depend.h \
	%D%/flags.c %D%/flags.h \
	%D%/interval.c %D%/interval.h \
	%D%/known.c %D%/known.h \
	%D%/lanes.c %D%/lanes.h \
	%D%/objects.c \
	%D%/ownership.c %D%/ownership.h \
	%D%/proofs.c %D%/proofs.h \
	%D%/ranges.c %D%/ranges.h \
	%D%/roles.c \
	%D%/sharing.c %D%/sharing.h \
	%D%/survivors.c %D%/survivors.h \
	%D%/taint.c %D%/taint.h \
	%D%/uniform.c %D%/uniform.h \
	%D%/usage.c \
	%D%/weight.c %D%/weight.h
