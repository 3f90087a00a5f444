oclude_SOURCES += \
	%D%/attempts.c %D%/attempts.h \
	%D%/cache.c %D%/cache.h \
	%D%/command.c %D%/command.h \
	%D%/compiler.c %D%/compiler.h \
	%D%/guess/conditions.c %D%/guess/conditions.h \
	%D%/guess/guess.c %D%/guess/guess.h \
	%D%/guess/surroundings.c %D%/guess/surroundings.h \
	%D%/guess/text.c %D%/guess/text.h \
	%D%/guess/values.c %D%/guess/values.h \
	%D%/headers.c %D%/headers.h \
	%D%/kernel_names.c %D%/kernel_names.h \
	%D%/listing.c %D%/listing.h \
	%D%/request.c %D%/request.h \
	%D%/source.c %D%/source.h \
	%D%/toolchain.c %D%/toolchain.h
