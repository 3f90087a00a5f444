oclude_SOURCES += \
	%D%/addresses.c %D%/addresses.h \
	%D%/features.c %D%/features.h \
	%D%/survey.c %D%/survey.h
