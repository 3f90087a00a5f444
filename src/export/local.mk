oclude_SOURCES += \
	%D%/benchmark.c %D%/benchmark.h \
	%D%/export.c %D%/export.h \
	%D%/folder.c %D%/folder.h \
	%D%/reference.c %D%/reference.h \
	%D%/simulation.c %D%/simulation.h \
	%D%/sources.c %D%/sources.h
