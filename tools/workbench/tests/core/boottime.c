// SPDX-License-Identifier: GPL-2.0
/* Only after a suspend can a sample's CLOCK_BOOTTIME be told from CLOCK_MONOTONIC. */
#include "../kselftest.h"
#include "perf_test_clock.h"

#define APART_NS	100000000
#define SLACK_NS	1000

static struct ring ring;

static __s64 slept_ns(void)
{
	return clock_ns(CLOCK_BOOTTIME) - clock_ns(CLOCK_MONOTONIC);
}

static bool suspend_until_apart(void)
{
	__s64 before = slept_ns();

	/* A sleep is measured in whole seconds, and a short one may not count. */
	for (int attempt = 0; attempt < 10; attempt++)
		if (!system("suspend-guest") && slept_ns() > before + APART_NS)
			return true;
	return false;
}

static bool samples_follow(clockid_t clock)
{
	struct perf_event_attr attr = cycles_attr(clock);
	__u64 before = clock_ns(clock), after;
	int fd = event_open(&attr, 0, -1, -1), nr = 0;
	struct sample s;

	if (ring_map(&ring, fd, 16))
		return false;
	spin_ns(20000000);
	event_disable(fd);
	after = clock_ns(clock);
	for (; ring_next_sample(&ring, &attr, &s); nr++)
		if (s.time < before - SLACK_NS || s.time > after + SLACK_NS)
			return false;
	return nr;
}

/* On a busy host, a short spin can pass without a sample. */
static void sample_for_a_while(int fd)
{
	bool sampled = false;

	event_enable(fd);
	for (int i = 0; i < 100 && fd >= 0 && !sampled; i++) {
		spin_ns(20000000);
		while (ring_next(&ring))
			sampled = true;
	}
	event_disable(fd);
	while (fd >= 0 && ring_next(&ring))
		;
}

/* An event that was open through the suspend. */
static bool last_record_has_the_sleep(int fd)
{
	__u64 apart = slept_ns(), told;

	sample_for_a_while(fd);
	told = ring.clocks[CLOCK_BOOTTIME] - ring.clocks[CLOCK_MONOTONIC];
	ksft_print_msg("%llu records; %llu ns apart, told %llu\n", ring.clock_records, apart, told);
	return ring.clock_records == 2 && llabs((long long)(told - apart)) < APART_NS / 10;
}

int main(void)
{
	struct perf_event_attr attr = cycles_attr(CLOCK_MONOTONIC);
	int fd;

	ksft_print_header();
	ksft_set_plan(3);
	attr.clock_records = 1;
	fd = event_open(&attr, 0, -1, -1);
	if (fd >= 0 && ring_map(&ring, fd, 16))
		ksft_exit_fail_perror("mmap");
	sample_for_a_while(fd);

	if (!suspend_until_apart())
		ksft_exit_fail_msg("no suspend moved CLOCK_BOOTTIME\n");
	ksft_test_result(last_record_has_the_sleep(fd), "a clock record tells of the sleep\n");
	ksft_test_result(samples_follow(CLOCK_BOOTTIME), "boottime has the sleep\n");
	ksft_test_result(samples_follow(CLOCK_MONOTONIC), "stock: monotonic lacks it\n");
	ksft_finished();
}
