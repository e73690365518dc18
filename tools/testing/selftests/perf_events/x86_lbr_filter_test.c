// SPDX-License-Identifier: GPL-2.0
/* An event keeps its branch filter while another one wants the LBR. */
#define _GNU_SOURCE

#include "../kselftest_harness.h"
#include "perf_test_pmu.h"
#include "perf_test_task.h"

extern const char loop_branch[];

/* Conditional branches, and a return from the kernel after every few of them. */
static __own_frame void loop_and_call_kernel(void)
{
	unsigned long turns = 4;

	asm volatile("1: dec %0; loop_branch: jnz 1b" : "+r"(turns) : : "cc");
	syscall(__NR_getppid);
}

FIXTURE(lbr) {
	struct perf_event_attr attr;
	struct ring ring;
	int fd, rival;
};

FIXTURE_VARIANT(lbr) {
	bool rival_leaves;
};

FIXTURE_VARIANT_ADD(lbr, rival_stays) {
	.rival_leaves = false,
};

FIXTURE_VARIANT_ADD(lbr, rival_has_gone) {
	.rival_leaves = true,
};

FIXTURE_SETUP(lbr)
{
	struct perf_event_attr rival;
	struct core_pmu pmu;

	if (!pin_to_core_pmu(&pmu))
		SKIP(return, "no core PMU");
	self->attr = core_pmu_event(&pmu, PERF_COUNT_HW_CPU_CYCLES);
	self->attr.sample_period = 500009;
	self->attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	self->attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
	self->attr.exclude_kernel = 1;
	rival = self->attr;
	rival.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_KERNEL |
				   PERF_SAMPLE_BRANCH_ANY_RETURN;

	/* Where the two cannot run together, it is the rival that waits. */
	self->attr.pinned = 1;
	self->fd = event_open(&self->attr, -1, pmu.cpu, -1);
	if (self->fd < 0)
		SKIP(return, "no LBR, or no permission for a CPU-wide event");
	self->rival = event_open(&rival, -1, pmu.cpu, -1);
	ASSERT_GE(self->rival, 0);
	if (variant->rival_leaves)
		ASSERT_EQ(0, ioctl(self->rival, PERF_EVENT_IOC_DISABLE, 0));
	ASSERT_EQ(0, ring_map(&self->ring, self->fd, 128));
}

FIXTURE_TEARDOWN(lbr)
{
	ring_unmap(&self->ring);
	close(self->rival);
	close(self->fd);
}

TEST_F(lbr, user_event_gets_its_own_branches)
{
	int samples = 0, in_loop = 0, in_kernel = 0;
	struct sample s;

	while (samples < 200) {
		for (int i = 0; i < 1000; i++)
			loop_and_call_kernel();

		for (; ring_next_sample(&self->ring, &self->attr, &s); samples++) {
			for (__u64 i = 0; i < s.nr_branches; i++) {
				in_loop += s.branches[i].from == (unsigned long)loop_branch;
				in_kernel += (__s64)(s.branches[i].from | s.branches[i].to) < 0;
			}
		}
	}
	EXPECT_EQ(0, in_kernel);
	EXPECT_GT(in_loop, 0);
}

TEST_HARNESS_MAIN
