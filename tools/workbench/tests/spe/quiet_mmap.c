// SPDX-License-Identifier: GPL-2.0
/* A thread's mmap() interrupts another thread's CPU only for records that it may hold. */
#include <pthread.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define MAPS	2000

static struct ring ring;
static bool done;

static long long calls_to_cpu1(void)
{
	FILE *file = fopen("/proc/interrupts", "r");
	long long calls = -1;
	char line[256];

	while (fgets(line, sizeof(line), file))
		if (strstr(line, "Function call"))
			sscanf(line, "%*s %*d %lld", &calls);
	fclose(file);
	return calls;
}

static void *map_often(void *calls)
{
	long long before;

	pin_to_cpu(0);
	before = calls_to_cpu1();
	for (int i = 0; i < MAPS; i++)
		munmap(mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
	*(long long *)calls = calls_to_cpu1() - before;
	__atomic_store_n(&done, true, __ATOMIC_RELEASE);
	return NULL;
}

TEST(at_most_two_interrupts_for_a_record)
{
	struct perf_event_attr attr = spe_attr(0, PERF_SAMPLE_ADDR);
	long long calls, samples = 0;
	pthread_t thread;
	struct sample s;
	int fd;

	attr.sample_period = 1 << 24;
	attr.mmap_data = 1;
	ASSERT_EQ(0, pin_to_cpu(1));
	fd = spe_open(&attr, 0, -1, &ring, 16);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, event_enable(fd));
	ASSERT_EQ(0, pthread_create(&thread, NULL, map_often, &calls));
	while (!__atomic_load_n(&done, __ATOMIC_ACQUIRE))
		;
	ASSERT_EQ(0, pthread_join(thread, NULL));
	ASSERT_EQ(0, event_disable(fd));

	while (ring_next_sample(&ring, &attr, &s))
		samples++;
	/* The scheduler has its own reasons for a few. */
	EXPECT_LE(0, calls);
	EXPECT_GE(2 * samples + MAPS / 20, calls);
}

TEST_HARNESS_MAIN
