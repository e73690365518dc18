// SPDX-License-Identifier: GPL-2.0
/*
 * Reference cycles, caps/ref_cycles_hz and ref-time, on every kind of counter.
 */
#define _GNU_SOURCE

#include "../kselftest_harness.h"
#include "perf_test_ref.h"

/* Real cores pause the counter while they change frequency, by up to 2%. */
#define TOLERANCE	0.03
#define SCALE_ERROR	0.0000001
#define BUSY_NS		(50 * NS_PER_MS)

static bool near(double seen, double expected, double tolerance)
{
	return seen >= expected * (1 - tolerance) && seen <= expected * (1 + tolerance);
}

/* The event's counts per second of the thread's CPU time. */
static double busy_rate(int fd)
{
	__u64 count = event_count(fd), ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	spin_ns(BUSY_NS);
	count = event_count(fd) - count;
	return (double)count * NS_PER_S / (clock_ns(CLOCK_THREAD_CPUTIME_ID) - ns);
}

static void expect_rate(struct __test_metadata *_metadata, int fd, double expected)
{
	double rate;

	ASSERT_LE(0, fd);
	rate = busy_rate(fd);
	EXPECT_TRUE(near(rate, expected, TOLERANCE))
		TH_LOG("%.0f counts per second, expected %.0f", rate, expected);
}

TEST(present_only_with_a_counter)
{
	struct perf_event_attr attr;
	struct core_pmu pmu;
	bool present;

	if (!pin_to_core_pmu(&pmu))
		SKIP(return, "no core PMU");
	if (geteuid())
		SKIP(return, "counting in the kernel needs root");
	present = ref_counter(&pmu) != REF_NONE;
	attr = core_pmu_event(&pmu, PERF_COUNT_HW_REF_CPU_CYCLES);

	EXPECT_EQ(present, !event_errno(&attr));
	EXPECT_EQ(present, pmu_has(pmu.name, "caps", "ref_cycles_hz"));
	EXPECT_EQ(present, pmu_has(pmu.name, "events", "ref-time"));
	EXPECT_EQ(present, pmu_has(pmu.name, "events", "ref-time.scale"));
	EXPECT_EQ(present, pmu_has(pmu.name, "events", "ref-time.unit"));
}

FIXTURE(ref) {
	struct core_pmu pmu;
	struct perf_event_attr attr;
	enum ref_counter counter;
	long long hz;
	/* The core frequency to go back to, if a test changed it. */
	__u64 core_hz;
};

FIXTURE_SETUP(ref)
{
	if (geteuid())
		SKIP(return, "counting in the kernel needs root");
	if (!pin_to_core_pmu(&self->pmu))
		SKIP(return, "no core PMU");
	self->counter = ref_counter(&self->pmu);
	if (self->counter == REF_NONE)
		SKIP(return, "no reference cycle counter");

	self->attr = core_pmu_event(&self->pmu, PERF_COUNT_HW_REF_CPU_CYCLES);
	self->hz = ref_hz(&self->pmu);
	ASSERT_LT(0, self->hz);
}

FIXTURE_TEARDOWN(ref)
{
	if (!self->core_hz)
		return;
	EXPECT_EQ(0, set_core_frequency(self->core_hz));
}

TEST_F(ref, count_over_hz_is_cpu_time)
{
	expect_rate(_metadata, event_open(&self->attr, 0, -1, -1), self->hz);
}

/* Skylake has a single counter with the TSC's rate. */
TEST_F(ref, second_user_beside_a_pinned_one)
{
	struct perf_event_attr monitor = self->attr;
	int first, second;

	monitor.pinned = 1;
	first = event_open(&monitor, -1, self->pmu.cpu, -1);
	second = event_open(&self->attr, 0, -1, -1);
	ASSERT_LE(0, second);

	expect_rate(_metadata, second, self->hz);
	EXPECT_LT(self->hz * BUSY_NS / NS_PER_S * (1 - TOLERANCE), event_count(first));
	close(first);
	expect_rate(_metadata, second, self->hz);
}

static __u64 constant_rate_counter(void)
{
	__u64 count = 0;

#ifdef __aarch64__
	asm volatile("isb; mrs %0, cntvct_el0" : "=r" (count));
#elif defined(__x86_64__) || defined(__i386__)
	count = __builtin_ia32_rdtsc();
#endif
	return count;
}

