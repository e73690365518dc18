// SPDX-License-Identifier: GPL-2.0
/* Call two short basic blocks and one long one in turn. Argument: milliseconds. */
#include <stdlib.h>
#include <time.h>
#include <linux/compiler.h>
#include "../tests.h"

static __always_inline unsigned long mix(unsigned long x)
{
	x = x * x + 1;
	/* Keeps the compiler from merging the steps. */
	asm volatile("" : "+r" (x));
	return x;
}

static __always_inline unsigned long mix8(unsigned long x)
{
	return mix(mix(mix(mix(mix(mix(mix(mix(x))))))));
}

static noinline unsigned long short_block(unsigned long x)
{
	return mix(x);
}

static noinline unsigned long long_block(unsigned long x)
{
	return mix8(mix8(mix8(mix8(mix8(mix8(mix8(mix8(x))))))));
}

static int slow_block(int argc, const char **argv)
{
	clock_t end = clock() + (argc > 0 ? atoi(argv[0]) : 200) * (CLOCKS_PER_SEC / 1000);
	unsigned long x = argc;

	/* A guest's clock runs on while its host stalls, so do a minimum of work too. */
	for (int n = 0; n < 20 || clock() < end; n++) {
		for (int i = 0; i < 10000; i++)
			x = short_block(long_block(short_block(x)));
	}

	return 0;
}

DEFINE_WORKLOAD(slow_block);
