// SPDX-License-Identifier: GPL-2.0
/*
 * The older sample fields keep their values and places, on their own and with
 * PERF_SAMPLE_TGID and PERF_SAMPLE_SIMD_FLAGS in the same record.
 */
#include "../kselftest_harness.h"
#include "perf_test_task.h"

static struct ring ring;

FIXTURE(fields) {
	struct perf_event_attr attr;
	int fd;
};

FIXTURE_VARIANT(fields) {
	__u64 extra;
};

FIXTURE_VARIANT_ADD(fields, stock) {};

FIXTURE_VARIANT_ADD(fields, with_tgid) {
	.extra = PERF_SAMPLE_TGID,
};

FIXTURE_SETUP(fields)
{
	ASSERT_TRUE(marks_init());
	self->attr = fault_attr(variant->extra);
}

FIXTURE_TEARDOWN(fields)
{
	ring_unmap(&ring);
}

#define START(more) do {					\
	self->attr.sample_type |= (more);			\
	self->fd = event_open(&self->attr, 0, -1, -1);		\
	ASSERT_LE(0, self->fd);					\
	ASSERT_EQ(0, ring_map(&ring, self->fd, 64));		\
} while (0)

/* Get the sample of mark n, which was the last one made. */
static void find_mark(struct __test_metadata *_metadata, const struct perf_event_attr *attr,
		      int n, struct sample *s)
{
	do {
		ASSERT_TRUE(ring_next_sample(&ring, attr, s));
	} while (mark_of(s) != n);
	if (attr->sample_type & PERF_SAMPLE_TGID)
		EXPECT_TRUE(has_ids(s, marks[n]));
}

TEST_F(fields, tid_and_time)
{
	__u64 before, after;
	struct sample s;

	self->attr.use_clockid = 1;
	self->attr.clockid = CLOCK_MONOTONIC_RAW;
	START(PERF_SAMPLE_TID | PERF_SAMPLE_TIME);
	before = clock_ns(CLOCK_MONOTONIC_RAW);
	mark(0);
	after = clock_ns(CLOCK_MONOTONIC_RAW);

	find_mark(_metadata, &self->attr, 0, &s);
	EXPECT_EQ(getpid(), s.pid);
	EXPECT_EQ(marks[0].tid, s.tid);
	EXPECT_LE(before, s.time);
	EXPECT_GE(after, s.time);
}

TEST_F(fields, cpu_under_migration)
{
	const int cpus[] = { allowed_cpu(0), allowed_cpu(1) };
	struct sample s;

	START(PERF_SAMPLE_CPU);
	if (cpus[1] < 0)
		SKIP(return, "needs two CPUs");
	for (int n = 0; n < 20; n++) {
		ASSERT_EQ(0, pin_to_cpu(cpus[n % 2]));
		mark(n);
		find_mark(_metadata, &self->attr, n, &s);
		EXPECT_EQ(cpus[n % 2], s.cpu);
	}
}

TEST_F(fields, group_read)
{
	struct perf_event_attr counter = fault_attr(0);
	__u64 first[2];
	struct sample s;

	self->attr.read_format = PERF_FORMAT_GROUP;
	self->attr.disabled = 1;
	START(PERF_SAMPLE_READ);
	counter.sample_period = 0;
	ASSERT_LE(0, event_open(&counter, 0, -1, self->fd));
	ASSERT_EQ(0, event_enable(self->fd));

	/* The first round takes all faults other than the marks' own. */
	for (int round = 0; round < 2; round++) {
		for (int n = 0; n <= 10; n++) {
			mark(n);
			find_mark(_metadata, &self->attr, n, &s);
			ASSERT_EQ(2, s.read[0]);
			if (!n)
				memcpy(first, &s.read[1], sizeof(first));
		}
	}
	EXPECT_EQ(10, s.read[1] - first[0]);
	EXPECT_EQ(10, s.read[2] - first[1]);
}

static unsigned long return_address[2];

