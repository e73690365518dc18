# SPDX-License-Identifier: GPL-2.0
#
# Each target is a command of tools/workbench. This file is no part of the series.

define HELP
Targets
  all (default)  build QEMU and the kernel
  run            boot the kernel, profile a demo or PROG in a container, print its samples
  test           run the tests on both architectures
  test-all       also each test on every other machine that it applies to
  test-distro    packages on Debian's config: install, boot, test and go back
  coverage       the share of the series' kernel lines that the tests run, and the rest
  exec           run PROG in a guest
  shell          an interactive guest
  bench          run the benchmarks
  stress         storms on a KASAN and lockdep kernel [DURATION=300 SEED=n]
  lint           checkpatch, sparse, W=1, shellcheck, ruff and mypy on our code
  check-builds   our code with other configs, compilers and architectures; Sphinx
  check-series   git am both series and each topic, and build what each touches
  series         write both series as mail, whole and by topic, with cover letters
  apply          commit the kernel series to a new branch of the git tree KSRC
  deb            build and prove kernel, header and perf packages [CONFIG=file]
  selfcheck      build an archive that checks the kernel and CPU of a real machine
  fuzz           fuzz the parsers on the host, with RUNS inputs each (10000000)
  oracle         compare the SIMD classifiers with LLVM
  simd-rules     write arm64's rules for simd_op anew, from LLVM
  kernel, qemu   build only that
  perf           build perf, and print a command that runs it on the host
  libperf        build the headers and libperf, and print what pkg-config needs
  tree           update the work trees and print their paths
  refresh        write the work trees' edits back to the series [to PATCH]
  clean          remove the builds; work trees, downloads and ccache stay

Variables
  ARCH=x86_64|arm64  the guest's architecture (x86_64; test covers both)
  BASE=7.3|6.12      the kernel that the series is applied to (7.3)
  RELEASE=7.3.4      a point release of Debian's, or newest, in place of the pinned one
  MACHINE=name       a CPU model of tools/workbench/base/machines.py
  ACCEL=kvm          run, exec, shell and selfcheck on the host's own CPU and PMU
  STOCK=1            the kernel without the series; same config, same QEMU
  ICOUNT=1           one vCPU, one instruction per nanosecond, repeatable
  PERF=0             exec and shell without perf, which spares its build
  SMP=n              vCPUs, 1 to 8 (2)
  PROG=file          a program or script, of the host or of PACKAGES [ARGS='a b']
  PACKAGES='a b'     Debian packages for the guest of run, exec and shell
  SHARE=dir          their working directory, shared with the host
  GDB=1              a kernel with debug information, stopped for gdb
  FLAVOUR=name       a kernel with btf, kvm, nohz-full or rt, or a small one
  APPEND='a b'       more kernel arguments
  QEMU_ARGS='a b'    more QEMU arguments
  KSRC=dir           your kernel tree as the base; it is never modified
  O=dir              where to build (under ~/.cache/perf-series)
  TOPICS='a b'       only these topics of tools/series/linux/series, and what they need
  TESTS='a b'        only these tests, benchmarks or lint checks
endef

TARGETS := all
TARGETS += run test test-all test-distro coverage exec shell
TARGETS += bench stress
TARGETS += lint check-builds check-series
TARGETS += series apply deb selfcheck
TARGETS += fuzz oracle simd-rules
TARGETS += kernel qemu perf libperf tree refresh clean

# Users' text stays text: it goes through the environment, and make expands no $ in it.
TEXTS := APPEND ARGS CONFIG KSRC PACKAGES PROG QEMU_ARGS SHARE TOPICS
$(foreach name,$(TEXTS),$(eval override $(name) := $$(value $(name))))
export $(TEXTS) HELP

PYTHON := $(firstword $(wildcard /usr/bin/python3) python3)

.PHONY: $(TARGETS) help python
.NOTPARALLEL:

$(TARGETS): python
	@PYTHONPATH=tools exec $(PYTHON) -B -m workbench $@

python:
	@$(SHELL) tools/workbench/need-python.sh $(PYTHON)

help:
	@printf '%s\n' "$$HELP"
