oclude_run_SOURCES += \
	%D%/agreement.c %D%/agreement.h \
	%D%/arguments.c %D%/arguments.h \
	%D%/build.c %D%/build.h \
	%D%/compare.c %D%/compare.h \
	%D%/contents.c %D%/contents.h \
	%D%/cuda/driver.c %D%/cuda/driver.h \
	%D%/cuda/module.c %D%/cuda/module.h \
	%D%/cuda/native.c %D%/cuda/native.h \
	%D%/device.c %D%/device.h \
	%D%/fit.c %D%/fit.h \
	%D%/flush.c %D%/flush.h \
	%D%/kernel.c %D%/kernel.h \
	%D%/launch.c %D%/launch.h \
	%D%/main.c \
	%D%/measure.c %D%/measure.h \
	%D%/opencl.c %D%/opencl.h \
	%D%/outputs.c %D%/outputs.h \
	%D%/rig.c %D%/rig.h \
	%D%/slim_header.c %D%/slim_header.h \
	%D%/transfer.c %D%/transfer.h
