libcommon_a_SOURCES += \
	%D%/cells.c %D%/cells.h \
	%D%/channel.c %D%/channel.h \
	%D%/child.c %D%/child.h \
	%D%/codec.c %D%/codec.h \
	%D%/files.c %D%/files.h \
	%D%/journal.c %D%/journal.h \
	%D%/json.c %D%/json.h \
	%D%/list.c %D%/list.h \
	%D%/memory_file.c %D%/memory_file.h \
	%D%/quoting.c %D%/quoting.h \
	%D%/statistics.c %D%/statistics.h \
	%D%/status.c %D%/status.h \
	%D%/turns.c %D%/turns.h \
	%D%/units.c %D%/units.h
