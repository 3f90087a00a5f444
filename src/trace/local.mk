oclude_SOURCES += \
	%D%/buffers.c %D%/buffers.h \
	%D%/capture.c %D%/capture.h \
	%D%/describe.c %D%/describe.h \
	%D%/follow.c %D%/follow.h \
	%D%/naming.c %D%/naming.h \
	%D%/sampling.c %D%/sampling.h \
	%D%/steps.c %D%/steps.h
