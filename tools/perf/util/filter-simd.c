// SPDX-License-Identifier: GPL-2.0
/* --simd */
#include <errno.h>
#include <strings.h>
#include <linux/bits.h>
#include <linux/string.h>

#include "evsel.h"
#include "sample-filter.h"
#include "sample.h"

/* Bits by PERF_SIMD_ISA_* and by PERF_SIMD_OP_KIND_*. */
static u64 isas, kinds;

static int add_word(struct sample_filter *filter, const char *word)
{
	union perf_simd_flags flags = { .source = PERF_SIMD_SOURCE_DECODED };
	union perf_simd_op op = { .val = 0 };

	for (op.kind = PERF_SIMD_OP_KIND_FP; op.kind <= PERF_SIMD_OP_KIND_OTHER; op.kind++) {
		if (!strcasecmp(word, simd_op__kind(op))) {
			filter->fields |= PERF_SAMPLE_SIMD_OP;
			kinds |= BIT_ULL(op.kind);
			return 0;
		}
	}

	filter->fields |= PERF_SAMPLE_SIMD_FLAGS;
	if (!strcasecmp(word, "any")) {
		isas |= ~BIT_ULL(PERF_SIMD_ISA_NONE);
		return 0;
	}

	for (flags.isa = 0; flags.isa <= PERF_SIMD_ISA_AMX; flags.isa++) {
		if (!strcasecmp(word, simd_flags__isa(flags))) {
			isas |= BIT_ULL(flags.isa);
			return 0;
		}
	}
	return -EINVAL;
}

static bool has_word(const struct perf_sample *sample)
{
	union perf_simd_flags flags = sample->simd_flags;

	return (!isas || (flags.source && flags.isa < 64 && (isas & BIT_ULL(flags.isa)))) &&
	       (!kinds || (kinds & BIT_ULL(sample->simd_op.kind)));
}

static u64 spared_by_trace(struct evsel *evsel)
{
	return evsel__decodes_simd_flags(evsel) || evsel__is_aux_event(evsel) ||
	       strstarts(evsel__name(evsel), "arm_spe") ? PERF_SAMPLE_SIMD_FLAGS : 0;
}

struct sample_filter filter_simd = {
	.add		= add_word,
	.expected	= "one of any, none, MMX, SSE, AVX, AVX-512, AMX, ASE, SVE, SME,\n"
			  "fp, int, load, store, move, crypto and other",
	.selects	= has_word,
	.spared		= spared_by_trace,
};
