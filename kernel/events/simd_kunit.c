// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit tests of which instructions a sample may describe. User space cannot
 * ask for the skid that leads to these cases.
 */
#include <kunit/test.h>
#include <linux/perf_event.h>
#include <linux/perf_simd.h>

#define KERNEL_TEXT	((unsigned long)perf_simd_decode)

static int simd_test_init(struct kunit *test)
{
	test->priv = kunit_kzalloc(test, sizeof(struct perf_event), GFP_KERNEL);

	return test->priv ? 0 : -ENOMEM;
}

static void simd_test_exclude_kernel(struct kunit *test)
{
	struct perf_event *event = test->priv;

	KUNIT_EXPECT_EQ(test, perf_simd_decode(event, KERNEL_TEXT, false), PERF_SIMD_SCALAR);

	event->attr.exclude_kernel = 1;
	KUNIT_EXPECT_EQ(test, perf_simd_decode(event, KERNEL_TEXT, false), 0);
}

static void simd_test_not_text(struct kunit *test)
{
	struct perf_event *event = test->priv;

	KUNIT_EXPECT_EQ(test, perf_simd_decode(event, (unsigned long)event, false), 0);
	KUNIT_EXPECT_EQ(test, perf_simd_decode(event, 0, false), 0);
}

static void simd_test_user_mode_at_kernel_text(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, perf_simd_decode(test->priv, KERNEL_TEXT, true), 0);
	KUNIT_EXPECT_EQ(test, perf_arch_simd_decode(KERNEL_TEXT, true), 0);
}

static struct kunit_case simd_test_cases[] = {
	KUNIT_CASE(simd_test_exclude_kernel),
	KUNIT_CASE(simd_test_not_text),
	KUNIT_CASE(simd_test_user_mode_at_kernel_text),
	{ }
};

static struct kunit_suite simd_test_suite = {
	.name = "perf_simd",
	.init = simd_test_init,
	.test_cases = simd_test_cases,
};

kunit_test_suite(simd_test_suite);
