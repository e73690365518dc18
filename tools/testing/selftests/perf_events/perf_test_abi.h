/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The numbers that count down from the top, as the manual gives them. So the
 * tests notice if one changes, and build against a header that lacks some.
 */
#ifndef PERF_TEST_ABI_H
#define PERF_TEST_ABI_H

#include <linux/const.h>
#include <linux/perf_event.h>

#define PERF_SAMPLE_TAG		_BITULL(31)
#define PERF_SAMPLE_TGID	_BITULL(30)
#define PERF_SAMPLE_SIMD_FLAGS	_BITULL(29)
#define PERF_SAMPLE_TASK_ID	_BITULL(28)
#define PERF_SAMPLE_SIMD_OP	_BITULL(27)

#define PERF_RECORD_CLOCK	63

#ifndef PERF_SIMD_ISA_MASK
union perf_simd_flags {
	__u64 val;
};
#endif

#ifndef PERF_SIMD_OP_KIND_MASK
union perf_simd_op {
	__u64 val;
};
#endif

#endif /* PERF_TEST_ABI_H */
