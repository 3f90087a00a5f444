libpasses_a_SOURCES += \
	%D%/bitcode.c %D%/bitcode.h \
	%D%/passes.h \
	%D%/pipeline.c %D%/pipeline.h