static __own_frame void callee(void)
{
	return_address[0] = (unsigned long)__builtin_return_address(0);
	marks[0] = own_ids();
	__atomic_store_n(mark_pages, 1, __ATOMIC_RELEASE);
	/* Keep the frame until after the fault. */
	sched_yield();
	asm volatile("");
}

static __own_frame void caller(void)
{
	return_address[1] = (unsigned long)__builtin_return_address(0);
	callee();
	asm volatile("");
}

TEST_F(fields, callchain)
{
	struct sample s;

	START(PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN);
	caller();
	find_mark(_metadata, &self->attr, 0, &s);
	ASSERT_LE(4, s.nr_ips);
	EXPECT_EQ(PERF_CONTEXT_USER, s.ips[0]);
	EXPECT_EQ(s.ip, s.ips[1]);
	EXPECT_EQ(return_address[0], s.ips[2]);
	EXPECT_EQ(return_address[1], s.ips[3]);
}

TEST_F(fields, after_the_page_sizes)
{
	struct sample s;

	START(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_RAW | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC |
	      PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE);
	mark(0);
	find_mark(_metadata, &self->attr, 0, &s);
	EXPECT_LE(getpagesize(), s.code_page_size);
	EXPECT_EQ(1, __builtin_popcountll(s.code_page_size));
	/* The data page is not there yet, and a software event knows no more. */
	EXPECT_EQ(0, s.data_page_size);
	EXPECT_EQ(0, s.weight.full);
	EXPECT_TRUE(s.data_src.mem_op == PERF_MEM_OP_NA);
}

/* The stack dump gives way, so that the record's size still fits 16 bits. */
static void get_largest_record(struct __test_metadata *_metadata, struct perf_event_attr *attr,
			       struct sample *s)
{
	char *deep = alloca(70000);
	int fd;

	memset(deep, 1, 70000);
	asm volatile("" : : "r" (deep) : "memory");
	attr->sample_type |= PERF_SAMPLE_STACK_USER;
	attr->sample_stack_user = 65528;
	/* Take the other faults first: the buffer holds few such records. */
	mark(0);
	fd = event_open(attr, 0, -1, -1);
	ASSERT_EQ(0, ring_map(&ring, fd, 128));
	mark(0);
	ASSERT_EQ(0, event_disable(fd));
	find_mark(_metadata, attr, 0, s);
	EXPECT_EQ(65528, s->size);
}

TEST(largest_record_with_later_fields)
{
	struct perf_event_attr attr = fault_attr(PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_AUX);
	struct sample s;

	ASSERT_TRUE(marks_init());
	attr.sample_regs_intr = 3;
	get_largest_record(_metadata, &attr, &s);
}

TEST_F(fields, largest_record)
{
	struct sample s;

	self->attr.sample_type |= variant->extra ? PERF_SAMPLE_SIMD_FLAGS : 0;
	get_largest_record(_metadata, &self->attr, &s);
	EXPECT_EQ(65528 - 4 * 8 - (variant->extra ? 3 * 8 : 0), s.stack_size);
}

TEST_F(fields, sample_id_trailer)
{
	const struct perf_event_header *record;

	self->attr.comm = 1;
	self->attr.sample_id_all = 1;
	START(PERF_SAMPLE_TID | PERF_SAMPLE_CPU | (variant->extra ? PERF_SAMPLE_SIMD_FLAGS : 0));
	ASSERT_EQ(0, prctl(PR_SET_NAME, "renamed"));
	do {
		record = ring_next(&ring);
		ASSERT_TRUE(!!record);
	} while (record->type != PERF_RECORD_COMM);
	/* Header, ids and name; then a trailer of ids and CPU, and no more. */
	EXPECT_EQ(5 * 8, record->size);
}

TEST_F(fields, unassigned_bits)
{
	EXPECT_EQ(0, event_errno(&self->attr));
	for (int bit = 25; bit < 64; bit++) {
		struct perf_event_attr attr = self->attr;

		attr.sample_type |= 1ULL << bit;
		if (bit < 27 || bit > 31)
			EXPECT_EQ(EINVAL, event_errno(&attr));
	}
}

TEST_HARNESS_MAIN
