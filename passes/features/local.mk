libpasses_a_SOURCES += \
	%D%/fingerprint.c \
	%D%/grewe.c \
	%D%/machine.c %D%/machine.h
