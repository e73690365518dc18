// SPDX-License-Identifier: GPL-2.0
/* Functions whose share of packed arithmetic is known, and is not their share of SIMD code. */
#include <sys/prctl.h>

#define TIMES(n, insn)	".rept " #n "\n" insn "\n.endr\n"

#ifdef __x86_64__
#define SCALAR		"vaddss %%xmm1, %%xmm2, %%xmm2"
#define FOUR		"vaddps %%xmm1, %%xmm3, %%xmm3"
#define EIGHT		"vaddps %%ymm1, %%ymm4, %%ymm4"
#define INTEGERS	"vpaddd %%xmm1, %%xmm5, %%xmm5"
#define COPY		"vmovaps %%xmm1, %%xmm6"
#define SETUP		"vzeroall\n"
#define LOOP_END	"dec %0\njnz 1b"
#define CLOBBERS	"xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6"
#else
#define SCALAR		"fadd s2, s2, s1"
#define FOUR		"fadd v3.4s, v3.4s, v1.4s"
#define EIGHT		"fadd v4.8h, v4.8h, v1.8h"
#define INTEGERS	"add v5.4s, v5.4s, v1.4s"
#define COPY		"mov v6.16b, v1.16b"
#define SETUP		".arch armv8.2-a+fp16+sve\nmovi v1.2d, #0\nptrue p1.s, vl1\nptrue p2.s\n"
#define LOOP_END	"subs %0, %0, #1\nb.ne 1b"
#define CLOBBERS	"v1", "v2", "v3", "v4", "v5", "v6"
#endif

#define LOOP(name, body)							\
static __attribute__((noipa)) void name(void)				\
{										\
	unsigned long n = 2000000;						\
										\
	asm volatile(SETUP "1:\n" body LOOP_END : "+r"(n) : : "cc", CLOBBERS);	\
}

LOOP(none_packed, TIMES(4, SCALAR) TIMES(5, COPY))
LOOP(all_packed, TIMES(4, FOUR) TIMES(5, INTEGERS))
LOOP(half_in_fours, TIMES(8, SCALAR) TIMES(2, FOUR) COPY "\n")
/* The same with twice the lanes: 16 of 24 operations. */
LOOP(two_thirds_in_eights, TIMES(8, SCALAR) TIMES(2, EIGHT) COPY "\n")
#ifdef __aarch64__
LOOP(one_lane, TIMES(9, "fadd z2.s, p1/m, z2.s, z1.s"))
/* Each adds its lanes one after another. */
LOOP(half_in_series, TIMES(4, "fadda s2, p2, s2, z1.s") TIMES(4, "fadd z3.s, z3.s, z1.s") COPY "\n")
#endif

static float x[1024], y[1024];

#define SAXPY(name, option)							\
static __attribute__((noipa, optimize(option))) void name(float a)		\
{										\
	for (int i = 0; i < 1024; i++)						\
		y[i] += a * x[i];						\
}

SAXPY(saxpy_plain, "no-tree-vectorize")
SAXPY(saxpy_vectorized, "tree-vectorize")

/* In each loop, an addition and the two instructions that count. */
static __attribute__((noipa)) void two_loops(void)
{
	unsigned long n = 1000000, m = n;

	asm volatile(SETUP "1:\n" FOUR "\n" LOOP_END : "+r"(n) : : "cc", CLOBBERS);
	asm volatile(SETUP "1:\n" SCALAR "\n" LOOP_END : "+r"(m) : : "cc", CLOBBERS);
}

/* 8 lanes, and 3 other instructions. */
LOOP(integers_vectorized, TIMES(2, INTEGERS) "nop\n")
LOOP(integers_plain, "nop\n")

int main(void)
{
	two_loops();
	integers_vectorized();
	integers_plain();
	none_packed();
	all_packed();
	half_in_fours();
	two_thirds_in_eights();
#ifdef __aarch64__
	prctl(PR_SVE_SET_VL, 64);
	one_lane();
	half_in_series();
#endif
	for (int i = 0; i < 1000; i++) {
		saxpy_plain(2);
		saxpy_vectorized(2);
	}
	return 0;
}
