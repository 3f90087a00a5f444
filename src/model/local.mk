libcommon_a_SOURCES += \
	%D%/checks.h \
	%D%/compile_protocol.c %D%/compile_protocol.h \
	%D%/device.c %D%/device.h \
	%D%/driver_options.c %D%/driver_options.h \
	%D%/dtype.c %D%/dtype.h \
	%D%/facts.c %D%/facts.h \
	%D%/fill.c %D%/fill.h \
	%D%/hidden.h \
	%D%/image.c %D%/image.h \
	%D%/job.c %D%/job.h \
	%D%/language.c %D%/language.h \
	%D%/launch.c %D%/launch.h \
	%D%/literal.c %D%/literal.h \
	%D%/metrics.c %D%/metrics.h \
	%D%/npy.c %D%/npy.h \
	%D%/number.c %D%/number.h \
	%D%/opcodes.h \
	%D%/plan.c %D%/plan.h \
	%D%/quirks.c %D%/quirks.h \
	%D%/recorded.h \
	%D%/run_protocol.c %D%/run_protocol.h \
	%D%/settings.c %D%/settings.h \
	%D%/shadow.h \
	%D%/signature.c %D%/signature.h \
	%D%/trace.c %D%/trace.h \
	%D%/type.c %D%/type.h \
	%D%/unit.c %D%/unit.h \
	%D%/words.c %D%/words.h
