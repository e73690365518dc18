/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Labels: what is known of a sample as text, by name. Each is a sort key, a field of
 * perf script and a value for the exports, and can be a filter.
 */
#ifndef __PERF_LABELS_H
#define __PERF_LABELS_H

#include <stdbool.h>
#include <stdio.h>
#include <linux/types.h>

struct hist_entry;
struct perf_sample;
struct sample_filter;
struct sort_entry;

/* Holds any value, and any name. */
#define LABEL_LEN	1300
/* At most so many in one sort order, or in the fields of perf script. */
#define MAX_LABELS	8

typedef int (*label_fn)(void *arg, const char *name, const char *text);

/**
 * struct label - a kind of label
 * @name: If this ends in ':', it is a family, and a key follows.
 * @get: Return the text, which may be in @buf, or NULL. It is fit for a terminal.
 * @each: For a family, call @fn for the members that @sample has, until it fails.
 * @is_implied: Optional. @sample has it, but an export would tell nothing by it.
 * @fields: The PERF_SAMPLE_* bits that it needs.
 * @width: The least that it takes in perf script.
 */
struct label {
	const char *name;
	const char *(*get)(const struct perf_sample *sample, const char *key, char *buf);
	int (*each)(const struct perf_sample *sample, label_fn fn, void *arg);
	bool (*is_implied)(const struct perf_sample *sample);
	u64 fields;
	int width;
};

/* Labels that the user has named. */
struct label_list {
	int nr;
	struct {
		const struct label *label;
		char *name;
	} at[MAX_LABELS];
};

char *label__escape(char *buf, const void *text, size_t size);
const struct label *label__find(const char *name, size_t len);
int labels__for_each(const struct perf_sample *sample, label_fn fn, void *arg);

int label_list__add(struct label_list *list, const char *name);
const char *label_list__get(const struct label_list *list, int i,
			    const struct perf_sample *sample, char *buf);
void label_list__fprintf(const struct label_list *list, const struct perf_sample *sample, FILE *fp);

int label_filter__add(const char *name, const char *text);
bool label_filter__selects(const struct label *label, const struct perf_sample *sample);

struct sort_entry *label_sort__entry(const char *name);
int label_sort__attach(struct perf_sample *sample);
void label_sort__calc_col_len(struct hist_entry *he);

#endif /* __PERF_LABELS_H */
