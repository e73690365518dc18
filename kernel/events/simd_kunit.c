// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit tests of which instructions a sample may describe. User space cannot
 * ask for the skid that leads to these cases.
 */
#include <kunit/test.h>
#include <linux/perf_event.h>
#include <linux/perf_simd.h>

#define KERNEL_TEXT	((unsigned long)perf_simd_decode)

static u64 decode_kernel(struct perf_event *event, unsigned long ip)
{
	return perf_simd_decode(event, ip, PERF_SIMD_KERNEL, NULL);
}

static int simd_test_init(struct kunit *test)
{
	test->priv = kunit_kzalloc(test, sizeof(struct perf_event), GFP_KERNEL);

	return test->priv ? 0 : -ENOMEM;
}

static void simd_test_exclude_kernel(struct kunit *test)
{
	struct perf_event *event = test->priv;

	KUNIT_EXPECT_EQ(test, decode_kernel(event, KERNEL_TEXT), PERF_SIMD_SCALAR);

	event->attr.exclude_kernel = 1;
	KUNIT_EXPECT_EQ(test, decode_kernel(event, KERNEL_TEXT), 0);
}

static void simd_test_not_text(struct kunit *test)
{
	struct perf_event *event = test->priv;

	KUNIT_EXPECT_EQ(test, decode_kernel(event, (unsigned long)event), 0);
	KUNIT_EXPECT_EQ(test, decode_kernel(event, 0), 0);
}

static void simd_test_user_mode_at_kernel_text(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, perf_simd_decode(test->priv, KERNEL_TEXT, PERF_SIMD_USER, NULL), 0);
	KUNIT_EXPECT_EQ(test, perf_arch_simd_decode(KERNEL_TEXT, PERF_SIMD_USER, NULL), 0);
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
