// SPDX-License-Identifier: GPL-2.0
/*
 * A sample's SIMD flags: where they are, and their names. The word may come from
 * a newer kernel or a damaged file, so every value of every field has a name.
 */
#include "simd.h"

#include <endian.h>
#include <inttypes.h>
#include <linux/kernel.h>

#include "evsel.h"
#include "sample-fields.h"
#include "sample.h"

bool evsel__decodes_simd_flags(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	return attr->type == PERF_TYPE_HARDWARE && attr->config2 == SIMD_FLAGS_DECODED;
}

bool evsel__raw_is_simd_flags(const struct evsel *evsel)
{
	return (evsel->core.attr.sample_type & PERF_SAMPLE_RAW) && evsel__decodes_simd_flags(evsel);
}

/* @raw must last as long as @sample. */
void simd_flags__to_raw(struct perf_sample *sample, struct simd_flags_raw *raw)
{
	*raw = (struct simd_flags_raw){ .flags = htole64(sample->simd_flags.val) };
	sample->raw_data = raw;
	sample->raw_size = sizeof(*raw);
}

void simd_flags__from_raw(struct perf_sample *sample)
{
	const struct simd_flags_raw *raw = sample->raw_data;

	if (sample->raw_size >= sizeof(*raw))
		sample->simd_flags.val = le64toh(raw->flags);
}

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

/* What a histogram shows for an event without PERF_SAMPLE_SIMD_FLAGS; 0 is blank. */
union perf_simd_flags simd_flags__brief(union perf_simd_flags flags)
{
	if (!is_vector(flags))
		return (union perf_simd_flags){ .val = 0 };

	if (flags.isa == PERF_SIMD_ISA_ASIMD)
		flags.pred = PERF_SIMD_PRED_NA;
	flags.width = 0;

	return flags;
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

static int field_scnprintf(const struct perf_sample *sample, char *buf, size_t size)
{
	return simd_flags__scnprintf(sample->simd_flags, buf, size);
}

static void field_dump(const struct perf_sample *sample)
{
	char text[SIMD_FLAGS_LEN];

	field_scnprintf(sample, text, sizeof(text));
	printf(" .. simd_flags: %#" PRIx64 " %s, source: %s\n", (u64)sample->simd_flags.val, text,
	       simd_flags__source(sample->simd_flags));
}

static int field_explain(const struct perf_sample *sample, struct sample_part *parts)
{
	union perf_simd_flags flags = sample->simd_flags;

	parts[0] = (struct sample_part){ "simd_isa", .text = simd_flags__isa(flags) };
	parts[1] = (struct sample_part){ "simd_width", .number = flags.width };
	parts[2] = (struct sample_part){ "simd_pred", .text = simd_flags__pred(flags) };
	parts[3] = (struct sample_part){ "simd_source", .text = simd_flags__source(flags) };
	return 4;
}

const struct sample_field_ops sample_ops_simd_flags = {
	.scnprintf	= field_scnprintf,
	.width		= 21,
	.dump		= field_dump,
	.explain	= field_explain,
	.is_decoded	= evsel__decodes_simd_flags,
	.sort_key	= "simd",
};
