// SPDX-License-Identifier: GPL-2.0
/*
 * Three loops of one basic block each. The shortest gets 60% of the time, the
 * longest 30%, and the one with the most branches 10%. Argument: milliseconds.
 */
#include <stdlib.h>
#include <time.h>
#include <linux/compiler.h>
#include "../tests.h"

/* Keeps the compiler from merging steps, and from unrolling a loop. */
static __always_inline unsigned long hide(unsigned long x)
{
	asm volatile("" : "+r" (x));
	return x;
}

static __always_inline unsigned long mix(unsigned long x)
{
	return hide(x * x + 1);
}

static __always_inline unsigned long mix4(unsigned long x)
{
	return mix(mix(mix(mix(x))));
}

static __always_inline unsigned long check(unsigned long x)
{
	if (unlikely(!hide(x)))
		abort();
	return x;
}

static __always_inline unsigned long check4(unsigned long x)
{
	return check(check(check(check(x))));
}

static noinline void tight_loop(unsigned long x __maybe_unused)
{
	for (unsigned long i = 0; i < 500; i = hide(i + 1))
		barrier();
}

static noinline void long_block(unsigned long x)
{
	for (unsigned long i = 0; i < 25; i = hide(i + 1))
		x = mix4(mix4(mix4(mix4(x))));
}

static noinline void untaken_branches(unsigned long x)
{
	for (unsigned long i = 0; i < 25; i = hide(i + 1))
		x = check4(check4(check4(check4(x))));
}

static void run(void (*loop)(unsigned long x), int msecs)
{
	clock_t end = clock() + msecs * (CLOCKS_PER_SEC / 1000);

	/* A guest's clock runs on while its host stalls, so do a minimum of work too. */
	for (int n = 0; n < msecs / 10 || clock() < end; n++) {
		for (int i = 0; i < 500; i++)
			loop(1);
	}
}

static int slow_block(int argc, const char **argv)
{
	int msecs = argc > 0 ? atoi(argv[0]) : 300;

	run(tight_loop, msecs * 6 / 10);
	run(long_block, msecs * 3 / 10);
	run(untaken_branches, msecs / 10);
	return 0;
}

DEFINE_WORKLOAD(slow_block);
