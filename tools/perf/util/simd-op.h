/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SIMD_OP_H
#define __PERF_SIMD_OP_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/perf_event.h>

/* Holds the longest text of simd_op__scnprintf(). */
#define SIMD_OP_LEN	56

extern const struct sample_field_ops sample_ops_simd_op;
extern struct sort_entry sort_simd_kind, sort_simd_op;
extern struct sample_filter filter_simd;

const char *simd_op__kind(union perf_simd_op op);
int simd_op__scnprintf(union perf_simd_op op, char *buf, size_t size);

static inline bool simd_op__knows_active(union perf_simd_op op)
{
	return op.lanes && op.active <= op.lanes;
}

#endif /* __PERF_SIMD_OP_H */
