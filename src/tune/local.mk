oclude_SOURCES += \
	%D%/arithmetic.c %D%/arithmetic.h \
	%D%/basis.c %D%/basis.h \
	%D%/declared.c %D%/declared.h \
	%D%/describe.c %D%/describe.h \
	%D%/evaluate.c %D%/evaluate.h \
	%D%/expression.c %D%/expression.h \
	%D%/instance.c %D%/instance.h \
	%D%/log.c %D%/log.h \
	%D%/macros.c %D%/macros.h \
	%D%/problem.c %D%/problem.h \
	%D%/ranking.c %D%/ranking.h \
	%D%/record.c %D%/record.h \
	%D%/record_json.c %D%/record_json.h \
	%D%/reference.c %D%/reference.h \
	%D%/replay.c \
	%D%/shortlist.c %D%/shortlist.h \
	%D%/space.c %D%/space.h \
	%D%/strategy.c %D%/strategy.h \
	%D%/syntax.c %D%/syntax.h \
	%D%/t1.c %D%/t1.h \
	%D%/t4.c %D%/t4.h \
	%D%/tune.c %D%/tune.h \
	%D%/variant.c %D%/variant.h \
	%D%/verdicts.c %D%/verdicts.h \
	%D%/why.c %D%/why.h
