oclude_SOURCES += \
	%D%/bench.c %D%/bench.h \
	%D%/candidate.c %D%/candidate.h \
	%D%/crosscheck.c %D%/crosscheck.h \
	%D%/explore.c %D%/explore.h \
	%D%/faults.c %D%/faults.h \
	%D%/geometry.c %D%/geometry.h \
	%D%/given.c %D%/given.h \
	%D%/lean.c %D%/lean.h \
	%D%/memo.c %D%/memo.h \
	%D%/quality.c %D%/quality.h \
	%D%/rules.c %D%/rules.h \
	%D%/search.c %D%/search.h \
	%D%/trial.c %D%/trial.h
