oclude_SOURCES += \
	%D%/blocking.c \
	%D%/describe.c %D%/describe.h \
	%D%/devices.c \
	%D%/heavy_transfers.c \
	%D%/hosts.c %D%/hosts.h \
	%D%/kernels.c \
	%D%/overview.c %D%/overview.h \
	%D%/programs.c \
	%D%/rebuilds.c \
	%D%/round_trips.c \
	%D%/spans.c %D%/spans.h \
	%D%/stages.h \
	%D%/tally.c %D%/tally.h \
	%D%/timeline.c %D%/timeline.h \
	%D%/tracks.c %D%/tracks.h
