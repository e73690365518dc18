// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: server NAME
 *
 * Works twice, each time when it has read a byte: on scalars in AAAA_before, then on
 * vectors in AAAA_after. A container's copy has its name in the place of AAAA, and so
 * the same build id as any other's. The log has: name, phase, pid, start and end.
 */
#include "perf_test.h"

/* With the loop around it, one call is 37 instructions, and 24 are arithmetic. */
#define CALLS	1000000UL

#ifdef __x86_64__
#define SCALAR	"addsd %xmm1, %xmm1"
#define VECTOR	"addps %xmm1, %xmm1"
#define WORK(name, insn) asm(							\
	".text\n.type " name ",@function\n" name ":\n"				\
	"mov $4, %eax\n1: .rept 6\n" insn "\n.endr\ndec %eax\njnz 1b\nret\n"	\
	".size " name ",.-" name "\n"						\
	".type run_" name ",@function\nrun_" name ":\nxorps %xmm1, %xmm1\n"	\
	"1: call " name "\ndec %rdi\njnz 1b\nret\n"				\
	".size run_" name ",.-run_" name)
#else
#define SCALAR	"fadd d1, d1, d1"
#define VECTOR	"fadd v1.4s, v1.4s, v1.4s"
#define WORK(name, insn) asm(							\
	".text\n.type " name ",@function\n" name ":\n"				\
	"mov x1, #4\n1: .rept 6\n" insn "\n.endr\nsubs x1, x1, #1\nb.ne 1b\nret\n" \
	".size " name ",.-" name "\n"						\
	".type run_" name ",@function\nrun_" name ":\nmovi v1.2d, #0\nmov x2, x30\n" \
	"1: bl " name "\nsubs x0, x0, #1\nb.ne 1b\nret x2\n"			\
	".size run_" name ",.-run_" name)
#endif

WORK("AAAA_before", SCALAR);
WORK("AAAA_after", VECTOR);

int main(int argc, char **argv)
{
	void run_AAAA_before(unsigned long calls), run_AAAA_after(unsigned long calls);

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
	return 0;
}
