oclude_compile_SOURCES += \
	%D%/clang.c %D%/clang.h \
	%D%/inlined.c %D%/inlined.h \
	%D%/layout.c %D%/layout.h \
	%D%/main.c \
	%D%/mentions.c %D%/mentions.h \
	%D%/original.c %D%/original.h \
	%D%/parse.c %D%/parse.h \
	%D%/texts.c %D%/texts.h \
	%D%/vendor.c %D%/vendor.h
