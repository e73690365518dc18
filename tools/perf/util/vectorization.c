// SPDX-License-Identifier: GPL-2.0
/* perf report --vectorization: how much arithmetic each entry has, and how much is packed. */
#include "vectorization.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "addr_location.h"
#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "hist.h"
#include "intlist.h"
#include "map.h"
#include "pmu.h"
#include "sample.h"
#include "simd-tally.h"
#include "simd.h"
#include "sort.h"
#include "srcline.h"
#include "symbol.h"
#include "symbol_conf.h"

/* In the config of spe_sample, and in its event_filter. */
#define SPE_FILTERS	(~0ULL << 32)
#define SPE_RETIRED	2ULL
/* A function is mixed if each kind of work has at least this share. */
#define MIXED		0.05

struct row {
	struct hist_entry *he;
	struct simd_tally tally;
	/* From an address in the map of @he to its floating-point operations: scalar and packed. */
	struct intlist *places;
};

struct table {
	/* From a struct hist_entry to its struct row. */
	struct intlist *rows;
	struct simd_tally total;
	u64 first, last;
	/* If the periods do not add up to the instructions that ran, the reason. */
	const char *no_count;
};

/* From an evsel to its struct table. */
static struct intlist *tables;

static void *findnew(struct intlist **list, unsigned long key, size_t size)
{
	struct int_node *node;

	*list = *list ?: intlist__new(NULL);
	node = *list ? intlist__findnew(*list, key) : NULL;
	if (node && !node->priv)
		node->priv = zalloc(size);
	return node ? node->priv : NULL;
}

int vectorization__add(struct evsel *evsel, struct perf_sample *sample, struct addr_location *al)
{
	union perf_simd_op op = sample->simd_op;
	struct hist_entry *he;
	struct table *table;
	struct row *row;
	double *place;

	if (al->filtered || !(evsel->core.attr.sample_type & PERF_SAMPLE_SIMD_OP))
		return 0;

	/* Stripped code would have a row for each instruction. */
	if (!al->sym)
		al->addr = 0;

	he = hists__add_entry(evsel__hists(evsel), al, NULL, NULL, NULL, NULL, sample, true);
	table = he ? findnew(&tables, (unsigned long)evsel, sizeof(*table)) : NULL;
	row = table ? findnew(&table->rows, (unsigned long)he, sizeof(*row)) : NULL;
	if (!row)
		return -ENOMEM;

	row->he = he;
	simd_tally__add(&row->tally, sample);
	simd_tally__add(&table->total, sample);
	table->first = min(table->first ?: sample->time, sample->time);
	table->last = max(table->last, sample->time);

	if (op.kind != PERF_SIMD_OP_KIND_FP || !al->sym || al->sym != he->ms.sym)
		return 0;

	place = findnew(&row->places, al->addr, 2 * sizeof(*place));
	if (place)
		place[op.lanes > 1 && !op.serial] += (double)sample->period * op.lanes;
	return place ? 0 : -ENOMEM;
}

static const char *why_no_count(struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	const struct events_stats *stats = evlist__stats(evsel->evlist);
	const char *name = evsel__name(evsel);
	bool is_spe = strstr(name, "spe_sample_");

	if (attr->type == PERF_TYPE_HARDWARE ?
	    (attr->config & PERF_HW_EVENT_MASK) != PERF_COUNT_HW_INSTRUCTIONS :
	    !is_spe && !strstr(name, "instructions") && !strcasestr(name, "inst_retired.any") &&
	    !strcasestr(name, "inst_retired.prec_dist") &&
	    (!strstr(name, "inst_retired") || strstr(name, "_inst_retired") || strchr(name, '.')))
		return "record with -e instructions:pp, or on Arm with -e spe_sample_0//";
	if (is_spe &&
	    ((attr->config & SPE_FILTERS) || (attr->config1 & ~SPE_RETIRED) || attr->config2))
		return "record without SPE's filters";
	if (stats->nr_events[PERF_RECORD_THROTTLE] || stats->total_lost ||
	    stats->total_lost_samples)
		return "samples were throttled or lost, so record with a longer period";
	return NULL;
}

/* A negative @width aligns to the left. */
static __printf(3, 4) void cell(FILE *fp, int width, const char *format, ...)
{
	const char *sep = symbol_conf.field_sep;
	char text[64];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	fprintf(fp, "%*s%s", sep ? 0 : width, strstr(text, "nan") ? "-" : text, sep ?: "  ");
}

