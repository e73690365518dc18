// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: server NAME
 *
 * Works twice, each time when it has read a byte: on scalars in AAAA_before, then on
 * vectors in AAAA_after. A container's copy has its name in the place of AAAA, and so
 * the same build id as any other's. The log has: name, phase, pid, start and end.
 * A third byte ends it.
 */
#include "perf_test.h"

/* With the loop around it, one call is 37 instructions, and 24 are arithmetic. */
#define CALLS	1000000UL

asm(".pushsection .text\n"
	".macro work name, insn:vararg\n"
#ifdef __x86_64__
	"\\name: mov $4, %eax\n"
	"1: .rept 6; \\insn; .endr; dec %eax; jnz 1b; ret\n"
	"run_\\name: xorps %xmm1, %xmm1\n"
	"1: call \\name; dec %rdi; jnz 1b; ret\n"
#else
	"\\name: mov x1, #4\n"
	"1: .rept 6; \\insn; .endr; subs x1, x1, #1; b.ne 1b; ret\n"
	"run_\\name: movi v1.2d, #0; mov x2, x30\n"
	"1: bl \\name; subs x0, x0, #1; b.ne 1b; ret x2\n"
#endif
	".type \\name, @function; .size \\name, run_\\name - \\name\n"
	".type run_\\name, @function; .size run_\\name, . - run_\\name\n"
	".endm\n"
#ifdef __x86_64__
	"work AAAA_before, addsd %xmm1, %xmm1\n"
	"work AAAA_after, addps %xmm1, %xmm1\n"
#else
	"work AAAA_before, fadd d1, d1, d1\n"
	"work AAAA_after, fadd v1.4s, v1.4s, v1.4s\n"
#endif
	".popsection");

ASM_FUNCTION(run_AAAA_before, unsigned long calls);
ASM_FUNCTION(run_AAAA_after, unsigned long calls);

int main(int argc, char **argv)
{
	prctl(PR_SET_NAME, argv[1]);
	printf("%s up\n", argv[1]);
	for (int after = 0; after < 2; after++) {
		__u64 start;

		fflush(stdout);
		if (getchar() == EOF)
			return 1;
		start = clock_ns(CLOCK_REALTIME);
		(after ? run_AAAA_after : run_AAAA_before)(CALLS);
		printf("%s %s %d %llu %llu\n", argv[1], after ? "after" : "before", getpid(), start,
		       (__u64)clock_ns(CLOCK_REALTIME));
	}
	fflush(stdout);
	return getchar() == EOF;
}
