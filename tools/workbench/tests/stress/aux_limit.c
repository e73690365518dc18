// SPDX-License-Identifier: GPL-2.0
/* A stack dump and AUX data share the 64 KiB of a record with the new fields. */
#include "../kselftest_harness.h"
#include "perf_test_task.h"

#define LARGEST		65528
#define DATA_PAGES	32
#define AUX_PAGES	32

static struct ring ring;

FIXTURE(limit) {};

FIXTURE_VARIANT(limit) {
	__u32 stack, aux;
	bool fits;
};

FIXTURE_VARIANT_ADD(limit, both_fit) { 4096, 4096, true };
FIXTURE_VARIANT_ADD(limit, aux_alone) { 0, 1 << 17 };
FIXTURE_VARIANT_ADD(limit, aux_is_cut) { 32768, 32768 };
FIXTURE_VARIANT_ADD(limit, aux_gets_a_word) { LARGEST - 88, 4096 };
FIXTURE_VARIANT_ADD(limit, aux_gets_nothing) { LARGEST - 80, 4096 };
FIXTURE_VARIANT_ADD(limit, both_are_cut) { LARGEST, 1 << 17 };

FIXTURE_SETUP(limit)
{
	if (pmu_type("aux_pmu") < 0)
		ASSERT_EQ(0, system("insmod /aux_pmu.ko"));
	ASSERT_TRUE(marks_init());
}

FIXTURE_TEARDOWN(limit) {}

TEST_F(limit, record_is_whole)
{
	struct perf_event_attr source = { .type = pmu_type("aux_pmu"), .disabled = 1 };
	struct perf_event_attr attr = fault_attr(PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_INTR |
						 PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS |
						 PERF_SAMPLE_AUX);
	int leader = event_open(&source, 0, -1, -1), fd, found = 0;
	struct sample s;

	ASSERT_LE(0, leader);
	ASSERT_EQ(0, ring_map(&ring, leader, DATA_PAGES));
	ring.page->aux_offset = ring.length;
	ring.page->aux_size = AUX_PAGES * getpagesize();
	ASSERT_NE(MAP_FAILED, mmap(NULL, ring.page->aux_size, PROT_READ, MAP_SHARED, leader,
				   ring.page->aux_offset));

	attr.sample_regs_intr = 1;
	attr.sample_stack_user = variant->stack;
	attr.aux_sample_size = variant->aux;
	fd = event_open(&attr, 0, -1, leader);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, leader));

	/* Several rounds, so that records lie across the end of the buffer. */
	for (int round = 0; round < 8; round++) {
		mark(0);
		ASSERT_EQ(0, event_enable(leader));
		mark(0);
		ASSERT_EQ(0, event_disable(leader));

		while (ring_next_sample(&ring, &attr, &s)) {
			const __u64 *aux = ring.record.words + (s.size - s.aux_size) / 8;

			found += mark_of(&s) == 0;
			ASSERT_TRUE(has_ids(&s, marks[0]));
			ASSERT_TRUE(variant->fits ? s.aux_size == variant->aux : s.size == LARGEST);
			for (__u64 n = 0; n < s.aux_size / 8; n++)
				ASSERT_EQ(n, aux[n]);
		}
	}
	EXPECT_LE(7, found);
}

TEST_HARNESS_MAIN
