// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_RECORD_CLOCK. A sample is dated from the last such record before it, and
 * must then lie between the workload's own readings of each clock.
 */
#include "../kselftest_harness.h"
#include "perf_test_clock.h"
#include "perf_test_pmu.h"
#include "perf_test_task.h"

/* Clocks that are read one after the other, and the raw one's drift meanwhile. */
#define SLACK_NS	200000
#define STEP_SECONDS	100
#define DAY		86400

static const clockid_t clocks[] = { CLOCK_MONOTONIC, CLOCK_REALTIME, CLOCK_BOOTTIME, CLOCK_TAI };
static __u64 before[NR_MARKS][ARRAY_SIZE(clocks)], after[NR_MARKS][ARRAY_SIZE(clocks)];
static struct ring ring;

static void timed_mark(int n)
{
	for (int i = 0; i < ARRAY_SIZE(clocks); i++)
		before[n][i] = clock_ns(clocks[i]);
	fault_on_mark(n);
	for (int i = 0; i < ARRAY_SIZE(clocks); i++)
		after[n][i] = clock_ns(clocks[i]);
}

static bool is_dated_right(const struct sample *s, clockid_t clock)
{
	int n = mark_of(s);

	for (int i = 0; i < ARRAY_SIZE(clocks); i++) {
		__u64 date = ring_convert(&ring, s->time, clock, clocks[i]);

		if (date + SLACK_NS < before[n][i] || date > after[n][i] + SLACK_NS)
			return false;
	}
	return true;
}

FIXTURE(records) {
	struct perf_event_attr attr;
	/* Where CLOCK_REALTIME was, against CLOCK_MONOTONIC. */
	__u64 offset;
	struct timex ntp;
};

FIXTURE_VARIANT(records) {
	clockid_t id;
};

FIXTURE_VARIANT_ADD(records, monotonic) { CLOCK_MONOTONIC };
FIXTURE_VARIANT_ADD(records, raw) { CLOCK_MONOTONIC_RAW };
FIXTURE_VARIANT_ADD(records, realtime) { CLOCK_REALTIME };
FIXTURE_VARIANT_ADD(records, boottime) { CLOCK_BOOTTIME };
FIXTURE_VARIANT_ADD(records, tai) { CLOCK_TAI };

static bool set_realtime(__u64 ns)
{
	struct timespec to = { ns / 1000000000, ns % 1000000000 };

	return !clock_settime(CLOCK_REALTIME, &to);
}

FIXTURE_SETUP(records)
{
	ASSERT_TRUE(marks_init());
	ASSERT_LE(0, adjtimex(&self->ntp));
	set_tai_apart();
	self->offset = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_MONOTONIC);
	self->attr = fault_attr(PERF_SAMPLE_TID | PERF_SAMPLE_TIME);
	self->attr.sample_id_all = 1;
	self->attr.use_clockid = 1;
	self->attr.clockid = variant->id;
	self->attr.clock_records = 1;
}

FIXTURE_TEARDOWN_PARENT(records)
{
	if (!destructive_allowed() || geteuid())
		return;
	set_realtime(clock_ns(CLOCK_MONOTONIC) + self->offset);
	set_tai_offset(self->ntp.tai);
	/* Last, as it overwrites what was saved. */
	self->ntp.modes = ADJ_STATUS | ADJ_MAXERROR;
	adjtimex(&self->ntp);
}

static bool may_set_clocks(void)
{
	return destructive_allowed() && !geteuid();
}

static int start(struct perf_event_attr *attr, size_t pages)
{
	int fd = event_open(attr, 0, -1, -1);

	return fd < 0 ? fd : ring_map(&ring, fd, pages) ?: fd;
}

/* Returns the number of marks, all of which must be dated right. */
static int check_marks(struct __test_metadata *_metadata, struct perf_event_attr *attr)
{
	struct sample s;
	int nr = 0;

	while (ring_next_sample(&ring, attr, &s)) {
		if (mark_of(&s) < 0)
			continue;
		nr++;
		EXPECT_TRUE(is_dated_right(&s, attr->clockid))
			TH_LOG("mark %d", mark_of(&s));
	}
	return nr;
}

