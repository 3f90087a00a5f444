oclude_compile_SOURCES += \
	%D%/clang.c %D%/clang.h \
	%D%/compile.c %D%/compile.h \
	%D%/inlined.c %D%/inlined.h \
	%D%/layout.c %D%/layout.h \
	%D%/link.c %D%/link.h \
	%D%/main.c \
	%D%/mend.c %D%/mend.h \
	%D%/mentions.c %D%/mentions.h \
	%D%/original.c %D%/original.h \
	%D%/outline.c %D%/outline.h \
	%D%/parse.c %D%/parse.h \
	%D%/prune.c %D%/prune.h \
	%D%/texts.c %D%/texts.h \
	%D%/vendor.c %D%/vendor.h
