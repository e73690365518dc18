// SPDX-License-Identifier: GPL-2.0
/*
 * --pid-ns, --ns-tgid, --ns-tid and --simd. As with --time, a sample that they
 * leave out is in no total: it could share its row with one that they select.
 */
#include "sample-filter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <linux/bits.h>
#include <linux/ctype.h>
#include <linux/string.h>
#include <subcmd/parse-options.h>

#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "intlist.h"
#include "sample-fields.h"
#include "sample.h"
#include "simd-op.h"
#include "simd.h"

static struct intlist *namespaces, *tgids, *tids;
/* Bits by PERF_SIMD_ISA_* and by PERF_SIMD_OP_KIND_*. */
static u64 isas, kinds;

static int add_id(struct intlist **list, const char *word)
{
	unsigned long id;
	char *end;

	errno = 0;
	id = strtoul(word, &end, 10);
	if (!isdigit(*word) || *end || errno)
		return -EINVAL;

	*list = *list ?: intlist__new(NULL);
	return *list && intlist__findnew(*list, id) ? 0 : -ENOMEM;
}

static int add_simd(const char *word)
{
	union perf_simd_flags flags = { .source = PERF_SIMD_SOURCE_DECODED };
	union perf_simd_op op = { .val = 0 };

	if (!strcasecmp(word, "any")) {
		isas |= ~BIT_ULL(PERF_SIMD_ISA_NONE);
		return 0;
	}

	for (op.kind = PERF_SIMD_OP_KIND_FP; op.kind <= PERF_SIMD_OP_KIND_OTHER; op.kind++) {
		if (!strcasecmp(word, simd_op__kind(op))) {
			kinds |= BIT_ULL(op.kind);
			return 0;
		}
	}

	for (flags.isa = 0; flags.isa <= PERF_SIMD_ISA_AMX; flags.isa++) {
		if (!strcasecmp(word, simd_flags__isa(flags))) {
			isas |= BIT_ULL(flags.isa);
			return 0;
		}
	}
	return -EINVAL;
}

int sample_filter__parse_option(const struct option *opt, const char *arg, int unset)
{
	bool is_simd = !strcmp(opt->long_name, "simd");
	struct intlist **list = !strcmp(opt->long_name, "pid-ns") ? &namespaces :
				!strcmp(opt->long_name, "ns-tgid") ? &tgids : &tids;
	char *copy = strdup(unset ? "" : arg), *rest = copy, *word;
	int err = copy ? 0 : -ENOMEM;

	while (!err && (word = strsep(&rest, ","))) {
		err = is_simd ? add_simd(word) : add_id(list, word);
		if (err)
			pr_err("--%s: '%s' is not %s\n", opt->long_name, word,
			       !is_simd ? "a number" :
			       "one of any, none, MMX, SSE, AVX, AVX-512, AMX, ASE, SVE, SME,\n"
			       "fp, int, load, store, move, crypto and other");
	}
	free(copy);
	return err ? -1 : 0;
}

/* What has to be recorded. --pid-ns can do with PERF_SAMPLE_TASK_ID instead. */
u64 sample_filter__fields(void)
{
	return (namespaces || tgids || tids ? PERF_SAMPLE_TGID : 0) |
	       (isas ? PERF_SAMPLE_SIMD_FLAGS : 0) | (kinds ? PERF_SAMPLE_SIMD_OP : 0);
}

/* Refuse a filter that could select nothing. The events of a pipe are not known yet. */
int sample_filter__check(struct evlist *evlist)
{
	u64 missing = evlist__nr_entries(evlist) ? sample_filter__fields() : 0;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		missing &= ~evsel->core.attr.sample_type;
		if (!tgids && !tids && (evsel->core.attr.sample_type & PERF_SAMPLE_TASK_ID))
			missing &= ~(u64)PERF_SAMPLE_TGID;
		if (evsel__has_simd_flags(evsel) || evsel__is_aux_event(evsel) ||
		    strstarts(evsel__name(evsel), "arm_spe"))
			missing &= ~(u64)PERF_SAMPLE_SIMD_FLAGS;
	}
	if (!missing)
		return 0;

	pr_err("This filter needs a recording with 'perf record %s'.\n",
	       missing & PERF_SAMPLE_TGID ? "--sample-tgid" :
	       missing & PERF_SAMPLE_SIMD_OP ? "--sample-simd=op" : "--sample-simd");
	return -EINVAL;
}

bool sample_filter__has_namespace(const struct perf_sample *sample)
{
	return !namespaces || (sample->pid_ns && intlist__has_entry(namespaces, sample->pid_ns)) ||
	       (sample->pid_ns_id && intlist__has_entry(namespaces, sample->pid_ns_id));
}

bool sample_filter__skips(const struct perf_sample *sample)
{
	union perf_simd_flags flags = sample->simd_flags;

	return !sample_filter__has_namespace(sample) ||
	       (tgids && !intlist__has_entry(tgids, sample->ns_tgid)) ||
	       (tids && !intlist__has_entry(tids, sample->ns_tid)) ||
	       (isas && !(flags.source && flags.isa < 64 && (isas & BIT_ULL(flags.isa)))) ||
	       (kinds && !(kinds & BIT_ULL(sample->simd_op.kind)));
}
