libpasses_a_SOURCES += \
	%D%/builtins.c %D%/builtins.h \
	%D%/cfg.c %D%/cfg.h \
	%D%/conditions.c %D%/conditions.h \
	%D%/constants.c %D%/constants.h \
	%D%/debug_types.c %D%/debug_types.h \
	%D%/ir.c %D%/ir.h \
	%D%/kernel.c %D%/kernel.h \
	%D%/mangle.c %D%/mangle.h \
	%D%/ssa.c %D%/ssa.h \
	%D%/subgroups.c %D%/subgroups.h \
	%D%/version.c %D%/version.h
