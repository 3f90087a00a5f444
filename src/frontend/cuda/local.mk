oclude_compile_SOURCES += \
	%D%/compile.c %D%/compile.h \
	%D%/declarations.c %D%/declarations.h \
	%D%/native.c %D%/native.h \
	%D%/pragmas.c %D%/pragmas.h \
	%D%/preprocess.c %D%/preprocess.h \
	%D%/salvage.c %D%/salvage.h
