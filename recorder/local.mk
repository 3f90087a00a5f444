# Automake links the shared object as a program. It lives in the processes of users, so it needs libc alone.
pkglibexec_PROGRAMS += oclude-recorder.so
oclude_recorder_so_SOURCES = src/recording/hash.c src/recording/words.c \
	%D%/attach.c \
	%D%/budget.c %D%/budget.h \
	%D%/capture.c %D%/capture.h \
	%D%/choice.c %D%/choice.h \
	%D%/commands.c %D%/commands.h \
	%D%/contents.c %D%/contents.h \
	%D%/disk.c %D%/disk.h \
	%D%/events.c %D%/events.h \
	%D%/folder.c %D%/folder.h \
	%D%/includes.c %D%/includes.h \
	%D%/kernels.c %D%/kernels.h \
	%D%/launches.c \
	%D%/log.c %D%/log.h \
	%D%/macros.c %D%/macros.h \
	%D%/memory.c %D%/memory.h \
	%D%/objects.c %D%/objects.h \
	%D%/opencl.h \
	%D%/programs.c %D%/programs.h \
	%D%/queues.c %D%/queues.h \
	%D%/transfers.c
oclude_recorder_so_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS)
# A loader closes a driver without platforms, and the hooks must stay.
oclude_recorder_so_LDFLAGS = -shared -Wl,-z,nodelete -Wl,-Bsymbolic -Wl,--as-needed
oclude_recorder_so_LDADD =
