# Benchmarks from `oclude export`, one for each folder in kernels/.
#
#   make run                       time and check every kernel
#   make run KERNELS=NAME          only that one
#   make run ARGS='-d gpu'         on another device; ARGS=--help lists the options

CFLAGS ?= -O2 -Wall -Wextra
OPENCL_LIBS ?= -lOpenCL

KERNELS = $(sort $(patsubst kernels/%/launch.c,%,$(wildcard kernels/*/launch.c)))
PROGRAMS = $(KERNELS:%=kernels/%/bench)
OBJECTS = main.o options.o data.o

all: $(PROGRAMS)

run: $(PROGRAMS)
	@status=0; for program in $(PROGRAMS); do $$program $(ARGS) || status=1; done; exit $$status

kernels/%/bench: kernels/%/launch.c $(OBJECTS) bench.h
	$(CC) $(CPPFLAGS) -I. $(CFLAGS) $(LDFLAGS) -o $@ $< $(OBJECTS) $(OPENCL_LIBS) -lm

$(OBJECTS): bench.h

clean:
	rm -f $(PROGRAMS) $(OBJECTS)

.PHONY: all run clean
