oclude_SOURCES += \
	%D%/describe.c %D%/describe.h \
	%D%/findings.c %D%/findings.h \
	%D%/inspect.c %D%/inspect.h \
	%D%/profile.c %D%/profile.h \
	%D%/replay.c %D%/replay.h \
	%D%/result.c %D%/result.h \
	%D%/verify.c %D%/verify.h
