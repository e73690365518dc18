/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SIMD_H
#define __PERF_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/perf_event.h>
#include <linux/types.h>

/* Holds the longest text of either scnprintf function. */
#define SIMD_FLAGS_LEN	32

/* The width of a histogram's column, for events with PERF_SAMPLE_SIMD_FLAGS. */
#define SIMD_FLAGS_COLUMN	15

/*
 * An event that was decoded from a trace has SIMD flags even without
 * PERF_SAMPLE_SIMD_FLAGS, which other readers of perf.data refuse. It then has
 * this attr.config2, and in a file each sample has this as PERF_SAMPLE_RAW.
 */
#define SIMD_FLAGS_DECODED	0x444d4953	/* "SIMD" */

struct simd_flags_raw {
	__le32 reserved;
	__le64 flags;
} __packed;

struct evsel;
struct perf_sample;

extern const struct sample_field_ops sample_ops_simd_flags;

bool evsel__decodes_simd_flags(const struct evsel *evsel);
bool evsel__raw_is_simd_flags(const struct evsel *evsel);

void simd_flags__to_raw(struct perf_sample *sample, struct simd_flags_raw *raw);
void simd_flags__from_raw(struct perf_sample *sample);

const char *simd_flags__isa(union perf_simd_flags flags);
const char *simd_flags__pred(union perf_simd_flags flags);
const char *simd_flags__source(union perf_simd_flags flags);

int simd_flags__scnprintf(union perf_simd_flags flags, char *buf, size_t size);
int simd_flags__scnprintf_column(union perf_simd_flags flags, char *buf, size_t size);

union perf_simd_flags simd_flags__brief(union perf_simd_flags flags);
s64 simd_flags__cmp(union perf_simd_flags left, union perf_simd_flags right);

#endif /* __PERF_SIMD_H */
