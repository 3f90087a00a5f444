oclude_SOURCES += \
	%D%/attempts.c %D%/attempts.h \
	%D%/cache.c %D%/cache.h \
	%D%/command.c %D%/command.h \
	%D%/compiler.c %D%/compiler.h \
	%D%/headers.c %D%/headers.h \
	%D%/kernel_names.c %D%/kernel_names.h \
	%D%/listing.c %D%/listing.h \
	%D%/request.c %D%/request.h \
	%D%/source.c %D%/source.h \
	%D%/toolchain.c %D%/toolchain.h
