oclude_SOURCES += \
	%D%/baseline.c %D%/baseline.h \
	%D%/compare.c %D%/compare.h \
	%D%/lend.c %D%/lend.h \
	%D%/outputs.c %D%/outputs.h \
	%D%/paired.c %D%/paired.h \
	%D%/verdict.c %D%/verdict.h
