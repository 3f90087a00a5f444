libpasses_a_SOURCES += \
	%D%/alignment.c %D%/alignment.h \
	%D%/calls.c \
	%D%/depend.c %D%/depend.h \
	%D%/interval.c %D%/interval.h \
	%D%/known.c %D%/known.h \
	%D%/objects.c \
	%D%/proofs.c %D%/proofs.h \
	%D%/ranges.c %D%/ranges.h \
	%D%/roles.c \
	%D%/uniform.c %D%/uniform.h \
	%D%/usage.c
