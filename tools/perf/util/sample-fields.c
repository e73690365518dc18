// SPDX-License-Identifier: GPL-2.0
/* Reading, writing and exporting the fields of sample-table.h. */
#include "sample-fields.h"

#include <string.h>

#include "evsel.h"
#include "sample.h"

const struct sample_field sample_fields[] = {
#define SAMPLE_FIELD(bit, ops, ...) { PERF_SAMPLE_##bit, #bit, &(ops), __VA_ARGS__ },
#include "sample-table.h"
	{}
};

static const struct value {
	u64 bit;
	size_t offset, size;
	/* NULL if it is hidden. */
	const char *name;
} values[] = {
#define SAMPLE_PLACE(member) offsetof(struct perf_sample, member), SAMPLE_SIZEOF(member)
#define SAMPLE_VALUE(bit, member, ...) { PERF_SAMPLE_##bit, SAMPLE_PLACE(member), #member },
#define SAMPLE_HIDDEN(bit, member) { PERF_SAMPLE_##bit, SAMPLE_PLACE(member), NULL },
#include "sample-table.h"
	{}
};

/* The build fails here if the UAPI header has a bit that the table lacks. */
#pragma GCC diagnostic error "-Wswitch-enum"
static void __maybe_unused check_table(enum perf_event_sample_format format)
{
	switch (format) {
	case PERF_SAMPLE_IP ... PERF_SAMPLE_MAX:
#define SAMPLE_FIELD(bit, ...) case PERF_SAMPLE_##bit:
#include "sample-table.h"
	default:
		break;
	}
}

size_t sample_fields__size(u64 type)
{
	size_t size = 0;

	for (const struct value *value = values; value->bit; value++)
		size += type & value->bit ? value->size : 0;
	return size;
}

/* @from has sample_fields__size() bytes. If @swapped, that was done 8 bytes at a time. */
void sample_fields__parse(struct perf_sample *sample, u64 type, const void *from, bool swapped)
{
	size_t at = 0;

	for (const struct value *value = values; value->bit; value++) {
		void *to = (void *)sample + value->offset;

		if (!(type & value->bit))
			continue;

		if (value->size == sizeof(u32))
			memcpy(to, from + (swapped ? at ^ sizeof(u32) : at), sizeof(u32));
		else
			memcpy(to, from + at, sizeof(u64));
		at += value->size;
	}

	for (const struct sample_field *field = sample_fields; field->bit; field++) {
		if ((type & field->bit) && field->ops->parsed)
			field->ops->parsed(sample);
	}
}

/* Returns sample_fields__size(), and what a tag adds. */
size_t sample_fields__write(const struct perf_sample *sample, u64 type, void *to)
{
	size_t at = 0;

	for (const struct value *value = values; value->bit; value++) {
		if (type & value->bit) {
			memcpy(to + at, (const void *)sample + value->offset, value->size);
			at += value->size;
		}
	}

	if (sample_tag__room(sample, type)) {
		memset(to + at, 0, sample_tag__room(sample, type));
		memcpy(to + at, sample->tag, sample->tag_size);
		at += sample_tag__room(sample, type);
	}
	return at;
}

void sample_fields__dump(const struct perf_sample *sample, u64 type)
{
	for (const struct sample_field *field = sample_fields; field->bit; field++) {
		if (type & field->bit)
			field->ops->dump(sample);
	}
}

bool sample_field__is_in(const struct sample_field *field, const struct evsel *evsel)
{
	return (evsel->core.attr.sample_type & field->bit) ||
	       (field->ops->is_decoded && field->ops->is_decoded(evsel));
}

/* List the values that @sample has, and with @explain their parts. Returns their number. */
int sample_fields__export(const struct evsel *evsel, const struct perf_sample *sample,
			  bool explain, struct sample_part parts[SAMPLE_MAX_PARTS])
{
	int nr = 0;

	for (const struct sample_field *field = sample_fields; field->bit; field++) {
		if (!sample_field__is_in(field, evsel))
			continue;

		for (const struct value *value = values; value->bit; value++) {
			const void *at = (const void *)sample + value->offset;

			if (value->bit != field->bit || !value->name)
				continue;
			parts[nr++] = (struct sample_part){
				.name = value->name,
				.number = value->size == sizeof(u32) ? *(u32 *)at : *(u64 *)at,
			};
		}
		if (explain && field->ops->explain)
			nr += field->ops->explain(sample, &parts[nr]);
	}
	return nr;
}
