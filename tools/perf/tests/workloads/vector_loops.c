// SPDX-License-Identifier: GPL-2.0
/* Loops that each do one kind of vector work. Argument: milliseconds for each. */
#include <stdlib.h>
#include <sys/auxv.h>
#include <time.h>
#include <linux/compiler.h>
#include "../tests.h"

#define ROUNDS		1000
#define REPEAT(insn)	".rept 30\n" insn "\n.endr\n"

static noinline void scalar_loop(void)
{
	for (int i = 0; i < 30 * ROUNDS; i++)
		barrier();
}

#if defined(__x86_64__)

static noinline void vector128_loop(void)
{
	for (int i = 0; i < ROUNDS; i++)
		asm volatile(REPEAT("paddd %%xmm0, %%xmm0") : : : "xmm0");
}

#elif defined(__aarch64__)

#ifndef HWCAP_SVE
#define HWCAP_SVE	0x400000
#endif

static noinline void vector128_loop(void)
{
	for (int i = 0; i < ROUNDS; i++)
		asm volatile(REPEAT("add v0.4s, v0.4s, v0.4s") : : : "v0");
}

/*
 * Of so many passes, the last has only some lanes on. The compiler leaves p0
 * alone unless it generates SVE code itself.
 */
static __always_inline void sve_loop(int passes, unsigned long last_lanes)
{
	for (int i = 1; i <= ROUNDS; i++) {
		unsigned long lanes = i % passes ? ~0UL : last_lanes;

		asm volatile(".arch_extension sve\n"
			     "whilelo p0.s, xzr, %0\n"
			     REPEAT("add z0.s, p0/m, z0.s, z0.s")
			     : : "r" (lanes) : "v0", "cc");
	}
}

static noinline void sve_all_lanes(void)
{
	sve_loop(1, ~0UL);
}

static noinline void sve_with_tail(void)
{
	sve_loop(4, 1);
}

static noinline void sve_one_lane(void)
{
	sve_loop(1, 1);
}

static noinline void sve_no_lane(void)
{
	sve_loop(1, 0);
}

#endif

static void run(void (*loop)(void), int msecs)
{
	clock_t end = clock() + msecs * (CLOCKS_PER_SEC / 1000);

	/* A guest's clock runs on while its host stalls, so do a minimum of work too. */
	for (int n = 0; n < 10 || clock() < end; n++) {
		for (int i = 0; i < 10; i++)
			loop();
	}
}

static int vector_loops(int argc, const char **argv)
{
	int msecs = argc > 0 ? atoi(argv[0]) : 100;

	run(scalar_loop, msecs);
#if defined(__x86_64__) || defined(__aarch64__)
	run(vector128_loop, msecs);
#endif
#ifdef __aarch64__
	if (getauxval(AT_HWCAP) & HWCAP_SVE) {
		run(sve_all_lanes, msecs);
		/* The hottest, but it wastes only half as much as the next. */
		run(sve_with_tail, 2 * msecs);
		run(sve_one_lane, msecs);
		run(sve_no_lane, msecs);
	}
#endif
	return 0;
}

DEFINE_WORKLOAD(vector_loops);
