oclude_SOURCES += \
	%D%/checks.c \
	%D%/chrome.c %D%/chrome.h \
	%D%/classic.c \
	%D%/comparison.c \
	%D%/csv.c %D%/csv.h \
	%D%/device.c \
	%D%/explanation.c \
	%D%/figures.c \
	%D%/inspection.c \
	%D%/join.c \
	%D%/page.c %D%/page.h \
	%D%/recording.c \
	%D%/recording_page.c \
	%D%/report.h \
	%D%/rows.c \
	%D%/steps.c \
	%D%/table.c %D%/table.h \
	%D%/text.c \
	%D%/tuning.c \
	%D%/tuning_page.c
