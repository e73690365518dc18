// SPDX-License-Identifier: GPL-2.0
/*
 * perf inject --stock: leaving out the bits and records that count down from the top,
 * and naming the copies of containers' files in a way that any perf understands.
 */
#include "inject-stock.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <linux/err.h>

#include "build-id.h"
#include "clock/wall-clock.h"
#include "container/container.h"
#include "dso.h"
#include "dsos.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "hashmap.h"
#include "header.h"
#include "map.h"
#include "sample-fields.h"
#include "sample.h"
#include "session.h"

static void strip_attr(struct perf_event_attr *attr)
{
	attr->sample_type &= ~PERF_SAMPLE_TOP;
	attr->clock_records = 0;
	if (attr->size >= PERF_ATTR_SIZE_VER2)
		attr->branch_sample_type &= ~(u64)PERF_SAMPLE_BRANCH_CYCLES_SUM;
	/* An older perf record has a token for the files of containers there. */
	if (attr->size >= PERF_ATTR_SIZE_VER7 && !attr->sigtrap)
		attr->sig_data = 0;
}

/* A reader refuses an attribute that is larger than its own, even if the rest is zeros. */
static u32 needed_size(const struct perf_event_attr *attr)
{
	u32 size = attr->size;

	while (size > PERF_ATTR_SIZE_VER7 && !((const u64 *)attr)[size / sizeof(u64) - 1])
		size -= sizeof(u64);
	return size;
}

/* For the header of a file, once no more samples are to be parsed. */
void inject_stock__evlist(struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel)
		strip_attr(&evsel->core.attr);
}

/* Call when the header of @fd has been written: write its attributes again, shorter. */
int inject_stock__header(struct evlist *evlist, int fd)
{
	struct perf_file_header header;
	struct evsel *evsel;
	u32 size = 0;

	evlist__for_each_entry(evlist, evsel)
		size = max(size, needed_size(&evsel->core.attr));
	if (pread(fd, &header, sizeof(header), 0) != sizeof(header))
		return -EIO;

	header.attr_size = size + sizeof(struct perf_file_section);
	header.attrs.size = 0;
	evlist__for_each_entry(evlist, evsel) {
		struct perf_file_section ids = { evsel->id_offset, evsel->core.ids * sizeof(u64) };
		struct perf_event_attr attr = evsel->core.attr;
		off_t at = header.attrs.offset + header.attrs.size;

		attr.size = size;
		if (pwrite(fd, &attr, size, at) < 0 || pwrite(fd, &ids, sizeof(ids), at + size) < 0)
			return -errno;
		header.attrs.size += header.attr_size;
	}
	return pwrite(fd, &header, sizeof(header), 0) < 0 ? -errno : 0;
}

/* The ids follow the attribute. */
static void strip_attr_event(union perf_event *event)
{
	struct perf_event_attr *attr = &event->attr.attr;
	size_t rest = event->header.size - sizeof(event->header);
	u32 size;

	if (attr->size > rest)
		return;

	strip_attr(attr);
	size = needed_size(attr);
	memmove((void *)attr + size, (void *)attr + attr->size, rest - attr->size);
	event->header.size -= attr->size - size;
	attr->size = size;
}

static int strip_sample(struct evlist *evlist, union perf_event *event)
{
	struct evsel *evsel = evlist__event2evsel(evlist, event);
	u64 type = evsel ? evsel->core.attr.sample_type : 0;
	size_t cut = sample_fields__size(type), aux = 0;
	struct perf_sample sample;
	char *end;
	int err;

	if (!cut)
		return 0;

	/* perf inject --itrace has cut the AUX data out already. */
	perf_sample__init(&sample, /*all=*/false);
	err = evsel__parse_sample(evsel, event, &sample);
	cut += sample_tag__room(&sample, type);
	if (!err && (type & PERF_SAMPLE_AUX))
		aux = sizeof(u64) + sample.aux_sample.size;
	perf_sample__exit(&sample);
	if (err && (!(type & PERF_SAMPLE_AUX) || ((type & PERF_SAMPLE_TAG) && !sample.tag)))
		return err;

	end = (char *)event + event->header.size;
	memmove(end - aux - cut, end - aux, aux);
	event->header.size -= cut;
	return 0;
}

static size_t hash_text(long text, void *unused __maybe_unused)
{
	return str_hash((const char *)text);
}

