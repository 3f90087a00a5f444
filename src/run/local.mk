oclude_SOURCES += \
	%D%/choose.c %D%/choose.h \
	%D%/limits.c %D%/limits.h \
	%D%/outcome.c %D%/outcome.h \
	%D%/program.c %D%/program.h \
	%D%/runner.c %D%/runner.h \
	%D%/spare_cache.c %D%/spare_cache.h
