// SPDX-License-Identifier: GPL-2.0
/* Any bytes as a process context, as a loaded object, as a note and as a tag. */
#include <assert.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/event.h"
#include "util/labels.h"
#include "util/sample.h"
#include "util/tag/otel.h"

#define LOADED_AT	0x1000

static int check_text(void *arg, const char *name, const char *text)
{
	assert(strlen(name) < LABEL_LEN && strlen(text) < LABEL_LEN);
	for (; *text; text++)
		assert(*text >= ' ' && *text != 0x7f && *text < 0xf5);
	return 0;
}

static void as_object(const uint8_t *data, size_t size)
{
	static const char maps[] = "1000-2000 r--p 00000000 00:01 7 /lib/fuzzed.so\n";
	static struct otel_process process;
	s64 offset;

	process.maps = process.maps ?: fmemopen((void *)maps, strlen(maps), "r");
	process.mem = process.mem ?: memfd_create("mem", 0);
	assert(!ftruncate(process.mem, 0) && pwrite(process.mem, data, size, LOADED_AT) == size);
	assert(otel_place__find(&process, &offset) <= OTEL_FIXED);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct perf_sample sample = {
		.pid = 1, .tag = data, .tag_size = size % (PERF_TAG_MAX + 1),
	};
	static struct otel_names names;
	union perf_event *note;
	size_t room;

	as_object(data, size);
	otel_context__parse(data, size, &names);
	note = tag_notes__new(sample.pid, 0, &names);
	assert(tag_notes__is_note(note) && !tag_notes__read(note));
	assert(tag_notes__find(&sample)->nr_keys == names.nr_keys);

	/* Once more, with other bytes in the place of the names. */
	room = note->header.size - 72;
	memcpy((char *)note + 72, data, size < room ? size : room);
	tag_notes__read(note);
	free(note);

	label_attr.each(&sample, check_text, NULL);
	for (const struct label **label = (const struct label *[]){
		     &label_trace_id, &label_span_id, &label_service, &label_tag, NULL
	     }; *label; label++) {
		char buf[LABEL_LEN];

		check_text(NULL, (*label)->name, (*label)->get(&sample, "", buf) ?: "");
	}
	return 0;
}