static bool equal_texts(long a, long b, void *unused __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

/*
 * perf 6.12 takes all mappings of one path for one file, whatever their build
 * ids. So each file after the first gets another spelling: /app//server, /app/./server.
 * @id is NULL for the host's file, which is the first if the header has its build id.
 */
static int spell(struct machine *machine, char *path, const struct build_id *id)
{
	/* From "ID PATH" to the number of that file, and from " PATH" to how many there are. */
	static struct hashmap *numbers;
	char hex[SBUILD_ID_SIZE] = "host", key[SBUILD_ID_SIZE + PATH_MAX], *base;
	long nr = 0;

	if (id)
		build_id__snprintf(id, hex, sizeof(hex));
	scnprintf(key, sizeof(key), "%s %s", hex, path);
	numbers = numbers ?: hashmap__new(hash_text, equal_texts, NULL);
	if (IS_ERR(numbers))
		return PTR_ERR(numbers);

	if (!hashmap_find(numbers, (long)key, &nr)) {
		struct dso *dso = dsos__find(&machine->dsos, path, /*cmp_short=*/false);
		bool is_in_header = dso && dso__header_build_id(dso);
		char *own = strdup(key);
		long count = is_in_header;

		dso__put(dso);
		if (!own)
			return -ENOMEM;

		hashmap_find(numbers, (long)(own + strlen(hex)), &count);
		nr = !id && is_in_header ? 0 : count++;
		if (hashmap__add(numbers, own, nr) ||
		    hashmap__set(numbers, own + strlen(hex), count, NULL, NULL))
			return -ENOMEM;
	}

	base = strrchr(path, '/');
	for (; nr && strlen(path) + 2 < PATH_MAX; nr = (nr - 1) / 2) {
		const char *more = nr % 2 ? "/" : "/.";

		memmove(base + strlen(more), base, strlen(base) + 1);
		memcpy(base, more, strlen(more));
	}
	return 0;
}

/* Give a mapping of a container the build id of its copy. @to has room for any record. */
static int name_mapping(struct machine *machine, const union perf_event *event,
			struct perf_record_mmap2 *to)
{
	const struct perf_record_mmap2 *from = &event->mmap2;
	size_t start = offsetof(struct perf_record_mmap2, filename), len;
	size_t end = start + PERF_ALIGN(strlen(from->filename) + 1, sizeof(u64));
	struct build_id id;
	bool has_copy = containers__find_copy(machine, event, &id);
	int err = 0;

	if (end > event->header.size)
		return -EINVAL;

	memcpy(to, from, end);
	if (has_copy) {
		to->header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
		to->build_id_size = id.size;
		to->__reserved_1 = 0;
		to->__reserved_2 = 0;
		memcpy(to->build_id, id.data, id.size);
	}
	/* The symbols of a perf map are at their own addresses. */
	if (has_copy && is_jit_memory(from->filename, from->flags)) {
		scnprintf(to->filename, PATH_MAX, "/[JIT] tid %d", to->pid);
		to->pgoff = to->start;
		to->flags &= ~MAP_HUGETLB;
	}
	if (to->filename[0] == '/' && !is_jit_memory(to->filename, to->flags))
		err = spell(machine, to->filename, has_copy ? &id : NULL);

	len = strlen(to->filename);
	memset(to->filename + len, 0, sizeof(u64) - len % sizeof(u64));
	start += PERF_ALIGN(len + 1, sizeof(u64));
	memcpy((void *)to + start, (void *)from + end, event->header.size - end);
	to->header.size = start + event->header.size - end;
	return err;
}

/* Whether the clock was set back before @event. Call for each, in their true order. */
bool inject_stock__follows_step(struct evlist *evlist, union perf_event *event)
{
	static u64 last;
	u64 time, before = last;

	if (event->header.type >= PERF_RECORD_USER_TYPE_START ||
	    !clock__can_step_back(&evlist__first(evlist)->core.attr) ||
	    evlist__parse_sample_timestamp(evlist, event, &time) || !time || time == -1ULL)
		return false;

	last = time;
	return time < before;
}

/* Set *@eventp to what is to be written in its place, which may be nothing. */
int inject_stock__event(struct perf_session *session, union perf_event **eventp)
{
	static u64 buffer[(PERF_SAMPLE_MAX_SIZE + PATH_MAX) / sizeof(u64)];
	union perf_event *event = *eventp;

	switch (event->header.type) {
	case PERF_RECORD_HEADER_FEATURE:
		/* It repeats the attributes. A pipe has their names in other records too. */
		if (event->feat.feat_id == HEADER_EVENT_DESC)
			*eventp = NULL;
		return 0;
	case PERF_RECORD_HEADER_BUILD_ID:
		if (containers__is_note(event) || tag_notes__is_note(event))
			*eventp = NULL;
		return 0;
	case PERF_RECORD_CLOCK:
		*eventp = NULL;
		return 0;
	case PERF_RECORD_HEADER_ATTR:
		*eventp = memcpy(buffer, event, event->header.size);
		strip_attr_event(*eventp);
		return 0;
	case PERF_RECORD_MMAP2:
		if (!session->machines.host.containers ||
		    (event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER)
			return 0;
		*eventp = (void *)buffer;
		return name_mapping(&session->machines.host, event, &(*eventp)->mmap2);
	case PERF_RECORD_SAMPLE:
		*eventp = memcpy(buffer, event, event->header.size);
		return strip_sample(session->evlist, *eventp);
	default:
		return 0;
	}
}
