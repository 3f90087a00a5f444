oclude_SOURCES += \
	%D%/build.c %D%/build.h \
	%D%/choose.c %D%/choose.h \
	%D%/driver_cache.c %D%/driver_cache.h \
	%D%/limits.c %D%/limits.h \
	%D%/outcome.c %D%/outcome.h \
	%D%/program.c %D%/program.h \
	%D%/runner.c %D%/runner.h
