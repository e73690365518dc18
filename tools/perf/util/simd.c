// SPDX-License-Identifier: GPL-2.0
/*
 * Names for the contents of PERF_SAMPLE_SIMD_FLAGS. The word may come from a
 * newer kernel or a damaged file, so every value of every field has one.
 */
#include "simd.h"

#include <linux/kernel.h>

static const char * const isa_names[] = {
	[PERF_SIMD_ISA_NONE]	= "none",
	[PERF_SIMD_ISA_SVE]	= "SVE",
	[PERF_SIMD_ISA_SME]	= "SME",
	[PERF_SIMD_ISA_ASIMD]	= "ASE",
	[PERF_SIMD_ISA_MMX]	= "MMX",
	[PERF_SIMD_ISA_SSE]	= "SSE",
	[PERF_SIMD_ISA_AVX]	= "AVX",
	[PERF_SIMD_ISA_AVX512]	= "AVX-512",
	[PERF_SIMD_ISA_AMX]	= "AMX",
};

static const struct {
	const char *name;
	char tag;
} predicates[] = {
	[PERF_SIMD_PRED_NA]	 = { "unknown",	     '.' },
	[PERF_SIMD_PRED_PARTIAL] = { "partial",	     'p' },
	[PERF_SIMD_PRED_EMPTY]	 = { "empty",	     'e' },
	[PERF_SIMD_PRED_FULL]	 = { "full",	     'f' },
	[PERF_SIMD_PRED_NONE]	 = { "unpredicated", 'd' },
};

static const char * const source_names[] = {
	[PERF_SIMD_SOURCE_NONE]		= "none",
	[PERF_SIMD_SOURCE_HW]		= "hardware",
	[PERF_SIMD_SOURCE_DECODED]	= "decoded",
};

const char *simd_flags__isa(union perf_simd_flags flags)
{
	unsigned int isa = flags.isa;

	if (flags.source == PERF_SIMD_SOURCE_NONE)
		return "unknown";

	return isa < ARRAY_SIZE(isa_names) && isa_names[isa] ? isa_names[isa] : "other";
}

const char *simd_flags__pred(union perf_simd_flags flags)
{
	unsigned int pred = flags.pred;

	return pred < ARRAY_SIZE(predicates) ? predicates[pred].name : "other";
}

const char *simd_flags__source(union perf_simd_flags flags)
{
	unsigned int source = flags.source;

	return source < ARRAY_SIZE(source_names) ? source_names[source] : "other";
}

static bool is_vector(union perf_simd_flags flags)
{
	return flags.source != PERF_SIMD_SOURCE_NONE && flags.isa != PERF_SIMD_ISA_NONE;
}

/* One word, without the parts that are not known: "SVE/256/partial", "AVX/256". */
int simd_flags__scnprintf(union perf_simd_flags flags, char *buf, size_t size)
{
	int len = scnprintf(buf, size, "%s", simd_flags__isa(flags));

	if (!is_vector(flags))
		return len;

	if (flags.width)
		len += scnprintf(buf + len, size - len, "/%u", (unsigned int)flags.width);
	if (flags.pred != PERF_SIMD_PRED_NA)
		len += scnprintf(buf + len, size - len, "/%s", simd_flags__pred(flags));

	return len;
}

/* For the column of a histogram: "[p] SVE 256", "[.] AVX 256". */
int simd_flags__scnprintf_column(union perf_simd_flags flags, char *buf, size_t size)
{
	unsigned int pred = flags.pred;
	int len;

	if (!is_vector(flags))
		return scnprintf(buf, size, "%s", simd_flags__isa(flags));

	len = scnprintf(buf, size, "[%c] %s",
			pred < ARRAY_SIZE(predicates) ? predicates[pred].tag : '?',
			simd_flags__isa(flags));
	if (flags.width)
		len += scnprintf(buf + len, size - len, " %u", (unsigned int)flags.width);

	return len;
}

static s64 sort_key(union perf_simd_flags flags)
{
	if (!is_vector(flags))
		return flags.source != PERF_SIMD_SOURCE_NONE;

	return (s64)flags.isa << 32 | (s64)flags.width << 8 | flags.pred;
}

/* The same kind of work compares equal, whether hardware or a decoder named it. */
s64 simd_flags__cmp(union perf_simd_flags left, union perf_simd_flags right)
{
	return sort_key(left) - sort_key(right);
}
