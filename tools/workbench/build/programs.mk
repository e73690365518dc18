# SPDX-License-Identifier: GPL-2.0
#
# Builds one static program for a guest.
# Usage: make -f programs.mk CC=... kind=KIND program=FILE sources='...' includes='...'

bare := -O1 -ffreestanding -mgeneral-regs-only -fno-pie -fno-stack-protector -nostdlib \
	-Wl,--build-id=none

# A program for Linux sees the series' UAPI and the selftests' headers.
flags-linux := -O2 -g1 -pthread -D_GNU_SOURCE= $(includes)
# libunwind needs that header, which gcc leaves out of a static program.
libs-linux := -lm -Wl,--eh-frame-hdr
flags-x86-kernel := $(bare) -m32
flags-arm64-firmware := $(bare) -march=armv8.7-a+profile -mstrict-align \
	-Wl,-Ttext-segment=0x40200000

flags := -Wall -Werror -static $(flags-$(kind))
scripts := $(filter %.ld,$(sources))
objects := $(patsubst %,$(dir $(program))objects/%.o,$(filter %.c %.S,$(sources)))

$(program): $(objects) $(scripts)
	$(CC) $(flags) $(addprefix -T,$(scripts)) -o $@ $(objects) $(libs-$(kind))

$(dir $(program))objects/%.o: % $(firstword $(MAKEFILE_LIST))
	@mkdir -p $(@D)
	$(CC) $(flags) -MMD -MP -c -o $@ $<

-include $(objects:.o=.d)
