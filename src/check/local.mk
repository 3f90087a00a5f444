oclude_SOURCES += \
	%D%/causes.c %D%/causes.h \
	%D%/check.c %D%/check.h \
	%D%/fault_problems.c %D%/fault_problems.h \
	%D%/problem.c %D%/problem.h \
	%D%/race_words.c %D%/race_words.h \
	%D%/shadow_run.c %D%/shadow_run.h \
	%D%/witness.c %D%/witness.h
