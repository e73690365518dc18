// SPDX-License-Identifier: GPL-2.0
/*
 * The cycles of each block, for perf report --total-cycles.
 *
 * A block runs from the target of one taken branch to the next taken branch. Several can
 * end at one branch. The oldest entry of a stack does not say which of them it ends, so
 * such passes are shared out among them, by how often each is known to have run.
 */
#include "block-table.h"

#include <errno.h>
#include <stdlib.h>
#include <linux/err.h>
#include <linux/zalloc.h>

#include "addr_location.h"
#include "annotate.h"
#include "block-info.h"
#include "branch-cycles.h"
#include "branch.h"
#include "evlist.h"
#include "evsel.h"
#include "hashmap.h"
#include "hist.h"
#include "map.h"
#include "symbol.h"

struct block {
	struct block *next;
	/* In the file, or BLOCK_START_UNKNOWN. */
	u64 start;
	struct branch_cycles cycles;
	u64 br_cntr[];
};

/* A branch, and the blocks that end there. */
struct block_end {
	struct evsel *evsel;
	struct dso *dso;
	u64 addr;
	struct map *map;
	struct symbol *sym;
	struct block *blocks;
};

struct block_table {
	struct hashmap *ends;
	int error;
};

static size_t end_hash(long key, void *ctx __maybe_unused)
{
	return ((struct block_end *)key)->addr;
}

static bool end_equal(long left, long right, void *ctx __maybe_unused)
{
	const struct block_end *a = (void *)left, *b = (void *)right;

	return a->addr == b->addr && a->dso == b->dso && a->evsel == b->evsel;
}

struct block_table *block_table__new(void)
{
	struct block_table *table = zalloc(sizeof(*table));

	if (!table)
		return NULL;

	table->ends = hashmap__new(end_hash, end_equal, NULL);
	if (IS_ERR(table->ends))
		zfree(&table);
	return table;
}

void block_table__delete(struct block_table *table)
{
	struct hashmap_entry *entry;
	size_t bucket;

	if (!table)
		return;

	hashmap__for_each_entry(table->ends, entry, bucket) {
		struct block_end *end = entry->pvalue;

		for (struct block *block = end->blocks, *next; block; block = next) {
			next = block->next;
			free(block);
		}
		map__put(end->map);
		free(end);
	}
	hashmap__free(table->ends);
	free(table);
}

static struct block_end *findnew_end(struct block_table *table, struct evsel *evsel,
				     const struct addr_map_symbol *at)
{
	struct block_end *end, key = {
		.evsel = symbol_conf.event_group ? evsel__leader(evsel) : evsel,
		.dso = at->ms.map ? map__dso(at->ms.map) : NULL,
		.addr = at->al_addr,
		.sym = at->ms.sym,
	};

	if (hashmap__find(table->ends, &key, &end))
		return end;

	end = malloc(sizeof(*end));
	if (!end)
		return NULL;

	*end = key;
	if (hashmap__add(table->ends, end, end)) {
		free(end);
		return NULL;
	}
	end->map = map__get(at->ms.map);
	return end;
}

static struct block *findnew_block(struct block_end *end, u64 start)
{
	struct block *block = end->blocks;

	while (block && block->start != start)
		block = block->next;
	if (block)
		return block;

	block = zalloc(sizeof(*block) + evlist__nr_br_cntr(end->evsel->evlist) * sizeof(u64));
	if (block) {
		block->start = start;
		block->next = end->blocks;
		end->blocks = block;
	}
	return block;
}

/* Count one pass, from @start up to the branch @end. @start is NULL if it is not known. */
void block_table__add(struct block_table *table, struct evsel *evsel,
		      const struct addr_map_symbol *start, const struct branch_info *end)
{
	const struct addr_map_symbol *from = &end->from;
	struct block_end *branch;
	struct block *block;

	if (!end->flags.cycles)
		return;

	/* A filter or an interrupt has hidden the branches in between. */
	if (start && (start->addr > from->addr || start->ms.sym != from->ms.sym ||
		      !RC_CHK_EQUAL(start->ms.map, from->ms.map)))
		start = NULL;

	branch = findnew_end(table, evsel, from);
	block = branch ? findnew_block(branch, start ? start->al_addr : BLOCK_START_UNKNOWN) : NULL;
	if (!block) {
		table->error = -ENOMEM;
		return;
	}

	branch_cycles__add(&block->cycles, end->flags.cycles);
	if (evlist__nr_br_cntr(evsel->evlist))
		annotation__add_br_cntr(block->br_cntr, evsel, end->branch_stack_cntr);
}

