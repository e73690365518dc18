// SPDX-License-Identifier: GPL-2.0
/* Labels as sort keys. Each that is named takes the next of MAX_LABELS columns. */
#include <errno.h>
#include <string.h>
#include <linux/kernel.h>

#include "hist.h"
#include "intern.h"
#include "labels.h"
#include "sample.h"
#include "sort.h"
#include "symbol_conf.h"

static struct label_list keys;
/* The values, and the arrays of them that samples and histogram entries point to. */
static struct intern_table texts, rows;

static const char *text_of(struct hist_entry *he, int i)
{
	return he->values.labels && he->values.labels[i] ? he->values.labels[i] : "-";
}

static int64_t label_cmp(struct hist_entry *left, struct hist_entry *right, int i)
{
	const char *a = text_of(left, i), *b = text_of(right, i);

	return a == b ? 0 : strcmp(b, a);
}

static int label_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width, int i)
{
	const char *sep = symbol_conf.field_sep;
	int len = scnprintf(buf, size, "%-*s", sep ? 0 : width, text_of(he, i));

	for (char *at = buf; sep && *sep && (at = strchr(at, *sep)); at++)
		*at = '.';
	return len;
}

/* A struct sort_entry gives its functions no argument of their own. */
#define DEFINE_COLUMN(i)								\
enum { COLUMN_##i = (i) };								\
											\
static int64_t cmp_##i(struct hist_entry *left, struct hist_entry *right)		\
{											\
	return label_cmp(left, right, COLUMN_##i);					\
}											\
											\
static int snprintf_##i(struct hist_entry *he, char *buf, size_t size, unsigned int width) \
{											\
	return label_snprintf(he, buf, size, width, COLUMN_##i);			\
}											\
											\
static struct sort_entry column_##i = {							\
	.se_cmp		= cmp_##i,							\
	.se_snprintf	= snprintf_##i,							\
	.se_width_idx	= HISTC_LABEL + COLUMN_##i,					\
}

DEFINE_COLUMN(0);
DEFINE_COLUMN(1);
DEFINE_COLUMN(2);
DEFINE_COLUMN(3);
DEFINE_COLUMN(4);
DEFINE_COLUMN(5);
DEFINE_COLUMN(6);
DEFINE_COLUMN(7);

static struct sort_entry * const columns[MAX_LABELS] = {
	&column_0, &column_1, &column_2, &column_3, &column_4, &column_5, &column_6, &column_7,
};

/* NULL if @name is no label. */
struct sort_entry *label_sort__entry(const char *name)
{
	int i = label_list__add(&keys, name);

	if (i < 0)
		return NULL;

	columns[i]->se_header = keys.at[i].name;
	return columns[i];
}

/* Give @sample the values of the keys, unless it has them. */
int label_sort__attach(struct perf_sample *sample)
{
	const char *row[MAX_LABELS] = {};
	struct interned *copy;
	char buf[LABEL_LEN];

	if (!keys.nr || sample->labels)
		return 0;

	for (int i = 0; i < keys.nr; i++) {
		const char *text = label_list__get(&keys, i, sample, buf);

		if (!text)
			continue;

		copy = intern(&texts, text, strlen(text));
		if (!copy)
			return -ENOMEM;
		row[i] = copy->data;
	}

	copy = intern(&rows, row, sizeof(row));
	sample->labels = copy ? copy->data : NULL;
	return copy ? 0 : -ENOMEM;
}

void label_sort__calc_col_len(struct hist_entry *he)
{
	for (int i = 0; i < keys.nr; i++)
		hists__new_col_len(he->hists, HISTC_LABEL + i, strlen(text_of(he, i)));
}