/* It loses its index only while the other has the counter, and not for good. */
TEST_F(ref, rdpmc_outlasts_another_user)
{
	int fd = event_open(&self->attr, 0, -1, -1), other;
	struct perf_event_mmap_page *page = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);
	__u32 index;

	ASSERT_TRUE(page != MAP_FAILED);
	index = page->index;
	other = event_open(&self->attr, -1, self->pmu.cpu, -1);
	usleep(10000);
	close(other);
	usleep(10000);
	EXPECT_EQ(!index, !__atomic_load_n(&page->index, __ATOMIC_RELAXED));
}

/* Unlike the event, the TSC and the system counter never pause: no TOLERANCE here. */
TEST_F(ref, hz_is_the_rate_of_the_timestamp_counter)
{
	__u64 start = clock_ns(CLOCK_MONOTONIC_RAW), count = constant_rate_counter();
	double rate;

	usleep(200000);
	count = constant_rate_counter() - count;
	rate = (double)count * NS_PER_S / (clock_ns(CLOCK_MONOTONIC_RAW) - start);
	if (!near(rate, self->hz, 0.01) && file_mentions("/proc/cpuinfo", " hypervisor"))
		SKIP(return, "this guest's TSC is scaled");
	EXPECT_TRUE(near(rate, self->hz, 0.002))
		TH_LOG("measured %.0f Hz", rate);
}

TEST_F(ref, event_may_name_its_pmu)
{
	self->attr.config |= (__u64)pmu_type(self->pmu.name) << PERF_PMU_TYPE_SHIFT;
	expect_rate(_metadata, event_open(&self->attr, 0, -1, -1), self->hz);
}

TEST_F(ref, ref_time_is_in_milliseconds)
{
	struct perf_event_attr attr;
	char line[PMU_LINE], *end;
	double scale;

	ASSERT_TRUE(pmu_read(self->pmu.name, "events", "ref-time.unit", line));
	EXPECT_STREQ("msec", line);

	ASSERT_TRUE(pmu_read(self->pmu.name, "events", "ref-time.scale", line));
	scale = strtod(line, &end);
	EXPECT_STREQ("", end);
	/* x86 refines the rate once, shortly after boot: accept either reading. */
	EXPECT_TRUE(near(scale * self->hz, 1000, SCALE_ERROR) ||
		    near(scale * ref_hz(&self->pmu), 1000, SCALE_ERROR));

	ASSERT_TRUE(core_pmu_named_event(&self->pmu, "ref-time", &attr));
	expect_rate(_metadata, event_open(&attr, 0, -1, -1), 1000 / scale);
}

TEST_F(ref, groups_with_cycles)
{
	struct perf_event_attr cycles = core_pmu_event(&self->pmu, PERF_COUNT_HW_CPU_CYCLES);

	for (int leads = 0; leads < 2; leads++) {
		int leader = event_open(leads ? &self->attr : &cycles, 0, -1, -1);
		int member = event_open(leads ? &cycles : &self->attr, 0, -1, leader);
		double core_hz;

		ASSERT_LE(0, leader);
		ASSERT_LE(0, member);
		/* A member that joins a running group starts when the group next does. */
		ASSERT_EQ(0, event_disable(leader));
		ASSERT_EQ(0, event_enable(leader));
		expect_rate(_metadata, leads ? leader : member, self->hz);
		/* Both have counted: a busy core runs at between 200 MHz and 10 GHz. */
		core_hz = (double)self->hz * event_count(leads ? member : leader) /
			  event_count(leads ? leader : member);
		EXPECT_TRUE(core_hz > 2e8 && core_hz < 1e10)
			TH_LOG("the core ran at %.0f Hz", core_hz);
		close(member);
		close(leader);
	}
}

TEST_F(ref, children_inherit_it)
{
	__u64 start = clock_ns(CLOCK_MONOTONIC);
	double counted;
	pid_t pid;
	int fd;

	self->attr.inherit = 1;
	fd = event_open(&self->attr, 0, -1, -1);
	ASSERT_LE(0, fd);

	pid = fork();
	if (!pid) {
		spin_ns(4 * BUSY_NS);
		_exit(0);
	}
	ASSERT_EQ(0, wait_exit(pid));
	counted = (double)event_count(fd) / self->hz * NS_PER_S;
	EXPECT_LE((1 - TOLERANCE) * 4 * BUSY_NS, counted);
	/* The parent has waited nearly all the time. */
	EXPECT_GE(1.25 * (clock_ns(CLOCK_MONOTONIC) - start), counted);
}