/* Without @he, @text is the last of them, and if that is NULL too, they are the headers. */
static void print_keys(struct hists *hists, struct hist_entry *he, const char *text, FILE *fp)
{
	const char *sep = "";
	struct perf_hpp_fmt *fmt;

	hists__for_each_format(hists, fmt) {
		char buf[BUFSIZ];
		struct perf_hpp hpp = { .buf = buf, .size = sizeof(buf) };
		int span = 0;

		if (!perf_hpp__is_sort_entry(fmt) || perf_hpp__should_skip(fmt, hists))
			continue;

		if (he && !he->ms.sym && perf_hpp__is_sym_entry(fmt))
			strcpy(buf, "[unknown]");
		else if (he)
			fmt->entry(fmt, &hpp, he);
		else if (!text)
			fmt->header(fmt, &hpp, hists, 0, &span);
		else
			*buf = '\0';
		fprintf(fp, "%s%-*s", sep, symbol_conf.field_sep ? 0 : fmt->width(fmt, &hpp, hists),
			symbol_conf.field_sep ? strim(buf) : buf);
		sep = symbol_conf.field_sep ?: "  ";
	}
	fprintf(fp, "%s\n", text ?: "");
}

static void print_header(const struct table *table, struct hists *hists, FILE *fp)
{
	fputs("# ", fp);
	cell(fp, 8, "Samples");
	cell(fp, 10, "FP samples");
	cell(fp, 8, "Packed");
	cell(fp, -11, "Widest");
	cell(fp, 8, "Lane use");
	cell(fp, 10, "Int packed");
	if (!table->no_count) {
		cell(fp, 14, "Operations");
		cell(fp, 8, "Error");
		cell(fp, -5, "Bits");
	}
	print_keys(hists, NULL, NULL, fp);
}

static void print_figures(const struct table *table, const struct simd_tally *tally, FILE *fp)
{
	struct simd_work work = simd_tally__fp(tally);
	union perf_simd_flags widest = tally->widest;
	char isa[SIMD_FLAGS_LEN] = "-", bits[4 * NR_PRECISIONS] = "+-";
	double count = simd_work__count(&work);

	widest.pred = PERF_SIMD_PRED_NA;
	if (widest.isa)
		simd_flags__scnprintf(widest, isa, sizeof(isa));

	cell(fp, 10, "%.2f%%", 100 * tally->period / table->total.period);
	cell(fp, 10, "%" PRIu64, work.samples);
	cell(fp, 8, "%.2f%%", 100 * simd_work__packed(&work, 0));
	cell(fp, -11, "%s", isa);
	cell(fp, 8, "%.2f%%", 100 * simd_tally__lane_use(tally));
	/* Loads, stores and branches of floating-point code are no integer work. */
	cell(fp, 10, "%.2f%%", work.samples > tally->integer.samples ? NAN :
	     100 * simd_work__packed(&tally->integer, tally->plain));
	if (table->no_count)
		return;

	for (int i = 0, len = 0; i < NR_PRECISIONS; i++) {
		if (tally->fp[i].samples)
			len += sprintf(bits + len, "+%u", simd_precisions[i]);
	}
	cell(fp, 14, "%.0f", count);
	cell(fp, 8, "%.1f%%",
	     isnan(count) ? NAN : 100 * simd_work__error(&work, table->total.samples));
	cell(fp, -5, "%s", bits + 1);
}

/* Where most of that kind of work is. */
static void print_place(const struct row *row, bool packed, FILE *fp)
{
	struct int_node *node, *most = NULL;
	char *line;

	intlist__for_each_entry(node, row->places) {
		if (!most || ((double *)node->priv)[packed] > ((double *)most->priv)[packed])
			most = node;
	}
	line = map__srcline(row->he->ms.map, most->i, row->he->ms.sym);
	fprintf(fp, "# %20s  mostly at %s\n", packed ? "packed" : "scalar", line ?: "?");
	zfree_srcline(&line);
}

static void print_row(const struct table *table, const struct row *row, FILE *fp)
{
	struct simd_work work = simd_tally__fp(&row->tally);

	print_figures(table, &row->tally, fp);
	print_keys(row->he->hists, row->he, NULL, fp);
	if (!symbol_conf.field_sep && hists__has(row->he->hists, sym) && row->places &&
	    min(work.packed, work.all - work.packed) >= MIXED * work.all) {
		print_place(row, /*packed=*/true, fp);
		print_place(row, /*packed=*/false, fp);
	}
}

static void print_count(const struct table *table, const struct simd_work *work, FILE *fp)
{
	u64 samples = table->total.samples;
	/* The first sample stands for the time before it. */
	double seconds =
		(double)(table->last - table->first) / NSEC_PER_SEC * samples / (samples - 1);

	fprintf(fp, "%s%.0f +-%.1f%%", isnan(simd_work__count(work)) ? "at most " : "", work->all,
		work->all ? 100 * simd_work__error(work, samples) : 0);
	if (seconds > 0)
		fprintf(fp, ", %.4g GFLOP/s over %.3f s", work->all / seconds / 1e9, seconds);
	fputc('\n', fp);
}

