// SPDX-License-Identifier: GPL-2.0
/* With the new fields, a one-page buffer still accounts for every event. */
#include "../kselftest_harness.h"
#include "perf_test_task.h"

/* 72 bytes a record, so that every field gets its turn at the end of the page. */
#define FIELDS	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | \
		 PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS)
#define NR_FAULTS 1000

static struct ring ring;

static int drain(struct __test_metadata *_metadata, const struct perf_event_attr *attr)
{
	struct sample s;
	int nr = 0;

	for (; ring_next_sample(&ring, attr, &s); nr++) {
		EXPECT_TRUE(has_ids(&s, marks[0]));
		EXPECT_EQ(marks[0].tid, s.tid);
	}
	return nr;
}

TEST(samples_and_losses_add_up)
{
	struct perf_event_attr attr = fault_attr(FIELDS);
	struct { __u64 count, lost; } total;
	int fd, samples = 0;

	ASSERT_TRUE(marks_init());
	mark(0);
	attr.read_format = PERF_FORMAT_LOST;
	attr.disabled = 1;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&ring, fd, 1));

	ASSERT_EQ(0, event_enable(fd));
	for (int n = 1; n <= 3 * NR_FAULTS; n++) {
		fault_on_mark(0);
		/* Overrun the buffer at first, and then keep up with it. */
		if (n > NR_FAULTS * 2 || n == NR_FAULTS)
			samples += drain(_metadata, &attr);
	}
	ASSERT_EQ(0, event_disable(fd));
	samples += drain(_metadata, &attr);

	ASSERT_EQ(sizeof(total), read(fd, &total, sizeof(total)));
	EXPECT_LE(3 * NR_FAULTS, total.count);
	EXPECT_LT(0, ring.lost);
	EXPECT_EQ(total.lost, ring.lost);
	EXPECT_EQ(total.count, samples + ring.lost);
}

TEST(overwriting_keeps_the_newest)
{
	struct perf_event_attr attr = fault_attr(FIELDS);
	int fd, next = NR_MARKS - 1;
	struct sample s;

	ASSERT_TRUE(marks_init());
	mark(0);
	attr.write_backward = 1;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, fd);
	/* Without write access there is no tail, and the kernel overwrites. */
	ring.page = mmap(NULL, 2 * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	ASSERT_FALSE(ring.page == MAP_FAILED);
	for (int n = 0; n < NR_FAULTS; n++)
		fault_on_mark(NR_MARKS - 1 - (NR_FAULTS - 1 - n) % NR_MARKS);
	ASSERT_EQ(0, event_disable(fd));

	for (__u64 at = 0; at + 72 <= ring.page->data_size && at < 72 * NR_MARKS; at += s.size) {
		ASSERT_TRUE(sample_parse(&attr, ring_copy(&ring, ring.page->data_head + at), &s));
		EXPECT_TRUE(has_ids(&s, marks[0]));
		if (mark_of(&s) >= 0)
			EXPECT_EQ(next--, mark_of(&s));
	}
	EXPECT_GT(NR_MARKS - 40, next);
}

TEST_HARNESS_MAIN
