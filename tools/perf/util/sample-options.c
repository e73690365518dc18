// SPDX-License-Identifier: GPL-2.0
/* The names under which options, event terms and sort keys ask for the top sample fields. */
#include "sample-options.h"

#include <string.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <subcmd/parse-options.h>

#include "debug.h"

struct name {
	const char *name;
	u64 fields;
};

#define BOTH_SIMD_WORDS	(PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP)

static const struct name names[] = {
	{ "tgid", PERF_SAMPLE_TGID },
	{ "task-id", PERF_SAMPLE_TASK_ID },
	{ "simd", PERF_SAMPLE_SIMD_FLAGS },
	{ "simd-op", BOTH_SIMD_WORDS },
	{}
};

static const struct name sort_keys[] = {
	{ "ns_tgid", PERF_SAMPLE_TGID },
	{ "ns_tid", PERF_SAMPLE_TGID },
	{ "pid_ns", PERF_SAMPLE_TGID },
	{ "process_id", PERF_SAMPLE_TASK_ID },
	{ "thread_id", PERF_SAMPLE_TASK_ID },
	{ "pid_ns_id", PERF_SAMPLE_TASK_ID },
	{ "simd", PERF_SAMPLE_SIMD_FLAGS },
	{ "simd_op", PERF_SAMPLE_SIMD_OP },
	{ "simd_kind", PERF_SAMPLE_SIMD_OP },
	{}
};

static u64 look_up(const struct name *table, const char *word, size_t len)
{
	while (table->name && (strncmp(table->name, word, len) || table->name[len]))
		table++;
	return table->fields;
}

/* 0 if it is none of SAMPLE_FIELD_NAMES. */
u64 sample_fields__by_name(const char *name)
{
	return look_up(names, name, strlen(name));
}

/* What the argument of --sort or --fields needs. */
u64 sample_fields__for_sort(const char *keys)
{
	u64 fields = 0;

	while (keys && *keys) {
		size_t len = strcspn(keys, "+{}, ");

		fields |= look_up(sort_keys, keys, len);
		keys += len ?: 1;
	}
	return fields;
}

int sample_fields__parse_option(const struct option *opt, const char *arg, int unset)
{
	u64 asked = sample_fields__by_name(opt->long_name + strlen("sample-"));
	u64 *fields = opt->value;

	if (arg && strcmp(arg, "op")) {
		pr_err("--%s takes 'op' or nothing, not '%s'\n", opt->long_name, arg);
		return -1;
	}

	if (asked == PERF_SAMPLE_SIMD_FLAGS && (arg || unset))
		asked = BOTH_SIMD_WORDS;
	*fields = unset ? *fields & ~asked : *fields | asked;
	return 0;
}
