oclude_SOURCES += \
	%D%/costs.c %D%/costs.h \
	%D%/describe.c %D%/describe.h \
	%D%/estimate.c %D%/estimate.h \
	%D%/explain.c %D%/explain.h \
	%D%/figures.h \
	%D%/findings.c %D%/findings.h \
	%D%/flaws.c %D%/flaws.h \
	%D%/footprint.c %D%/footprint.h \
	%D%/gpu.c %D%/gpu.h \
	%D%/locality.c %D%/locality.h \
	%D%/replay.c %D%/replay.h \
	%D%/request.c %D%/request.h \
	%D%/resources.c %D%/resources.h \
	%D%/runs.c %D%/runs.h \
	%D%/sample.c %D%/sample.h \
	%D%/savings.c %D%/savings.h \
	%D%/summary.c %D%/summary.h \
	%D%/traffic.h \
	%D%/workload.c %D%/workload.h
