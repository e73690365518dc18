// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_TAG, the labels that it gives, and the filters by those. */
#include "otel.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>

#include "util/labels.h"
#include "util/sample-filter.h"
#include "util/sample.h"

#define TRACE_ID_SIZE	sizeof(((struct otel_thread *)NULL)->trace_id)
#define SPAN_ID_SIZE	sizeof(((struct otel_thread *)NULL)->span_id)

/* What a sample of @type has after the tag's size. */
size_t sample_tag__room(const struct perf_sample *sample, u64 type)
{
	return type & PERF_SAMPLE_TAG ? PERF_ALIGN(sample->tag_size, sizeof(u64)) : 0;
}

static const char *to_hex(char *buf, const u8 *bytes, size_t size)
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < size; i++) {
		buf[2 * i] = digits[bytes[i] >> 4];
		buf[2 * i + 1] = digits[bytes[i] & 0xf];
	}
	buf[2 * size] = '\0';
	return buf;
}

static const char *get_tag(const struct perf_sample *sample, const char *key __maybe_unused,
			   char *buf)
{
	return sample->tag_size ? to_hex(buf, sample->tag, sample->tag_size) : NULL;
}

static bool is_otel(const struct perf_sample *sample)
{
	return sample->tag_size && tag_notes__find(sample);
}

/* NULL unless @sample has a valid thread context. */
static const struct tag_note *context_note(const struct perf_sample *sample)
{
	const struct otel_thread *thread = sample->tag;

	return sample->tag_size >= sizeof(*thread) && thread->valid == 1 ?
	       tag_notes__find(sample) : NULL;
}

static const char *get_id(const struct perf_sample *sample, size_t offset, size_t size, char *buf)
{
	static const u8 none[TRACE_ID_SIZE];

	return context_note(sample) && memcmp(sample->tag + offset, none, size) ?
	       to_hex(buf, sample->tag + offset, size) : NULL;
}

static const char *get_trace_id(const struct perf_sample *sample, const char *key __maybe_unused,
				char *buf)
{
	return get_id(sample, offsetof(struct otel_thread, trace_id), TRACE_ID_SIZE, buf);
}

static const char *get_span_id(const struct perf_sample *sample, const char *key __maybe_unused,
			       char *buf)
{
	return get_id(sample, offsetof(struct otel_thread, span_id), SPAN_ID_SIZE, buf);
}

static const char *get_service(const struct perf_sample *sample, const char *key __maybe_unused,
			       char *buf __maybe_unused)
{
	const struct tag_note *note = tag_notes__find(sample);

	return note ? note->service : NULL;
}

static const char *attribute(const struct perf_sample *sample, unsigned int index, char *buf)
{
	u8 len;
	const u8 *value = otel_thread__attribute(sample->tag, sample->tag_size, index, &len);

	return value ? label__escape(buf, value, len) : NULL;
}

static const char *get_attr(const struct perf_sample *sample, const char *key, char *buf)
{
	const struct tag_note *note = context_note(sample);
	const char *text = NULL;

	for (unsigned int i = 0; note && i < note->nr_keys && !text; i++) {
		if (note->keys[i] && !strcmp(note->keys[i], key))
			text = attribute(sample, i, buf);
	}
	return text;
}

static int each_attr(const struct perf_sample *sample, label_fn fn, void *arg)
{
	const struct tag_note *note = context_note(sample);
	char name[LABEL_LEN], buf[LABEL_LEN];
	int err = 0;

	for (unsigned int i = 0; note && i < note->nr_keys && !err; i++) {
		if (note->keys[i] && attribute(sample, i, buf)) {
			stpcpy(stpcpy(name, label_attr.name), note->keys[i]);
			err = fn(arg, name, buf);
		}
	}
	return err;
}

#define OF_TAG(...) { .fields = PERF_SAMPLE_TAG, __VA_ARGS__ }

const struct label label_trace_id = OF_TAG(.name = "trace_id", .get = get_trace_id, .width = 32);
const struct label label_span_id = OF_TAG(.name = "span_id", .get = get_span_id, .width = 16);
const struct label label_service = OF_TAG(.name = "service", .get = get_service);
const struct label label_attr = OF_TAG(.name = "attr:", .get = get_attr, .each = each_attr);
const struct label label_tag = OF_TAG(.name = "tag", .get = get_tag, .is_implied = is_otel);

static void tag__dump(const struct perf_sample *sample)
{
	char buf[LABEL_LEN];

	printf(" .. tag: %" PRIu64 " bytes %s\n", sample->tag_size, get_tag(sample, "", buf) ?: "");
}

const struct sample_field_ops sample_ops_tag = {
	.dump = tag__dump,
};

/* Some tracing systems print ids in capitals, or without their leading zeros. */
static int add_id(const struct label *label, const char *word)
{
	size_t len = strlen(word), digits = label->width;
	char id[2 * TRACE_ID_SIZE + 1] = {};

	if (!len || len > digits || word[strspn(word, "0123456789abcdefABCDEF")])
		return -EINVAL;

	memset(id, '0', digits - len);
	for (size_t i = 0; i < len; i++)
		id[digits - len + i] = tolower(word[i]);
	return label_filter__add(label->name, id);
}

static int add_word(struct sample_filter *filter, const char *word)
{
	const char *value = strchr(word, '=');
	char name[LABEL_LEN];

	if (filter == &filter_trace_id)
		return add_id(&label_trace_id, word);
	if (filter == &filter_span_id)
		return add_id(&label_span_id, word);
	if (filter == &filter_service)
		return *word ? label_filter__add(label_service.name, word) : -EINVAL;
	if (!value)
		return -EINVAL;

	scnprintf(name, sizeof(name), "%s%.*s", label_attr.name, (int)(value - word), word);
	return label_filter__add(name, value + 1);
}

#define DEFINE_FILTER(name, what)						\
static bool has_##name(const struct perf_sample *sample)			\
{										\
	return label_filter__selects(&label_##name, sample);			\
}										\
										\
struct sample_filter filter_##name = OF_TAG(.add = add_word, .expected = (what),	\
					    .selects = has_##name)

DEFINE_FILTER(trace_id, "up to 32 hexadecimal digits");
DEFINE_FILTER(span_id, "up to 16 hexadecimal digits");
DEFINE_FILTER(service, "a name");
DEFINE_FILTER(attr, "KEY=VALUE");
