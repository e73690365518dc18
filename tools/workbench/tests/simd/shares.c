// SPDX-License-Identifier: GPL-2.0
/*
 * Under QEMU, with or without icount, a loop's share of SIMD samples is its
 * share of SIMD instructions. On hardware it depends on their latencies.
 */
#include "../kselftest_harness.h"
#include "perf_test.h"

/* The standard deviation is 1.6 points at most. */
#define SAMPLES		1000
#define TOLERANCE	9

#ifdef __x86_64__
#define VECTOR		"vpmulld %%ymm1, %%ymm2, %%ymm2"
#define SCALAR		"nop"
#define JUMP		"jmp 2f\n2:\n"
#define LOOP_END	"dec %0\njnz 1b"
#define CLOBBERS	"xmm2", "rcx", "rdi"
#else
#define VECTOR		"mul v2.4s, v2.4s, v1.4s"
#define SCALAR		"nop"
#define JUMP		"b 2f\n2:\n"
#define LOOP_END	"subs %0, %0, #1\nb.ne 1b"
#define CLOBBERS	"v2"
#endif

#define TIMES(n, insn)	".rept " #n "\n" insn "\n.endr\n"

/* Runs @body and two more scalar instructions, for about a million in all. */
#define DEFINE_LOOP(name, length, body)						\
static void name(void)								\
{										\
	static char buffer[1024];						\
	unsigned long n = 1000000 / (length);					\
										\
	asm volatile("1:\n" body LOOP_END					\
		     : "+&r"(n) : "r"(buffer) : "cc", "memory", CLOBBERS);	\
}

DEFINE_LOOP(scalar_first, 33, TIMES(1, SCALAR) TIMES(30, VECTOR))
DEFINE_LOOP(vector_first, 20, TIMES(2, VECTOR) TIMES(16, SCALAR))
DEFINE_LOOP(two_blocks, 200, TIMES(100, VECTOR) JUMP TIMES(97, SCALAR))
#ifdef __x86_64__
DEFINE_LOOP(with_string, 250,
	    TIMES(50, VECTOR) "mov %1, %%rdi\nmov $196, %%ecx\nrep stosb\n")
#endif

FIXTURE(share) {
	struct perf_event_attr attr;
	struct ring ring;
};

FIXTURE_VARIANT(share) {
	__u32 type;
	__u64 config;
};

FIXTURE_VARIANT_ADD(share, cpu_clock) { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK };
FIXTURE_VARIANT_ADD(share, cycles) { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES };

FIXTURE_SETUP(share)
{
	int fd;

	self->attr = (struct perf_event_attr){
		.type = variant->type,
		.config = variant->config,
		.sample_period = 500009,
		.sample_type = PERF_SAMPLE_SIMD_FLAGS,
		.exclude_kernel = 1,
	};
	fd = event_open(&self->attr, 0, -1, -1);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&self->ring, fd, 4));
}

FIXTURE_TEARDOWN(share)
{
	ring_unmap(&self->ring);
}

static void expect_share(struct __test_metadata *_metadata, FIXTURE_DATA(share) * self,
			 void (*loop)(void), int expected)
{
	int known = 0, simd = 0, percent;
	struct sample s;

	while (known < SAMPLES) {
		loop();
		while (ring_next_sample(&self->ring, &self->attr, &s)) {
			known += s.simd.source != PERF_SIMD_SOURCE_NONE;
			simd += s.simd.isa != PERF_SIMD_ISA_NONE;
		}
	}
	percent = (100 * simd + known / 2) / known;
	TH_LOG("%d%% SIMD, of %d%% expected", percent, expected);
	EXPECT_LE(abs(percent - expected), TOLERANCE);
}

TEST_F(share, scalar_first)
{
	expect_share(_metadata, self, scalar_first, 91);
}

TEST_F(share, vector_first)
{
	expect_share(_metadata, self, vector_first, 10);
}

TEST_F(share, two_blocks)
{
	expect_share(_metadata, self, two_blocks, 50);
}

#ifdef __x86_64__
/* Each iteration counts as an instruction. */
TEST_F(share, with_string)
{
	expect_share(_metadata, self, with_string, 20);
}
#endif

TEST_HARNESS_MAIN
