// SPDX-License-Identifier: GPL-2.0
/* The types that are reserved for user space never open. */
#include <assert.h>
#include <glob.h>
#include <limits.h>

#include "../kselftest_harness.h"
#include "perf_test.h"

/* As in the perf tool. The UAPI header must leave the name free. */
enum { PERF_TYPE_SYNTH = INT_MAX + 1U };

static_assert(PERF_TYPE_SYNTH_FIRST == PERF_TYPE_SYNTH, "the range starts at perf's type");
static_assert(PERF_TYPE_SYNTH_LAST > 0 && !(PERF_TYPE_SYNTH_LAST + 1), "it is a u32's top");

static const __u32 reserved[] = {
	PERF_TYPE_SYNTH_FIRST, PERF_TYPE_SYNTH_FIRST + PERF_TYPE_RAW, PERF_TYPE_SYNTH_LAST,
};

static int try(__u32 type, __u32 upper, __u32 lower)
{
	struct perf_event_attr attr = {
		.type		= type,
		.config		= (__u64)upper << PERF_PMU_TYPE_SHIFT | lower,
		.exclude_kernel	= 1,
	};

	return event_errno(&attr);
}

TEST(stock_as_the_type)
{
	EXPECT_EQ(0, try(PERF_TYPE_SOFTWARE, 0, PERF_COUNT_SW_DUMMY));
	for (int i = 0; i < ARRAY_SIZE(reserved); i++)
		EXPECT_EQ(ENOENT, try(reserved[i], 0, 0));
}

TEST(in_the_upper_half_of_config)
{
	const __u32 branches = PERF_COUNT_HW_CACHE_BPU;

	if (try(PERF_TYPE_HARDWARE, 0, PERF_COUNT_HW_CPU_CYCLES))
		SKIP(return, "no core PMU");
	for (int i = 0; i < ARRAY_SIZE(reserved); i++) {
		EXPECT_EQ(ENOENT, try(PERF_TYPE_HARDWARE, reserved[i], PERF_COUNT_HW_CPU_CYCLES));
		EXPECT_EQ(ENOENT, try(PERF_TYPE_HW_CACHE, reserved[i], branches));
		/* A driver would say EINVAL to an event that does not exist. */
		EXPECT_EQ(ENOENT, try(PERF_TYPE_HARDWARE, reserved[i], 0xff));
		EXPECT_EQ(ENOENT, try(PERF_TYPE_HW_CACHE, reserved[i], 0xffffff));
	}
}

TEST(stock_other_types_keep_all_of_config)
{
	if (try(PERF_TYPE_RAW, 0, 0x11))
		SKIP(return, "no raw events");
	EXPECT_EQ(0, try(PERF_TYPE_RAW, PERF_TYPE_SYNTH_FIRST, 0x11));
}

TEST(stock_earlier_errors_come_first)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SYNTH_FIRST, .read_format = 1ULL << 63 };
	long long paranoid = 0;

	EXPECT_EQ(EINVAL, event_errno(&attr));

	attr.read_format = 0;
	read_number(&paranoid, "/proc/sys/kernel/perf_event_paranoid");
	ASSERT_EQ(0, become_nobody());
	EXPECT_EQ(paranoid < 2 ? ENOENT : EACCES, event_errno(&attr));
}

TEST(stock_no_pmu_has_one)
{
	long long type = -1;
	glob_t files;

	ASSERT_EQ(0, glob(PMU_SYSFS "/*/type", 0, NULL, &files));
	for (size_t i = 0; i < files.gl_pathc; i++) {
		ASSERT_EQ(0, read_number(&type, "%s", files.gl_pathv[i]));
		EXPECT_TRUE(type >= 0 && type < PERF_TYPE_SYNTH_FIRST);
	}
	globfree(&files);
}

TEST_HARNESS_MAIN
