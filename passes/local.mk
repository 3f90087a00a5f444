libpasses_a_SOURCES += \
	%D%/instrument.c %D%/instrument.h \
	%D%/passes.h
