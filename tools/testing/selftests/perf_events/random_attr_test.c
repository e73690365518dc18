// SPDX-License-Identifier: GPL-2.0
/*
 * Random mixes of old and new attributes either open or fail with a documented
 * errno. What opens gives well-formed samples, and shows an unprivileged user no
 * kernel address and no other task. PERF_TEST_SEED picks another sequence.
 */
#include <linux/hw_breakpoint.h>

#include "../kselftest_harness.h"
#include "perf_test_clock.h"
#include "perf_test_pmu.h"
#include "perf_test_task.h"

#define NR_ATTRS	600
#define PICK(...) ({							\
	const __u64 choices_[] = { __VA_ARGS__ };			\
	choices_[random() % ARRAY_SIZE(choices_)];			\
})

static struct ring ring;

static unsigned int seed_random(void)
{
	unsigned int seed = strtoul(getenv("PERF_TEST_SEED") ?: "1", NULL, 0);

	srandom(seed);
	return seed;
}

static bool one_in(int n)
{
	return !(random() % n);
}

static __u64 some_bits(int from, int to, int n)
{
	__u64 bits = 0;

	for (int bit = from; bit <= to; bit++)
		bits |= (__u64)one_in(n) << bit;
	return bits;
}

static struct perf_event_attr random_attr(void)
{
	struct perf_event_attr attr = { .sample_period = 200000, .disabled = 1 };
	int spe = pmu_type("spe_sample_0"), wait = pmu_type("wait");
	long long first_cpu = 0;

	attr.type = PICK(PERF_TYPE_HARDWARE, PERF_TYPE_HARDWARE, PERF_TYPE_SOFTWARE,
			 PERF_TYPE_BREAKPOINT, spe < 0 ? PERF_TYPE_SOFTWARE : spe, wait);
	if (attr.type == PERF_TYPE_HARDWARE) {
		attr.config = PICK(PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
				   PERF_COUNT_HW_REF_CPU_CYCLES);
		stay_with_event(&attr);
		attr.config |= one_in(20) ? (__u64)PERF_TYPE_SYNTH_FIRST << 32 : 0;
	} else if (attr.type == PERF_TYPE_SOFTWARE) {
		attr.config = PICK(PERF_COUNT_SW_CPU_CLOCK, PERF_COUNT_SW_PAGE_FAULTS);
		attr.sample_period = attr.config == PERF_COUNT_SW_CPU_CLOCK ? 200000 : 1;
	} else if (attr.type == PERF_TYPE_BREAKPOINT) {
		attr.bp_type = HW_BREAKPOINT_W;
		attr.bp_addr = (unsigned long)mark_pages;
		attr.bp_len = HW_BREAKPOINT_LEN_1;
		attr.sample_period = 1;
	} else if (attr.type == wait) {
		attr.config = random() % 9;
		attr.sample_period = 20000;
	} else if (!read_number(&first_cpu, PMU_SYSFS "/spe_sample_0/cpumask")) {
		/* Not every core has SPE. */
		pin_to_cpu(first_cpu);
	}

	attr.sample_type = some_bits(0, 24, PICK(4, 12)) | some_bits(27, 30, 2) |
			   some_bits(31, 31, 4) | some_bits(25, 63, 1000);
	attr.sample_type |= attr.type == wait && !one_in(8) ? PERF_SAMPLE_PERIOD : 0;
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | some_bits(1, 19, 10) |
				  some_bits(30, 30, 2);
	attr.read_format = some_bits(0, 4, 3);
	attr.sample_regs_user = some_bits(0, 9, 2);
	attr.sample_regs_intr = some_bits(0, 9, 2);
	attr.sample_stack_user = PICK(0, 8, 512, 65528);
	attr.exclude_kernel = !one_in(4);
	attr.exclude_hv = attr.exclude_kernel;
	attr.exclude_user = one_in(20);
	attr.sample_id_all = one_in(2);
	attr.use_clockid = one_in(2);
	attr.clock_records = one_in(attr.use_clockid ? 2 : 50);
	attr.clockid = PICK(CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_BOOTTIME,
			    CLOCK_TAI, random() % 16);
	return attr;
}

static bool is_documented(int error, bool privileged)
{
	return error == EINVAL || error == EOPNOTSUPP || error == ENOENT ||
	       (!privileged && (error == EACCES || error == EPERM));
}

static bool in_kernel(__u64 address)
{
	return (__s64)address < 0 && address < PERF_CONTEXT_MAX;
}

static void check_no_leak(struct __test_metadata *_metadata, const struct sample *s)
{
	EXPECT_FALSE(in_kernel(s->ip));
	for (__u64 i = 0; i < s->nr_ips; i++)
		EXPECT_FALSE(in_kernel(s->ips[i]));
	for (__u64 i = 0; i < s->nr_branches; i++)
		EXPECT_FALSE(in_kernel(s->branches[i].from) || in_kernel(s->branches[i].to));
}

static int use_tid_as_tag(void)
{
	static __thread pid_t tag;
	struct perf_tag_source source = {
		.offset = (long)&tag - (long)__builtin_thread_pointer(), .size = sizeof(tag),
	};

	tag = getpid();
	return prctl(PR_SET_PERF_TAG, &source, sizeof(source), -1, 0);
}

