oclude_SOURCES += \
	%D%/addresses.c %D%/addresses.h \
	%D%/aiwc.h \
	%D%/counted.c %D%/counted.h \
	%D%/describe.c %D%/describe.h \
	%D%/features.c %D%/features.h \
	%D%/graph.c %D%/graph.h \
	%D%/traced.c %D%/traced.h
