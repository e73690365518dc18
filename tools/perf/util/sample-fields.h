/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLE_FIELDS_H
#define __PERF_SAMPLE_FIELDS_H

#include <linux/perf_event.h>
#include <linux/types.h>

/* What tells one container from another. */
#define PERF_SAMPLE_OWN_IDS	((u64)PERF_SAMPLE_TGID | PERF_SAMPLE_TASK_ID)
/* The bits that count down from the top. Their fields come just before PERF_SAMPLE_AUX. */
#define PERF_SAMPLE_TOP		(PERF_SAMPLE_OWN_IDS | PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP)

/* Every bit that this tool can parse. The *_MAX values leave out the top ones. */
#define PERF_SAMPLE_KNOWN	((u64)(PERF_SAMPLE_MAX - 1) | PERF_SAMPLE_TOP)
#define PERF_SAMPLE_BRANCH_KNOWN \
	((u64)(PERF_SAMPLE_BRANCH_MAX - 1) | PERF_SAMPLE_BRANCH_CYCLES_SUM)

#endif /* __PERF_SAMPLE_FIELDS_H */
