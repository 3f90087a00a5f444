oclude_SOURCES += \
	%D%/benchmark.c %D%/benchmark.h \
	%D%/export.c %D%/export.h \
	%D%/folder.c %D%/folder.h \
	%D%/ledger.c %D%/ledger.h \
	%D%/reference.c %D%/reference.h \
	%D%/simulation.c %D%/simulation.h \
	%D%/sources.c %D%/sources.h \
	%D%/summary.c %D%/summary.h