static void print_summary(const struct table *table, struct evsel *evsel, FILE *fp)
{
	struct simd_work work = simd_tally__fp(&table->total);

	fprintf(fp, "# Estimates from %" PRIu64 " samples of event '%s'; %" PRIu64
		" of them tell no operation.\n", table->total.samples, evsel__name(evsel),
		table->total.unknown);
	fputs("# An instruction counts as often as that event samples it, not as it runs.\n"
	      "#\n"
	      "# Packed:     the share of floating-point operations, counted by lane, in vectors\n"
	      "# Lane use:   the share of the lanes of vector instructions that their masks left on\n"
	      "# Int packed: as Packed, for integer code. Any other instruction is one operation\n"
	      "#\n", fp);
	if (table->no_count) {
		fprintf(fp, "# For a count of floating-point operations, %s.\n#\n",
			table->no_count);
		return;
	}

	fputs("# Floating-point operations: ", fp);
	print_count(table, &work, fp);
	for (int i = 0; i < NR_PRECISIONS; i++) {
		if (table->total.fp[i].samples) {
			fprintf(fp, "# %20u bits: ", simd_precisions[i]);
			print_count(table, &table->total.fp[i], fp);
		}
	}
	fputs("#\n", fp);
}

static int by_keys(const void *a, const void *b)
{
	const struct row *left = a, *right = b;
	struct perf_hpp_fmt *fmt;
	s64 order = 0;

	hists__for_each_sort_list(left->he->hists, fmt)
		order = order ?: fmt->collapse(fmt, left->he, right->he);
	return (order < 0) - (order > 0);
}

static int by_period(const void *a, const void *b)
{
	double left = ((const struct row *)a)->tally.period;
	double right = ((const struct row *)b)->tally.period;

	return (left < right) - (left > right) ?: by_keys(a, b);
}

/* Some keys, such as srcline, find only now that two rows are the same. Returns how many stay. */
static size_t collapse(struct table *table, struct row *rows)
{
	struct int_node *node;
	size_t nr = 0, kept = 0;

	intlist__for_each_entry(node, table->rows) {
		struct perf_hpp_fmt *fmt;

		rows[nr] = *(struct row *)node->priv;
		hists__for_each_sort_list(rows[nr].he->hists, fmt) {
			if (fmt->init)
				fmt->init(fmt, rows[nr].he);
		}
		nr++;
	}
	qsort(rows, nr, sizeof(*rows), by_keys);

	for (size_t i = 0; i < nr; i++) {
		if (kept && !by_keys(&rows[kept - 1], &rows[i]))
			simd_tally__merge(&rows[kept - 1].tally, &rows[i].tally);
		else
			rows[kept++] = rows[i];
	}
	qsort(rows, kept, sizeof(*rows), by_period);
	return kept;
}

static int table__fprintf(struct table *table, struct evsel *evsel, float min_percent, FILE *fp)
{
	struct row *rows = calloc(intlist__nr_entries(table->rows), sizeof(*rows));
	struct hists *hists = evsel__hists(evsel);
	size_t nr;

	if (!rows)
		return -ENOMEM;

	nr = collapse(table, rows);
	while (nr && 100 * rows[nr - 1].tally.period < min_percent * table->total.period)
		nr--;
	for (size_t i = 0; i < nr; i++)
		hists__calc_col_len(hists, rows[i].he);
	hists__reset_column_width(hists);

	table->no_count = why_no_count(evsel);
	print_summary(table, evsel, fp);
	print_header(table, hists, fp);
	for (size_t i = 0; i < nr; i++)
		print_row(table, &rows[i], fp);
	print_figures(table, &table->total, fp);
	print_keys(hists, NULL, "(total)", fp);
	fputc('\n', fp);
	free(rows);
	return 0;
}

int vectorization__fprintf(struct evlist *evlist, float min_percent, FILE *fp)
{
	struct evsel *evsel;
	int err = 0;

	if (!tables) {
		pr_err("No sample has a SIMD operation, see 'perf record --sample-simd=op'.\n");
		return -EINVAL;
	}

	evlist__for_each_entry(evlist, evsel) {
		struct int_node *node = intlist__find(tables, (unsigned long)evsel);

		if (node && !err)
			err = table__fprintf(node->priv, evsel, min_percent, fp);
	}
	return err;
}
