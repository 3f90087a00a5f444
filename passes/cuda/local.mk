libpasses_a_SOURCES += \
	%D%/arguments.c \
	%D%/globals.c \
	%D%/library.c \
	%D%/lower.c %D%/lower.h \
	%D%/module.h \
	%D%/names.c
