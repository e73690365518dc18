// SPDX-License-Identifier: GPL-2.0
/* Finding, printing and selecting by the labels of sample-table.h. */
#include "labels.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "debug.h"
#include "sample-fields.h"
#include "strlist.h"

static const struct label * const labels[] = {
#define SAMPLE_LABEL(label) &(label),
#include "sample-table.h"
	NULL
};

/* What the filters name, and the values that each may have. */
static struct label_list filtered;
static struct strlist *wanted[MAX_LABELS];

/* The bytes of the printable letter at @text; 0 if there is none. */
static size_t letter_size(const u8 *text, size_t size)
{
	static iconv_t decoder;
	u32 letter = 0;
	char *from = (char *)text, *to = (char *)&letter;
	size_t left = min(size, sizeof(letter)), room = sizeof(letter);

	if (*text < 0x80)
		return *text >= ' ' && *text != 0x7f;

	decoder = decoder ?: iconv_open("WCHAR_T", "UTF-8");
	iconv(decoder, &from, &left, &to, &room);
	return letter >= 0xa0 && letter <= 0x10ffff ? from - (char *)text : 0;
}

/* Make text of untrusted bytes. Controls, and what is not UTF-8, become \xNN. */
char *label__escape(char *buf, const void *text, size_t size)
{
	const u8 *from = text, *end = from + size;
	char *to = buf;

	while (from < end && to + sizeof("\\xff") <= buf + LABEL_LEN) {
		size_t len = letter_size(from, end - from);

		to = len ? mempcpy(to, from, len) : to + sprintf(to, "\\x%02x", *from);
		from += len ?: 1;
	}
	*to = '\0';
	return buf;
}

/* @name has @len bytes. */
const struct label *label__find(const char *name, size_t len)
{
	for (const struct label * const *label = labels; *label; label++) {
		size_t own = strlen((*label)->name);

		if (((*label)->each ? len > own : len == own) && !memcmp(name, (*label)->name, own))
			return *label;
	}
	return NULL;
}

/* Call @fn for all that @sample has, until it fails. */
int labels__for_each(const struct perf_sample *sample, label_fn fn, void *arg)
{
	char buf[LABEL_LEN];
	int err = 0;

	for (const struct label * const *at = labels; *at && !err; at++) {
		const struct label *label = *at;
		const char *text;

		if (label->each) {
			err = label->each(sample, fn, arg);
		} else if (!label->is_implied || !label->is_implied(sample)) {
			text = label->get(sample, "", buf);
			err = text ? fn(arg, label->name, text) : 0;
		}
	}
	return err;
}

/* Returns the place of @name in the list, -ENOENT if it is no label, or another error. */
int label_list__add(struct label_list *list, const char *name)
{
	const struct label *label = label__find(name, strlen(name));

	if (!label)
		return -ENOENT;

	for (int i = 0; i < list->nr; i++) {
		if (!strcmp(list->at[i].name, name))
			return i;
	}
	if (list->nr == MAX_LABELS) {
		pr_err("%s: at most %d labels can be named at once.\n", name, MAX_LABELS);
		return -E2BIG;
	}
	list->at[list->nr].label = label;
	list->at[list->nr].name = strdup(name);
	return list->at[list->nr].name ? list->nr++ : -ENOMEM;
}

const char *label_list__get(const struct label_list *list, int i,
			    const struct perf_sample *sample, char *buf)
{
	const struct label *label = list->at[i].label;

	return label->get(sample, list->at[i].name + strlen(label->name), buf);
}

static int print_named(void *fp, const char *name, const char *text)
{
	fprintf(fp, " %s=%s", name, text);
	return 0;
}

/* An empty list stands for all labels, with their names. */
void label_list__fprintf(const struct label_list *list, const struct perf_sample *sample, FILE *fp)
{
	char buf[LABEL_LEN];

	if (!list->nr)
		labels__for_each(sample, print_named, fp);

	for (int i = 0; i < list->nr; i++) {
		const char *text = label_list__get(list, i, sample, buf);

		fprintf(fp, " %-*s", list->at[i].label->width, text && *text ? text : "-");
	}
}

/* Let the label @name have the value @text. Returns 0 or -errno. */
int label_filter__add(const char *name, const char *text)
{
	int i = label_list__add(&filtered, name);

	if (i < 0)
		return i;

	wanted[i] = wanted[i] ?: strlist__new(NULL, NULL);
	if (!wanted[i])
		return -ENOMEM;

	return strlist__has_entry(wanted[i], text) ? 0 : strlist__add(wanted[i], text);
}

/* Of a family, each member that was named has to have one of its values. */
bool label_filter__selects(const struct label *label, const struct perf_sample *sample)
{
	char buf[LABEL_LEN];

	for (int i = 0; i < filtered.nr; i++) {
		const char *text;

		if (filtered.at[i].label != label)
			continue;

		text = label_list__get(&filtered, i, sample, buf);
		if (!text || !strlist__has_entry(wanted[i], text))
			return false;
	}
	return true;
}