TEST_F(ref, takes_the_bits_that_clients_set_unasked)
{
	struct perf_event_attr attrs[2] = { self->attr };

	ASSERT_TRUE(core_pmu_named_event(&self->pmu, "ref-time", &attrs[1]));
	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++) {
		int fd;

		attrs[i].exclude_guest = 1;
		attrs[i].exclude_hv = 1;
		fd = event_open(&attrs[i], 0, -1, -1);
		expect_rate(_metadata, fd, self->hz);
		close(fd);
	}
}

static void check_mperf_refusals(struct __test_metadata *_metadata,
				 const struct perf_event_attr *plain, int error)
{
	struct perf_event_attr attrs[] = { [0 ... 4] = *plain };

	attrs[0].sample_period = 1000003;
	attrs[1].exclude_user = 1;
	attrs[2].exclude_kernel = 1;
	attrs[3].exclude_idle = 1;
	attrs[4].exclude_host = 1;
	for (size_t i = 0; i < ARRAY_SIZE(attrs); i++) {
		EXPECT_EQ(error, event_errno(&attrs[i]))
			TH_LOG("attribute %zu", i);
	}
}

TEST_F(ref, samples_and_filters_unless_mperf)
{
	struct perf_event_attr attr = self->attr;
	static struct ring ring;
	struct sample sample;
	int fd, samples = 0;
	__u64 periods;

	if (self->counter == REF_MPERF) {
		check_mperf_refusals(_metadata, &attr, ENOENT);
		ASSERT_TRUE(core_pmu_named_event(&self->pmu, "ref-time", &attr));
		check_mperf_refusals(_metadata, &attr, EINVAL);
		return;
	}

	attr.sample_period = self->hz / 200;
	attr.sample_type = PERF_SAMPLE_IP;
	attr.exclude_kernel = 1;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&ring, fd, 1));

	for (int run = 0; run < 100 && samples < 10; run++) {
		spin_ns(BUSY_NS);
		while (ring_next_sample(&ring, &attr, &sample))
			samples++;
	}
	EXPECT_LE(10, samples);
	periods = event_count(fd) / attr.sample_period;
	EXPECT_LE(samples, periods);
	/* The last period may have ended since the ring was read. */
	EXPECT_LE(periods - 1, samples);
}

TEST_F(ref, keeps_its_rate_when_the_core_does_not)
{
	struct perf_event_attr attr = core_pmu_event(&self->pmu, PERF_COUNT_HW_CPU_CYCLES);
	int ref = event_open(&self->attr, 0, -1, -1), cycles = event_open(&attr, 0, -1, -1);
	const __u64 step = 100000000;

	if (!destructive_allowed())
		SKIP(return, NEEDS_DESTRUCTIVE);
	if (!getenv("PERF_TEST_SET_FREQ"))
		SKIP(return, "PERF_TEST_SET_FREQ names no program that sets the core frequency");
	ASSERT_LE(0, cycles);

	/* Frequencies come in steps. */
	self->core_hz = (__u64)(busy_rate(cycles) / step + 0.5) * step;
	expect_rate(_metadata, ref, self->hz);

	for (int quarters = 2; quarters <= 3; quarters++) {
		__u64 hz = self->core_hz * quarters / 4 / step * step;

		ASSERT_EQ(0, set_core_frequency(hz));
		expect_rate(_metadata, cycles, hz);
		expect_rate(_metadata, ref, self->hz);
	}
}

TEST_F(ref, stops_in_idle)
{
	int fd = event_open(&self->attr, -1, self->pmu.cpu, -1);
	struct ref_reading start;
	double idle;

	/* The same event runs at the full rate while the CPU is busy. */
	expect_rate(_metadata, fd, self->hz);

	start = ref_read(fd);
	sleep_until(start.ns + 4 * BUSY_NS);
	idle = ref_idle_since(fd, self->hz, start);
	if (idle < 100 * TOLERANCE && ref_may_count_in_idle())
		SKIP(return, "this CPU does not stop the counter in idle");
	/* Leave room for whatever else wakes up on this CPU. */
	EXPECT_LE(80, idle);
}

TEST_HARNESS_MAIN
