oclude_SOURCES += \
	%D%/batch.c \
	%D%/check.c \
	%D%/command_table.c %D%/command_table.h \
	%D%/commands.c %D%/commands.h \
	%D%/compare.c %D%/compare.h \
	%D%/explain.c \
	%D%/export.c \
	%D%/help.c %D%/help.h \
	%D%/hints.c %D%/hints.h \
	%D%/interrupt.c %D%/interrupt.h \
	%D%/main.c \
	%D%/option_table.c %D%/option_table.h \
	%D%/option_values.c %D%/option_values.h \
	%D%/options.c %D%/options.h \
	%D%/output.c %D%/output.h \
	%D%/progress.c %D%/progress.h \
	%D%/record.c \
	%D%/replay.c %D%/replay.h \
	%D%/report.c \
	%D%/tune.c
