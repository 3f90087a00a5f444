oclude_SOURCES += \
	%D%/binaries.c %D%/binaries.h \
	%D%/entries.c %D%/entries.h \
	%D%/format.h \
	%D%/hash.c %D%/hash.h \
	%D%/log_reader.c %D%/log_reader.h \
	%D%/manifest.c %D%/manifest.h \
	%D%/programs.c %D%/programs.h \
	%D%/reasons.c %D%/reasons.h \
	%D%/record.c %D%/record.h \
	%D%/recording.c %D%/recording.h \
	%D%/replay.c %D%/replay.h \
	%D%/replay_arguments.c %D%/replay_parts.h %D%/replay_program.c \
	%D%/selection.c %D%/selection.h \
	%D%/state.h \
	%D%/words.c %D%/words.h
