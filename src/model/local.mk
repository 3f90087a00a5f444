libcommon_a_SOURCES += \
	%D%/dtype.c %D%/dtype.h \
	%D%/facts.h \
	%D%/fill.c %D%/fill.h \
	%D%/hidden.h \
	%D%/image.c %D%/image.h \
	%D%/job.c %D%/job.h \
	%D%/launch.c %D%/launch.h \
	%D%/literal.c %D%/literal.h \
	%D%/npy.c %D%/npy.h \
	%D%/number.c %D%/number.h \
	%D%/opcodes.h \
	%D%/signature.c %D%/signature.h \
	%D%/trace.h \
	%D%/type.c %D%/type.h
