/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SIMD_H
#define __PERF_SIMD_H

#include <stddef.h>
#include <linux/perf_event.h>
#include <linux/types.h>

/* Holds the longest text of either scnprintf function. */
#define SIMD_FLAGS_LEN	32

const char *simd_flags__isa(union perf_simd_flags flags);
const char *simd_flags__pred(union perf_simd_flags flags);
const char *simd_flags__source(union perf_simd_flags flags);

int simd_flags__scnprintf(union perf_simd_flags flags, char *buf, size_t size);
int simd_flags__scnprintf_column(union perf_simd_flags flags, char *buf, size_t size);

s64 simd_flags__cmp(union perf_simd_flags left, union perf_simd_flags right);

#endif /* __PERF_SIMD_H */
