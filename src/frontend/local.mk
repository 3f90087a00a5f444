oclude_compile_SOURCES += \
	%D%/clang.c %D%/clang.h \
	%D%/layout.c %D%/layout.h \
	%D%/main.c \
	%D%/original.c %D%/original.h \
	%D%/parse.c %D%/parse.h
