/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLE_OPTIONS_H
#define __PERF_SAMPLE_OPTIONS_H

#include "sample-fields.h"

struct option;

/* For a SAMPLE_OPTION() row. @fields is a u64 *, which gets the PERF_SAMPLE_* bits. */
#define OPT_SAMPLE_FIELD(fields, name, kind, arg, text)					\
	{ .type = OPTION_CALLBACK, .long_name = (name), .value = (fields), .argh = (arg),	\
	  .help = (text), .callback = sample_fields__parse_option, .flags = PARSE_OPT_##kind }

extern const char * const sample_fields__bad_term;

u64 sample_fields__by_name(const char *name);
u64 sample_fields__for_sort(const char *keys);
int sample_fields__parse_option(const struct option *opt, const char *arg, int unset);

#endif /* __PERF_SAMPLE_OPTIONS_H */
