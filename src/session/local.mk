oclude_SOURCES += \
	%D%/agreement.c %D%/agreement.h \
	%D%/count.c %D%/count.h \
	%D%/counts.c %D%/counts.h \
	%D%/expect.c %D%/expect.h \
	%D%/faults.c %D%/faults.h \
	%D%/helpers.c %D%/helpers.h \
	%D%/pool.c %D%/pool.h \
	%D%/session.c %D%/session.h \
	%D%/specialise.c %D%/specialise.h \
	%D%/timing.c %D%/timing.h \
	%D%/trial.c %D%/trial.h
