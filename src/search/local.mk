oclude_SOURCES += \
	%D%/candidate.c %D%/candidate.h \
	%D%/context.h \
	%D%/doubts.c %D%/doubts.h \
	%D%/explore.c %D%/explore.h \
	%D%/fixed.c %D%/fixed.h \
	%D%/geometry.c %D%/geometry.h \
	%D%/memo.c %D%/memo.h \
	%D%/offset.c %D%/offset.h \
	%D%/overreach.c %D%/overreach.h \
	%D%/quality.c %D%/quality.h \
	%D%/recorded.c %D%/recorded.h \
	%D%/repair.c %D%/repair.h \
	%D%/rules.c %D%/rules.h \
	%D%/search.c %D%/search.h \
	%D%/shrink.c %D%/shrink.h \
	%D%/spacing.c %D%/spacing.h \
	%D%/tried.c %D%/tried.h \
	%D%/zeros.c %D%/zeros.h
