oclude_SOURCES += \
	%D%/counts.c %D%/counts.h \
	%D%/describe.c %D%/describe.h \
	%D%/inspect.c %D%/inspect.h \
	%D%/profile.c %D%/profile.h \
	%D%/result.c %D%/result.h \
	%D%/timing.c %D%/timing.h \
	%D%/workshop.c %D%/workshop.h