static void try_attrs(struct __test_metadata *_metadata, bool privileged)
{
	unsigned int seed = seed_random();
	/* By attr.type, the events that gave samples with PERF_SAMPLE_TGID. */
	int sampled[PERF_TYPE_MAX] = {};
	struct lasting_ids lasting = own_lasting_ids();
	struct sample s;

	ASSERT_TRUE(marks_init());
	ASSERT_EQ(0, use_tid_as_tag());
	for (int n = 0; n < NR_ATTRS; n++) {
		struct perf_event_attr attr = random_attr();
		int fd = event_open(&attr, 0, -1, -1);
		bool with_tgid = false;

		if (fd < 0) {
			EXPECT_TRUE(is_documented(-fd, privileged))
				TH_LOG("seed %u, attr %d: %s", seed, n, strerror(-fd));
			continue;
		}
		ASSERT_EQ(0, ring_map(&ring, fd, 32));
		ASSERT_EQ(0, event_enable(fd));
		mark(0);
		spin_ns(500000);
		usleep(50);
		ASSERT_EQ(0, event_disable(fd));

		while (ring_next_sample(&ring, &attr, &s)) {
			if (!privileged)
				check_no_leak(_metadata, &s);
			if (attr.sample_type & PERF_SAMPLE_TAG)
				EXPECT_TRUE(s.tag_size && *(const pid_t *)s.tag == getpid());
			EXPECT_EQ(0, s.simd.val >> 32);
			EXPECT_EQ(0, s.op.reserved_1 | s.op.reserved_2);
			EXPECT_EQ(!!attr.clock_records, !!ring.clock_records);
			if (attr.sample_type & PERF_SAMPLE_TASK_ID)
				EXPECT_TRUE(has_lasting_ids(&s, lasting));
			if (attr.sample_type & PERF_SAMPLE_TGID) {
				EXPECT_TRUE(has_ids(&s, marks[0]));
				with_tgid = true;
			}
		}
		if (attr.type < PERF_TYPE_MAX)
			sampled[attr.type] += with_tgid;
		ring_unmap(&ring);
		close(fd);
		if (!privileged) {
			EXPECT_EQ(-EACCES, event_open(&attr, 1, -1, -1));
			EXPECT_EQ(-EACCES, event_open(&attr, -1, sched_getcpu(), -1));
		}
		if (!__test_passed(_metadata)) {
			TH_LOG("seed %u, attr %d: type %u, sample_type %#llx, branches %#llx", seed,
			       n, attr.type, attr.sample_type, attr.branch_sample_type);
			return;
		}
	}
	/* A kernel that refuses or starves nearly everything has not passed. */
	EXPECT_LE(NR_ATTRS / 100, sampled[PERF_TYPE_SOFTWARE]);
	if (can_sample_cycles())
		EXPECT_LE(NR_ATTRS / 300, sampled[PERF_TYPE_HARDWARE]);
}

/* Returns 0 if no event on this CPU shows a task from outside the container. */
static int sample_from_inside(long cpu)
{
	struct lasting_ids lasting = own_lasting_ids();
	struct mark own = own_ids();
	int hidden = 0;
	struct sample s;

	for (int n = 0; n < NR_ATTRS / 4; n++) {
		struct perf_event_attr attr = random_attr();
		int fd;

		attr.sample_type |= PERF_SAMPLE_TID | PERF_SAMPLE_TGID | PERF_SAMPLE_TASK_ID;
		attr.disabled = 0;
		fd = event_open(&attr, -1, cpu, -1);
		if (fd < 0)
			continue;
		if (ring_map(&ring, fd, 32))
			return 1;
		usleep(10000);
		event_disable(fd);
		while (ring_next_sample(&ring, &attr, &s)) {
			if (!has_ids(&s, s.tid == 1 ? own : (struct mark){}) || s.tag_size ||
			    !has_lasting_ids(&s, s.tid == 1 ? lasting : (struct lasting_ids){}))
				return 2;
			hidden += !s.tid && sample_cpumode(&s) == PERF_RECORD_MISC_USER;
		}
		ring_unmap(&ring);
		close(fd);
	}
	return hidden ? 0 : 3;
}

FIXTURE(random) {};
FIXTURE_SETUP(random) {}
FIXTURE_TEARDOWN(random) {}

TEST_F_TIMEOUT(random, as_root, 100)
{
	if (geteuid())
		SKIP(return, "needs root");
	try_attrs(_metadata, true);
}

TEST_F_TIMEOUT(random, unprivileged, 100)
{
	long long paranoid = 0;

	read_number(&paranoid, "/proc/sys/kernel/perf_event_paranoid");
	if (paranoid < 2)
		SKIP(return, "needs perf_event_paranoid 2");
	ASSERT_EQ(0, become_nobody());
	try_attrs(_metadata, false);
}

TEST_F_TIMEOUT(random, from_a_container, 100)
{
	int cpu = allowed_cpu(0);
	pid_t outsider;

	if (geteuid())
		SKIP(return, "needs root");
	ASSERT_TRUE(marks_init());
	ASSERT_EQ(0, pin_to_cpu(cpu));
	seed_random();

	outsider = fork();
	ASSERT_LE(0, outsider);
	if (!outsider)
		use_tid_as_tag();
	while (!outsider) {
		mark(0);
		spin_ns(100000);
	}
	EXPECT_EQ(0, in_container(0, sample_from_inside, cpu));
	kill(outsider, SIGKILL);
}

TEST_HARNESS_MAIN
