// SPDX-License-Identifier: GPL-2.0
/* spe_sample_0 goes on where it was after its CPU has lost the registers. */
#include <fcntl.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define TURNS	60

static struct ring ring;

TEST(samples_survive_deep_idle)
{
	struct perf_event_attr attr = spe_attr(0, 0);
	int module = open("/spe_power_down.ko", O_RDONLY), samples = 0, now, fd;
	struct sample s;

	ASSERT_EQ(0, syscall(__NR_finit_module, module, "", 0));
	now = open("/sys/module/spe_power_down/parameters/now", O_WRONLY);
	ASSERT_EQ(0, pin_to_cpu(0));
	attr.sample_period = SPE_SLOW_PERIOD;
	fd = spe_open(&attr, -1, 0, &ring, 16);
	ASSERT_LE(0, fd);

	/* Two and a half periods each, so that half a period must be carried over. */
	ASSERT_EQ(0, event_enable(fd));
	for (int turn = 0; turn < TURNS; turn++) {
		load(SPE_SLOW_PERIOD * 5 / 2 / SPE_LOOP_INSNS, &now);
		ASSERT_EQ(1, write(now, "1", 1));
	}
	ASSERT_EQ(0, event_disable(fd));
	close(now);
	ASSERT_EQ(0, syscall(__NR_delete_module, "spe_power_down", 0));

	while (ring_next_sample(&ring, &attr, &s))
		samples += s.ip - (unsigned long)load_ip < 4 * SPE_LOOP_INSNS;
	EXPECT_LE(TURNS * 5 / 2 - 3, samples);
	EXPECT_GE(TURNS * 5 / 2 + 3, samples);
	EXPECT_EQ(0, ring.lost_samples);
}

TEST_HARNESS_MAIN
