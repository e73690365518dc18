// SPDX-License-Identifier: GPL-2.0
/*
 * The active lanes of PERF_SAMPLE_SIMD_OP come from the task's own predicate,
 * and reading that changes nothing.
 */
#define _GNU_SOURCE
#include <limits.h>
#include <signal.h>

#include "../kselftest_harness.h"
#include "perf_test_pmu.h"

#define SAMPLES		200
#define ROUNDS		200000
#define VL_BYTES	64
#define LANES		16

/*
 * Adds 1 to the first @on lanes of a vector @rounds times, and stores it. P0 is
 * full, to mislead.
 */
ASM_FUNCTION(add_under, long on, long rounds, __u32 *sums, long streaming);
ASM_LABEL(add_under_ip);

asm(".pushsection .text\n.balign 4\n"
	".arch_extension sve\n.arch_extension sme\n"
	".globl add_under, add_under_ip\n"
	"add_under:\n"
	"cbz x3, 1f\nsmstart sm\n1:\n"
	"ptrue p0.s\nwhilelo p5.s, xzr, x0\nmov z0.s, #0\nmov z1.s, #1\n"
	"add_under_ip:\n"
	"add z0.s, p5/m, z0.s, z1.s\n"
	"subs x1, x1, #1\nb.ne add_under_ip\n"
	"st1w {z0.s}, p0, [x2]\n"
	"cbz x3, 1f\nsmstop sm\n1:\n"
	"ret\n.popsection");

/* A loop of one instruction for each predicate register. Pn has n + 1 lanes on. */
ASM_FUNCTION(use_predicates, long rounds, long streaming);
ASM_LABEL(use_predicates_ip);

#define PREDICATES	16
#define EACH_PREDICATE	".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"

asm(".pushsection .text\n.balign 4\n"
	".arch_extension sve\n.arch_extension sme\n"
	".globl use_predicates, use_predicates_ip\n"
	"use_predicates:\n"
	"cbz x1, 1f\nsmstart sm\n1:\n"
	EACH_PREDICATE "mov x2, #\\n + 1\nwhilelo p\\n\\().s, xzr, x2\n.endr\n"
	"use_predicates_ip:\n"
	EACH_PREDICATE "mov z0.s, p\\n/m, #1\n.endr\n"
	"subs x0, x0, #1\nb.ne use_predicates_ip\n"
	"cbz x1, 1f\nsmstop sm\n1:\n"
	"ret\n.popsection");

static struct ring ring;

FIXTURE(lanes) {
	struct perf_event_attr attr;
};

FIXTURE_VARIANT(lanes) {
	__u32 type;
	bool streaming;
};

/* Config 0 is cpu-clock, or cycles. The latter interrupt as NMIs where the kernel has those. */
FIXTURE_VARIANT_ADD(lanes, cpu_clock) { PERF_TYPE_SOFTWARE };
FIXTURE_VARIANT_ADD(lanes, cycles) { PERF_TYPE_HARDWARE };
FIXTURE_VARIANT_ADD(lanes, cpu_clock_streaming) { PERF_TYPE_SOFTWARE, true };
FIXTURE_VARIANT_ADD(lanes, cycles_streaming) { PERF_TYPE_HARDWARE, true };

FIXTURE_SETUP(lanes)
{
	int fd;

	/* The other mode's length differs, so that a mix-up shows. */
	prctl(variant->streaming ? PR_SVE_SET_VL : PR_SME_SET_VL, VL_BYTES / 2);
	if (prctl(variant->streaming ? PR_SME_SET_VL : PR_SVE_SET_VL, VL_BYTES) != VL_BYTES)
		SKIP(return, "no 512-bit vectors in this mode");

	self->attr = (struct perf_event_attr){
		.type = variant->type,
		.sample_period = 500009,
		.sample_type = PERF_SAMPLE_IP,
		.exclude_kernel = 1,
	};
	stay_with_event(&self->attr);
	if (event_errno(&self->attr))
		SKIP(return, "cannot sample this event");

	self->attr.sample_type |= PERF_SAMPLE_SIMD_OP;
	fd = event_open(&self->attr, 0, -1, -1);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&ring, fd, 16));
}

FIXTURE_TEARDOWN(lanes)
{
	ring_unmap(&ring);
}

static void expect_active(struct __test_metadata *_metadata, struct perf_event_attr *attr,
			  bool streaming, int on)
{
	__u32 sums[LANES];
	struct sample s;

	for (int seen = 0, tries = 0; seen < SAMPLES; tries++) {
		ASSERT_GT(100 * SAMPLES, tries);
		add_under(on, ROUNDS, sums, streaming);
		for (int lane = 0; lane < LANES; lane++)
			ASSERT_EQ(lane < on ? ROUNDS : 0, sums[lane]);

		while (ring_next_sample(&ring, attr, &s)) {
			if (s.ip != (unsigned long)add_under_ip)
				continue;
			ASSERT_EQ(LANES, (int)s.op.lanes);
			ASSERT_EQ(on, (int)s.op.active);
			seen++;
		}
	}
}

TEST_F(lanes, one_none_and_all)
{
	expect_active(_metadata, &self->attr, variant->streaming, 1);
	expect_active(_metadata, &self->attr, variant->streaming, 0);
	expect_active(_metadata, &self->attr, variant->streaming, LANES);
}

TEST_F(lanes, each_predicate_register)
{
	unsigned int seen = 0;
	struct sample s;

	for (int tries = 0; seen != (1U << PREDICATES) - 1; tries++) {
		ASSERT_GT(SAMPLES, tries);
		use_predicates(ROUNDS, variant->streaming);

		while (ring_next_sample(&ring, &self->attr, &s)) {
			__u64 n = (s.ip - (unsigned long)use_predicates_ip) / 4;

			if (n >= PREDICATES)
				continue;
			ASSERT_EQ(n + 1, (__u64)s.op.active);
			seen |= 1U << n;
		}
	}
}

TEST_F(lanes, beside_another_task)
{
	pid_t pid;

	ASSERT_EQ(0, pin_to_cpu(allowed_cpu(0)));
	pid = fork();
	ASSERT_LE(0, pid);
	if (!pid) {
		__u32 sums[LANES];

		prctl(PR_SET_PDEATHSIG, SIGKILL);
		add_under(11, LONG_MAX, sums, variant->streaming);
	}

	expect_active(_metadata, &self->attr, variant->streaming, 3);
	kill(pid, SIGKILL);
	wait_exit(pid);
}

TEST_HARNESS_MAIN
