/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BLOCK_TABLE_H
#define __PERF_BLOCK_TABLE_H

#include <linux/types.h>

struct addr_map_symbol;
struct block_table;
struct branch_info;
struct evsel;
struct hists;

struct block_table *block_table__new(void);
void block_table__delete(struct block_table *table);
void block_table__add(struct block_table *table, struct evsel *evsel,
		      const struct addr_map_symbol *start, const struct branch_info *end);
int block_table__fill(struct block_table *table, struct evsel *evsel, struct hists *rows,
		      u64 *total_cycles, u64 *sum_of_averages);

#endif /* __PERF_BLOCK_TABLE_H */
