/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLE_OPTIONS_H
#define __PERF_SAMPLE_OPTIONS_H

#include <linux/types.h>

struct option;

/* @fields is a u64 *, which gets the PERF_SAMPLE_* bits. */
#define OPT_SAMPLE_FIELDS(fields)							\
	OPT_CALLBACK_NOOPT(0, "sample-tgid", fields, NULL,				\
			   "Record the pid and tid as the task sees them, and its pid namespace", \
			   sample_fields__parse_option),				\
	OPT_CALLBACK_NOOPT(0, "sample-task-id", fields, NULL,				\
			   "Record ids of the task and its pid namespace that are never reused", \
			   sample_fields__parse_option),				\
	OPT_CALLBACK_OPTARG(0, "sample-simd", fields, NULL, "op",			\
			    "Record the kind of SIMD work; with op, also what it computes", \
			    sample_fields__parse_option)

#define SAMPLE_FIELD_NAMES	"tgid, task-id, simd and simd-op"

u64 sample_fields__by_name(const char *name);
u64 sample_fields__for_sort(const char *keys);
int sample_fields__parse_option(const struct option *opt, const char *arg, int unset);

#endif /* __PERF_SAMPLE_OPTIONS_H */