TEST_F(records, need_a_clock)
{
	EXPECT_EQ(0, event_errno(&self->attr));
	self->attr.use_clockid = 0;
	EXPECT_EQ(EINVAL, event_errno(&self->attr));
}

TEST_F(records, stock_none_unless_asked)
{
	self->attr.clock_records = 0;
	ASSERT_LE(0, start(&self->attr, 8));
	timed_mark(0);
	while (ring_next(&ring))
		EXPECT_EQ(PERF_RECORD_SAMPLE, ring.record.header.type);
}

TEST_F(records, one_comes_first_for_any_user)
{
	const struct perf_event_header *record;
	__u64 raw = clock_ns(CLOCK_MONOTONIC_RAW);

	ASSERT_EQ(0, become_nobody());
	ASSERT_LE(0, start(&self->attr, 8));
	timed_mark(0);
	timed_mark(1);

	record = ring_next(&ring);
	ASSERT_EQ(PERF_RECORD_CLOCK, record->type);
	/* The header, five clocks, and a sample_id with the ids and the time. */
	ASSERT_EQ(8 * sizeof(__u64), record->size);
	EXPECT_EQ(getpid() * 0x100000001ULL, ring.record.words[6]);
	EXPECT_EQ(ring.clocks[variant->id], ring.record.words[7]);
	EXPECT_LE(raw, ring.clocks[CLOCK_MONOTONIC_RAW]);
	EXPECT_GE(clock_ns(CLOCK_MONOTONIC_RAW), ring.clocks[CLOCK_MONOTONIC_RAW]);
	EXPECT_EQ(2, check_marks(_metadata, &self->attr));
	EXPECT_EQ(1, ring.clock_records);
}

TEST_F(records, steps_and_a_new_tai_offset)
{
	if (!may_set_clocks())
		SKIP(return, NEEDS_DESTRUCTIVE);
	ASSERT_LE(0, start(&self->attr, 8));
	timed_mark(0);
	ASSERT_TRUE(step_clock(-STEP_SECONDS));
	timed_mark(1);
	/* A quiet buffer hears of the outcome alone. */
	ASSERT_TRUE(step_clock(3 * STEP_SECONDS) && step_clock(-STEP_SECONDS));
	timed_mark(2);
	ASSERT_TRUE(set_tai_offset(40));
	timed_mark(3);
	timed_mark(4);
	EXPECT_EQ(5, check_marks(_metadata, &self->attr));
	EXPECT_GE(5, ring.clock_records);
}

TEST_F(records, leap_second)
{
	struct timex leap = { .modes = ADJ_STATUS | ADJ_MAXERROR, .status = STA_PLL };
	__u64 midnight = (clock_ns(CLOCK_REALTIME) / 1000000000 / DAY + 1) * DAY * 1000000000;

	if (!may_set_clocks())
		SKIP(return, NEEDS_DESTRUCTIVE);
	/* The kernel takes note of the leap at the last full second before it. */
	ASSERT_TRUE(set_realtime(midnight - 1300000000));
	/* Turning the PLL off makes it forget the last one. */
	ASSERT_LE(0, adjtimex(&leap));
	leap = (struct timex){ .modes = ADJ_STATUS | ADJ_MAXERROR, .status = STA_INS };
	ASSERT_LE(0, adjtimex(&leap));
	ASSERT_LE(0, start(&self->attr, 8));
	timed_mark(0);
	usleep(1600000);
	timed_mark(1);

	ASSERT_LT(after[1][1] - before[0][1] + 900000000, after[1][0] - before[0][0]);
	EXPECT_EQ(2, check_marks(_metadata, &self->attr));
}

TEST_F(records, full_buffer_hears_later)
{
	if (!may_set_clocks())
		SKIP(return, NEEDS_DESTRUCTIVE);
	ASSERT_LE(0, start(&self->attr, 1));
	for (int i = 0; i < getpagesize() / 16; i++)
		fault_on_mark(1);
	ASSERT_TRUE(step_clock(-STEP_SECONDS));
	fault_on_mark(1);
	while (ring_next(&ring))
		;

	timed_mark(0);
	EXPECT_EQ(1, check_marks(_metadata, &self->attr));
	EXPECT_LT(0, ring.lost);
	EXPECT_EQ(2, ring.clock_records);
}

