// SPDX-License-Identifier: GPL-2.0
/* The machine aborts the write of every hundredth record. */
#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define TURNS	20

static struct ring ring;

TEST(loss_is_reported_and_sampling_resumes)
{
	struct perf_event_attr attr = spe_attr(0, 0);
	int samples = 0, turns_with_samples = 0, fd;
	struct sample s;

	fd = spe_open(&attr, 0, -1, &ring, 16);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, event_enable(fd));
	for (int turn = 0; turn < TURNS; turn++) {
		int before = samples;

		load(spe_rounds(50), &fd);
		/* It rests until the task is next switched in. */
		usleep(2000);
		while (ring_next_sample(&ring, &attr, &s))
			samples++;
		turns_with_samples += samples > before;
	}

	EXPECT_LE(TURNS / 2, turns_with_samples);
	EXPECT_LT(0, ring.lost_samples);
	/* Three operations in each round of the loop, and none twice. */
	EXPECT_GT(TURNS * 50 * SPE_LOOP_INSNS, samples + ring.lost_samples);
	EXPECT_EQ(0, system("dmesg | grep -q 'buffer fault on CPU'"));
}

TEST_HARNESS_MAIN
