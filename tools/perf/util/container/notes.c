// SPDX-License-Identifier: GPL-2.0
/* The notes of a recording: which copy belongs to which mapping, or why there is none. */
#include "read.h"

#include <byteswap.h>
#include <fnmatch.h>

#include "util/map.h"

struct note {
	struct note *next;
	struct container_note as_read;
};

static const char * const reasons[NO_COPY_MAX] = {
	[NO_COPY_OFF]		= "not copied, because of -N",
	[NO_COPY_GONE]		= "deleted, or gone with their container, before perf came to them",
	[NO_COPY_CHANGED]	= "changed after they were mapped",
	[NO_COPY_DENIED]	= "not readable by the process that mapped them",
	[NO_COPY_NOT_ELF]	= "not ELF files with sections",
	[NO_COPY_TOO_LARGE]	= "too large (over 1 GiB)",
	[NO_COPY_LIMIT]		= "over the limit of the store (perf config containers.max-size)",
	[NO_COPY_DISK]		= "not copied, for lack of space on the disk of the store",
	[NO_COPY_ERROR]		= "not copied, since they could not be read or the store written",
	[NO_COPY_DROPPED]	= "not in the store: dropped since, or recorded elsewhere",
};

enum no_copy no_copy__of(int err)
{
	switch (-err) {
	case ECANCELED:
		return NO_COPY_OFF;
	case ESRCH:
	case ENOENT:
	case ENOTDIR:
	case ELOOP:
		return NO_COPY_GONE;
	case ESTALE:
		return NO_COPY_CHANGED;
	case EACCES:
		return NO_COPY_DENIED;
	case ENOEXEC:
		return NO_COPY_NOT_ELF;
	case EFBIG:
		return NO_COPY_TOO_LARGE;
	case EDQUOT:
		return NO_COPY_LIMIT;
	case ENOSPC:
		return NO_COPY_DISK;
	default:
		return NO_COPY_ERROR;
	}
}

void no_copy__warn(const char *what, const int count[NO_COPY_MAX])
{
	char text[1024];
	int total = 0, len = 0;

	for (int i = 1; i < NO_COPY_MAX; i++) {
		total += count[i];
		if (count[i])
			len += scnprintf(text + len, sizeof(text) - len, "%s%d %s", len ? "; " : "",
					 count[i], reasons[i]);
	}
	if (total && !quiet)
		ui__warning("%d file(s) of containers %s: %s. The store is %s/containers.\n", total,
			    what, text, store__dir());
}

/* Whether map__new() takes the symbols of such executable memory from a perf map. */
bool is_jit_memory(const char *name, u32 flags)
{
	return is_anon_memory(name) || is_no_dso_memory(name) || (flags & MAP_HUGETLB);
}

bool is_jitdump(const char *path)
{
	const char *name = strrchr(path, '/');

	return name && !fnmatch("/jit-[0-9]*.dump", name, 0);
}

/* The same for all mappings of one file. It has no address, which perf inject --aslr hides. */
u64 mapping__key(const struct perf_record_mmap2 *map)
{
	bool has_id = map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID;
	u64 key = container_hash(has_id ? 0 : map->ino, map->filename, strlen(map->filename));

	return container_hash(key, map->build_id,
			      has_id ? min_t(size_t, map->build_id_size, BUILD_ID_SIZE) : 0);
}

bool containers__is_note(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_HEADER_BUILD_ID && !event->header.misc &&
	       event->header.size >= sizeof(struct container_note) && !event->build_id.filename[0];
}

static unsigned long slot_of(u64 pid, u64 key, u64 period)
{
	return container_hash(key, (u64 []){ pid, period }, 2 * sizeof(u64));
}

int notes__add(struct intlist *notes, const union perf_event *event, bool needs_swap)
{
	struct note *note = malloc(sizeof(*note));
	struct container_note *read;
	struct int_node *node;

	if (!note)
		return -ENOMEM;

	read = memcpy(&note->as_read, event, sizeof(*read));
	if (needs_swap) {
		read->pid = bswap_64(read->pid);
		read->time = bswap_64(read->time);
		read->key = bswap_64(read->key);
		read->no_copy = bswap_64(read->no_copy);
	}

	node = intlist__findnew(notes, slot_of(read->pid, read->key, read->time / SAME_TIME));
	if (!node) {
		free(note);
		return -ENOMEM;
	}
	note->next = node->priv;
	node->priv = note;
	return 0;
}

void notes__delete(struct intlist *notes)
{
	struct int_node *node;

	if (!notes)
		return;

	intlist__for_each_entry(node, notes) {
		for (struct note *note = node->priv, *next; note; note = next) {
			next = note->next;
			free(note);
		}
	}
	intlist__delete(notes);
}

/* For the MMAP2 record that is being delivered. Of two notes that are as near, the later. */
int containers__look_up(struct containers *containers, const struct perf_record_mmap2 *map,
			struct build_id *id)
{
	u64 key = mapping__key(map), time = containers->time, least = SAME_TIME;
	const struct container_note *best = NULL;
	const struct note *note;

	if (!containers->session ||
	    (map->filename[0] != '/' && !is_jit_memory(map->filename, map->flags)))
		return 0;

	for (int i = -1; i <= 1; i++) {
		note = intlist__priv(containers->notes,
				     slot_of(map->pid, key, time / SAME_TIME + i));
		for (; note; note = note->next) {
			const struct container_note *read = &note->as_read;
			u64 apart = max(read->time, time) - min(read->time, time);

			if (apart < least && read->pid == map->pid && read->key == key) {
				best = read;
				least = apart;
			}
		}
	}

	if (!best)
		return format2__look_up(containers, map, id);
	if (best->no_copy)
		return best->no_copy < NO_COPY_MAX ? -(int)best->no_copy : -NO_COPY_ERROR;

	build_id__init(id, best->id, BUILD_ID_SIZE);
	return 1;
}
