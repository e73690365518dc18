// SPDX-License-Identifier: GPL-2.0
/*
 * With PEBS and IBS, the SIMD flags are those of the sampled instruction, and
 * not of the one at which the interrupt arrives.
 */
#define _GNU_SOURCE

#include "../kselftest_harness.h"
#include "perf_test_pmu.h"

/* Vector and scalar instructions alternate, and each has four bytes. */
void alternate(void);
ASM_LABEL(alternate_end);
asm(".pushsection .text\n"
	"alternate: .rept 500; paddd %xmm0, %xmm0; .byte 0x0f, 0x1f, 0x40, 0; .endr\n"
	"alternate_end: ret\n"
	".popsection");

struct tally {
	int vector, scalar, unknown, wrong;
};

static void sample_loop(struct __test_metadata *_metadata, struct perf_event_attr attr,
			struct tally *seen)
{
	static struct ring ring;
	struct sample s;
	int fd;

	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_SIMD_FLAGS;
	fd = event_open(&attr, 0, -1, -1);
	if (fd == -EACCES)
		SKIP(return, "needs CAP_PERFMON");
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&ring, fd, 64));

	for (int i = 0; i < 1000000 && seen->vector + seen->scalar + seen->unknown < 100; i++) {
		alternate();
		while (ring_next_sample(&ring, &attr, &s)) {
			__u64 offset = s.ip - (unsigned long)alternate;
			bool vector = s.simd.isa == PERF_SIMD_ISA_SSE;

			if (s.ip < (unsigned long)alternate || s.ip >= (unsigned long)alternate_end)
				continue;
			if (!s.simd.val) {
				seen->unknown++;
				continue;
			}
			seen->wrong += offset % 4 || vector != !(offset % 8) ||
				       !(s.misc & PERF_RECORD_MISC_EXACT_IP);
			seen->vector += vector;
			seen->scalar += !vector;
		}
	}
	close(fd);
}

TEST(exact_instruction)
{
	struct perf_event_attr attr;
	struct tally seen = {};
	struct core_pmu pmu;

	if (!pin_to_core_pmu(&pmu))
		SKIP(return, "no core PMU");
	attr = core_pmu_event(&pmu, PERF_COUNT_HW_CPU_CYCLES);
	attr.sample_period = 400016;
	attr.precise_ip = 2;
	if (event_errno(&attr) == EOPNOTSUPP)
		SKIP(return, "no precise samples");

	sample_loop(_metadata, attr, &seen);
	if (_metadata->exit_code == KSFT_SKIP)
		return;
	EXPECT_EQ(0, seen.wrong + seen.unknown);
	EXPECT_GT(seen.vector, 10);
	EXPECT_GT(seen.scalar, 10);
}

/* A pass has an even number of instructions, so one of two fixed periods would fall into step. */
TEST(any_period_finds_both)
{
	struct perf_event_attr attr;
	struct core_pmu pmu;

	if (!pin_to_core_pmu(&pmu) || pmu_type("ibs_op") >= 0)
		SKIP(return, "no PEBS");

	for (int period = 20010; period <= 20011; period++) {
		static struct ring ring;
		int fd, samples = 0, vector = 0;
		struct sample s;

		attr = core_pmu_event(&pmu, PERF_COUNT_HW_INSTRUCTIONS);
		attr.sample_period = period;
		attr.sample_type = PERF_SAMPLE_SIMD_FLAGS;
		attr.precise_ip = 2;
		attr.exclude_kernel = 1;
		attr.disabled = 1;
		if (event_errno(&attr) == EOPNOTSUPP)
			SKIP(return, "no precise samples");
		fd = event_open(&attr, 0, -1, -1);
		ASSERT_LE(0, fd);
		ASSERT_EQ(0, ring_map(&ring, fd, 64));

		event_enable(fd);
		asm volatile("mov $5000000, %%ecx\n"
			     "1: paddd %%xmm0, %%xmm0; dec %%ecx; paddd %%xmm0, %%xmm0; jnz 1b"
			     : : : "ecx", "cc");
		event_disable(fd);
		for (; ring_next_sample(&ring, &attr, &s); samples++)
			vector += s.simd.isa == PERF_SIMD_ISA_SSE;
		ring_unmap(&ring);
		close(fd);
		/* Half of 1,000, within six standard deviations. */
		EXPECT_TRUE(samples > 990 && samples < 1010 && vector > 400 && vector < 600)
			TH_LOG("period %d: %d of %d samples are vectors", period, vector, samples);
	}
}

/* A fetch can start inside an instruction. */
TEST(ibs_fetch_is_not_decoded)
{
	struct perf_event_attr attr = { .type = pmu_type("ibs_fetch"), .sample_period = 16000 };
	struct tally seen = {};

	if (pmu_type("ibs_fetch") < 0)
		SKIP(return, "no IBS");
	sample_loop(_metadata, attr, &seen);
	if (_metadata->exit_code == KSFT_SKIP)
		return;
	EXPECT_EQ(0, seen.vector + seen.scalar);
	EXPECT_GE(seen.unknown, 100);
}

TEST_HARNESS_MAIN
