// SPDX-License-Identifier: GPL-2.0
/* How options, event terms and sort keys ask for the fields of sample-table.h. */
#include "sample-options.h"

#include <string.h>
#include <linux/kernel.h>
#include <subcmd/parse-options.h>

#include "debug.h"
#include "labels.h"

const char * const sample_fields__bad_term = "not one of:"
#define SAMPLE_FIELD(bit, ops, term, ...) " " term
#include "sample-table.h"
	;

static const struct key {
	const char *name;
	u64 bit;
} sort_keys[] = {
#define SAMPLE_KEY(bit, NAME, name) { #name, PERF_SAMPLE_##bit },
#include "sample-table.h"
	{}
};

/* What a term turns on; 0 if there is no such term. */
u64 sample_fields__by_name(const char *name)
{
	const struct sample_field *field = sample_fields;

	while (field->bit && strcmp(field->term, name))
		field++;
	return field->bit | field->also;
}

static bool is_word(const char *name, const char *word, size_t len)
{
	return name && !strncmp(name, word, len) && !name[len];
}

/* What the argument of --sort or --fields needs. */
u64 sample_fields__for_sort(const char *keys)
{
	u64 bits = 0;

	while (keys && *keys) {
		size_t len = strcspn(keys, "+{}, ");
		const struct label *label = label__find(keys, len);

		bits |= label ? label->fields : 0;
		for (const struct key *key = sort_keys; key->bit; key++)
			bits |= is_word(key->name, keys, len) ? key->bit : 0;
		for (const struct sample_field *field = sample_fields; field->bit; field++)
			bits |= is_word(field->ops->sort_key, keys, len) ? field->bit : 0;
		keys += len ?: 1;
	}
	return bits;
}

int sample_fields__parse_option(const struct option *opt, const char *arg, int unset)
{
	u64 *bits = opt->value, asked;
	char term[32];

	scnprintf(term, sizeof(term), "%s%s%s", opt->long_name + strlen("sample-"),
		  arg ? "-" : "", arg ?: "");
	asked = sample_fields__by_name(term);
	if (!asked) {
		pr_err("--%s takes '%s' or nothing, not '%s'\n", opt->long_name, opt->argh, arg);
		return -1;
	}

	for (const struct sample_field *field = sample_fields; unset && field->bit; field++)
		asked |= field->also & asked ? field->bit : 0;
	*bits = unset ? *bits & ~asked : *bits | asked;
	return 0;
}
