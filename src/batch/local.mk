oclude_SOURCES += \
	%D%/batch.c %D%/batch.h \
	%D%/dataset.c %D%/dataset.h \
	%D%/digest.c %D%/digest.h \
	%D%/ledger.c %D%/ledger.h \
	%D%/manifest.c %D%/manifest.h \
	%D%/merge.c %D%/merge.h \
	%D%/slurm.c %D%/slurm.h \
	%D%/worklist.c %D%/worklist.h
