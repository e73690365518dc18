// SPDX-License-Identifier: GPL-2.0
/* perf report --vectorization: how much of each function's arithmetic is packed. */
#include "vectorization.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "addr_location.h"
#include "debug.h"
#include "dso.h"
#include "evlist.h"
#include "evsel.h"
#include "intlist.h"
#include "map.h"
#include "sample.h"
#include "simd-op.h"
#include "simd.h"
#include "symbol.h"

/* Each sample counts for its period. */
struct row {
	const char *dso, *symbol;
	u64 samples, fp_samples;
	double period;
	/* Floating-point operations, and those of them in instructions with lanes side by side. */
	double fp, packed;
	/* Of vector instructions. */
	double lanes, active;
	/* How much of @packed, of the rest of @fp and of @active may have been masked off. */
	double unsure_packed, unsure_serial, unsure_active;
	union perf_simd_flags widest;
};

struct table {
	/* From a symbol, or a dso for what has none, to its struct row. */
	struct intlist *rows;
	struct row total;
	u64 unknown;
};

/* From an evsel to its struct table. */
static struct intlist *tables;

static void *findnew(struct intlist **list, const void *key, size_t size)
{
	struct int_node *node;

	*list = *list ?: intlist__new(NULL);
	node = *list ? intlist__findnew(*list, (unsigned long)key) : NULL;
	if (node && !node->priv)
		node->priv = zalloc(size);
	return node ? node->priv : NULL;
}

static void row__add(struct row *row, const struct perf_sample *sample)
{
	union perf_simd_flags flags = sample->simd_flags;
	union perf_simd_op op = sample->simd_op;
	double period = sample->period ?: 1;
	bool knows_active = simd_op__knows_active(op);

	row->samples++;
	row->period += period;

	if (op.kind == PERF_SIMD_OP_KIND_FP && op.lanes) {
		double operations = period * (knows_active ? op.active : op.lanes) * (1 + op.fused);

		row->fp_samples++;
		row->fp += operations;
		if (op.lanes > 1 && !op.serial) {
			row->packed += operations;
			row->unsure_packed += knows_active ? 0 : operations;
		} else if (op.serial && !knows_active) {
			row->unsure_serial += operations;
		}
	}

	if (op.lanes > 1) {
		row->lanes += period * op.lanes;
		row->active += period * (knows_active ? op.active : op.lanes);
		row->unsure_active += knows_active ? 0 : period * op.lanes;
	}

	if (flags.isa && (!row->widest.isa || flags.width > row->widest.width))
		row->widest = flags;
}

int vectorization__add(struct evsel *evsel, const struct perf_sample *sample,
		       const struct addr_location *al)
{
	struct dso *dso = al->map ? map__dso(al->map) : NULL;
	struct table *table;
	struct row *row;

	if (al->filtered || !(evsel->core.attr.sample_type & PERF_SAMPLE_SIMD_OP))
		return 0;

	table = findnew(&tables, evsel, sizeof(*table));
	row = table ? findnew(&table->rows, (void *)al->sym ?: dso, sizeof(*row)) : NULL;
	if (!row)
		return -ENOMEM;

	row->dso = dso ? dso__short_name(dso) : "[unknown]";
	row->symbol = al->sym ? al->sym->name : "[unknown]";
	row__add(row, sample);
	row__add(&table->total, sample);
	table->unknown += !sample->simd_op.kind;
	return 0;
}

/* The share is @part of @whole if all unsure lanes were on, and else from @least to @most. */
static void print_share(double part, double whole, double least, double most, FILE *fp)
{
	/* A bound is NaN if all is unsure and of one sort, which no mask changes. */
	if (whole && !(most - least > 0.01))
		fprintf(fp, "  %7.2f%%", 100 * part / whole);
	else
		fprintf(fp, "  %8s", "-");
}

static void row__fprintf(const struct row *row, double period, FILE *fp)
{
	union perf_simd_flags widest = row->widest;
	char isa[SIMD_FLAGS_LEN] = "-";

	widest.pred = PERF_SIMD_PRED_NA;
	if (widest.isa)
		simd_flags__scnprintf(widest, isa, sizeof(isa));

	print_share(row->period, period, 0, 0, fp);
	fprintf(fp, "  %10" PRIu64, row->fp_samples);
	print_share(row->packed, row->fp,
		    (row->packed - row->unsure_packed) / (row->fp - row->unsure_packed),
		    row->packed / (row->fp - row->unsure_serial), fp);
	fprintf(fp, "  %-11s", isa);
	print_share(row->active, row->lanes, (row->active - row->unsure_active) / row->lanes,
		    row->active / row->lanes, fp);
	fprintf(fp, "  %-20s  %s\n", row->dso, row->symbol);
}

static int by_period(const void *a, const void *b)
{
	const struct row *left = a, *right = b;

	return (left->period < right->period) - (left->period > right->period) ?:
	       strcmp(left->symbol, right->symbol);
}

static int table__fprintf(struct table *table, const char *event, float min_percent, FILE *fp)
{
	struct row *rows = calloc(intlist__nr_entries(table->rows), sizeof(*rows));
	double period = table->total.period;
	struct int_node *node;
	size_t nr = 0;

	if (!rows)
		return -ENOMEM;

	intlist__for_each_entry(node, table->rows)
		rows[nr++] = *(struct row *)node->priv;
	qsort(rows, nr, sizeof(*rows), by_period);

	fprintf(fp, "# Estimates from %" PRIu64 " samples of event '%s'; ",
		table->total.samples, event);
	fprintf(fp, "%" PRIu64 " of them tell no operation.\n"
		"# An instruction counts as often as that event samples it, not as often as it runs.\n"
		"#\n"
		"# Packed:   the share of floating-point operations, counted by lane, in vectors\n"
		"# Lane use: the share of the lanes of vector instructions that their masks left on\n"
		"#\n", table->unknown);
	fprintf(fp, "# %8s  %10s  %8s  %-11s  %8s  %-20s  %s\n", "Samples", "FP samples", "Packed",
		"Widest", "Lane use", "Shared Object", "Symbol");

	for (size_t i = 0; i < nr && 100 * rows[i].period >= min_percent * period; i++)
		row__fprintf(&rows[i], period, fp);
	table->total.dso = "";
	table->total.symbol = "(total)";
	row__fprintf(&table->total, period, fp);
	fprintf(fp, "\n");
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
			err = table__fprintf(node->priv, evsel__name(evsel), min_percent, fp);
	}
	return err;
}
