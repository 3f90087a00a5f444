oclude_SOURCES += \
	%D%/batch.c %D%/batch.h \
	%D%/dataset.c %D%/dataset.h \
	%D%/digest.c %D%/digest.h \
	%D%/manifest.c %D%/manifest.h \
	%D%/merge.c %D%/merge.h \
	%D%/row.h \
	%D%/row_index.c %D%/row_index.h \
	%D%/slurm.c %D%/slurm.h \
	%D%/worklist.c %D%/worklist.h