/* Move @part of every @whole from one sum to another. */
static void move_share(u64 *to, u64 *from, u64 part, u64 whole)
{
	u64 moved = part == whole ? *from : (u64)((double)*from * part / whole);

	*to += moved;
	*from -= moved;
}

/* Each block takes its part of the passes that have no start, and of their cycles. */
static void share_out(struct block_end *end, int nr_br_cntr)
{
	struct branch_cycles known = {};
	struct block *block, *rest = NULL;

	for (block = end->blocks; block; block = block->next) {
		if (block->start == BLOCK_START_UNKNOWN) {
			rest = block;
			continue;
		}
		known.sum += block->cycles.sum;
		known.nr_measured += block->cycles.nr_measured;
		known.nr_saturated += block->cycles.nr_saturated;
	}

	for (block = end->blocks; rest && block; block = block->next) {
		struct branch_cycles own = block->cycles, *to = &block->cycles;
		u64 passes = own.nr_measured + own.nr_saturated;
		u64 all = known.nr_measured + known.nr_saturated;

		if (block == rest)
			continue;

		if (own.nr_measured) {
			move_share(&to->sum, &rest->cycles.sum, own.sum, known.sum);
			move_share(&to->nr_measured, &rest->cycles.nr_measured, own.nr_measured,
				   known.nr_measured);
		}
		move_share(&to->nr_saturated, &rest->cycles.nr_saturated, passes, all);
		for (int i = 0; i < nr_br_cntr; i++) {
			u64 saturated = rest->br_cntr[i] & ANNOTATION__BR_CNTR_SATURATED_FLAG;

			rest->br_cntr[i] -= saturated;
			move_share(&block->br_cntr[i], &rest->br_cntr[i], passes, all);
			block->br_cntr[i] |= saturated;
			rest->br_cntr[i] |= saturated;
		}

		known.sum -= own.sum;
		known.nr_measured -= own.nr_measured;
		known.nr_saturated -= own.nr_saturated;
	}
}

static struct block_info *add_row(struct hists *rows, const struct block_end *end,
				  const struct block *block, int nr_br_cntr)
{
	struct addr_location al = { .map = end->map, .sym = end->sym };
	const struct branch_cycles *cycles = &block->cycles;
	struct block_info *row = block_info__new(nr_br_cntr);
	u64 base = end->sym ? end->sym->start : 0;

	if (!row)
		return NULL;

	row->sym = end->sym;
	row->start = block->start == BLOCK_START_UNKNOWN ? block->start : block->start - base;
	row->end = end->addr - base;
	if (branch_cycles__lower_bound(cycles->nr_measured, cycles->nr_saturated))
		row->num_saturated = cycles->nr_saturated;
	row->num_aggr = cycles->nr_measured + row->num_saturated;
	row->cycles_aggr = cycles->sum + (u64)row->num_saturated * BRANCH_CYCLES_SATURATED;
	row->evsel = end->evsel;
	row->br_cntr_nr = nr_br_cntr;
	for (int i = 0; i < nr_br_cntr; i++)
		row->br_cntr[i] = block->br_cntr[i];

	if (hists__add_entry_block(rows, &al, row))
		return row;

	block_info__delete(row);
	return NULL;
}

/**
 * block_table__fill - Add a row for each block of one event.
 * @table: The blocks.
 * @evsel: The event.
 * @rows: Where to add them.
 * @total_cycles: Gets the cycles that were measured.
 * @sum_of_averages: Gets the sum of the rows' averages.
 *
 * Return: 0 or -ENOMEM.
 */
int block_table__fill(struct block_table *table, struct evsel *evsel, struct hists *rows,
		      u64 *total_cycles, u64 *sum_of_averages)
{
	int nr_br_cntr = evlist__nr_br_cntr(evsel->evlist);
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(table->ends, entry, bucket) {
		struct block_end *end = entry->pvalue;

		if (end->evsel != evsel)
			continue;

		share_out(end, nr_br_cntr);
		for (struct block *block = end->blocks; block; block = block->next) {
			struct block_info *row;

			if (!block->cycles.nr_measured && !block->cycles.nr_saturated)
				continue;

			row = add_row(rows, end, block, nr_br_cntr);
			if (!row)
				return -ENOMEM;
			*total_cycles += block->cycles.sum;
			*sum_of_averages += row->cycles_aggr / row->num_aggr;
		}
	}
	return table->error;
}
