oclude_SOURCES += \
	%D%/arithmetic.c %D%/arithmetic.h \
	%D%/crew.c %D%/crew.h \
	%D%/evaluate.c %D%/evaluate.h \
	%D%/expression.c %D%/expression.h \
	%D%/level.c %D%/level.h \
	%D%/problem.c %D%/problem.h \
	%D%/ranking.c %D%/ranking.h \
	%D%/records.c %D%/records.h \
	%D%/reference.c %D%/reference.h \
	%D%/replay.c \
	%D%/space.c %D%/space.h \
	%D%/strategy.c %D%/strategy.h \
	%D%/syntax.c %D%/syntax.h \
	%D%/t1.c %D%/t1.h \
	%D%/tune.c %D%/tune.h \
	%D%/why.c %D%/why.h
