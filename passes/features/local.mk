libpasses_a_SOURCES += \
	%D%/fingerprint.c \
	%D%/grewe.c \
	%D%/gpu_code.c %D%/gpu_code.h \
	%D%/private_arrays.c %D%/private_arrays.h \
	%D%/registers.c %D%/registers.h \
	%D%/unrolling.c %D%/unrolling.h