TEST_F(records, one_event_asks_for_the_buffer)
{
	struct perf_event_attr dummy = self->attr;
	int fd;

	dummy.config = PERF_COUNT_SW_DUMMY;
	self->attr.clock_records = 0;
	fd = start(&self->attr, 8);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ioctl(event_open(&dummy, 0, -1, -1), PERF_EVENT_IOC_SET_OUTPUT, fd));
	timed_mark(0);
	EXPECT_EQ(1, check_marks(_metadata, &self->attr));
}

/* It is written backward, and read here from its oldest record to its newest. */
TEST_F(records, overwritten_buffer_keeps_some)
{
	static __u64 positions[65536 / 32];
	int nr = 0, undated = 0, dated = 0, fd;
	struct sample s;
	__u64 head, at;

	if (!may_set_clocks())
		SKIP(return, NEEDS_DESTRUCTIVE);
	self->attr.write_backward = 1;
	fd = event_open(&self->attr, 0, -1, -1);
	ring.page = mmap(NULL, 2 * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	ASSERT_TRUE(ring.page != MAP_FAILED);
	for (int i = 0; i < getpagesize() / 8; i++)
		timed_mark(0);
	for (int n = 1; n <= 40; n++) {
		if (n == 20)
			ASSERT_TRUE(step_clock(-STEP_SECONDS));
		timed_mark(n);
	}
	event_disable(fd);

	head = ring.page->data_head;
	for (at = head; at - head + 64 <= getpagesize(); at += ring_copy(&ring, at)->size)
		positions[nr++] = at;
	for (int i = nr; i--;) {
		if (ring_copy(&ring, positions[i])->type == PERF_RECORD_CLOCK) {
			ring_note_clocks(&ring);
			continue;
		}
		ASSERT_TRUE(sample_parse(&self->attr, &ring.record.header, &s));
		undated += !ring.clock_records;
		dated += mark_of(&s) > 0 && is_dated_right(&s, variant->id);
	}
	EXPECT_EQ(40, dated);
	EXPECT_GE(nr / 6, undated);
}

static bool stepping = true;

static void *step_to_and_fro(void *unused)
{
	while (__atomic_load_n(&stepping, __ATOMIC_RELAXED)) {
		step_clock(STEP_SECONDS);
		usleep(1000);
		step_clock(-STEP_SECONDS);
		usleep(1000);
	}
	return NULL;
}

/* On a wall clock, only the right offset gives a CLOCK_MONOTONIC that is in this run. */
TEST_F(records, nmis_race_with_steps)
{
	struct perf_event_attr attr = cycles_attr(variant->id);
	__u64 began = clock_ns(CLOCK_MONOTONIC), mono;
	int samples = 0, wrong = 0;
	pthread_t stepper;
	struct sample s;

	if (!may_set_clocks())
		SKIP(return, NEEDS_DESTRUCTIVE);
	if (!can_sample_cycles())
		SKIP(return, "cannot sample cycles");
	attr.clock_records = 1;
	attr.exclude_kernel = 0;
	stay_with_event(&attr);
	ASSERT_LE(0, start(&attr, 32));
	ASSERT_EQ(0, pthread_create(&stepper, NULL, step_to_and_fro, NULL));
	for (int round = 0; round < 1000 && (samples < 500 || ring.clock_records < 50); round++) {
		spin_ns(10000000);
		for (; ring_next_sample(&ring, &attr, &s); samples++) {
			mono = ring_convert(&ring, s.time, variant->id, CLOCK_MONOTONIC);
			wrong += mono + SLACK_NS < began ||
				 mono > clock_ns(CLOCK_MONOTONIC) + SLACK_NS;
		}
	}
	__atomic_store_n(&stepping, false, __ATOMIC_RELAXED);
	pthread_join(stepper, NULL);

	EXPECT_LE(50, ring.clock_records);
	EXPECT_EQ(0, wrong);
}

TEST_HARNESS_MAIN
