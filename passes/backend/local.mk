libpasses_a_SOURCES += \
	%D%/print.c %D%/print.h \
	%D%/print_call.c \
	%D%/print_counters.c \
	%D%/print_flow.c \
	%D%/print_half.c \
	%D%/print_interpreter.c \
	%D%/print_intrinsic.c \
	%D%/print_library.c \
	%D%/print_meetings.c \
	%D%/print_memory.c \
	%D%/print_operation.c \
	%D%/print_outlined.c \
	%D%/print_shadow.c \
	%D%/print_value.c \
	%D%/print_variables.c \
	%D%/printer.h \
	%D%/slots.c \
	%D%/steps.c %D%/steps.h
