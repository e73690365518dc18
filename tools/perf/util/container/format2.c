// SPDX-License-Identifier: GPL-2.0
/*
 * Copies from before there were notes. Such a recording has a token in attr.sig_data:
 *
 *   containers/TOKEN/index            "NR PID TIME START NAME", each ended by a NUL
 *   containers/TOKEN/NR/file          the file that PID mapped at TIME and START
 *   containers/TOKEN/NR/.debug/file   its symbols
 *   containers/TOKEN/NR.id            a link to nowhere: its id in the store
 *
 * A perf map has the time of its process's FORK, and no start or name. A file that is
 * looked up is added to the store and gets its link. The old copy stays until the store
 * drops it.
 */
#include "read.h"

#include "util/evlist.h"
#include "util/evsel.h"

struct use {
	struct use *next;
	u64 time, start;
	int nr;
	char name[];
};

struct format2 {
	u64 token;
	int dir;
	/* From a pid to its list of struct use; from a file's inode to its struct build_id. */
	struct intlist *uses, *added;
};

static void read_index(struct format2 *format2)
{
	FILE *index = fdopen(openat(format2->dir, "index", O_RDONLY | O_CLOEXEC), "r");
	char *line = NULL;
	size_t size;

	while (index && getdelim(&line, &size, '\0', index) > 0) {
		struct use *use = zalloc(sizeof(*use) + strlen(line));
		struct int_node *node = NULL;
		int pid, name = 0;

		if (use && sscanf(line, "%d %d %" SCNu64 " %" SCNx64 "%n", &use->nr, &pid,
				  &use->time, &use->start, &name) == 4 && line[name])
			node = intlist__findnew(format2->uses, pid);
		if (!node) {
			free(use);
			continue;
		}
		strcpy(use->name, line + name + 1);
		use->next = node->priv;
		node->priv = use;
	}
	free(line);
	if (index)
		fclose(index);
}

static struct format2 *format2__new(u64 token)
{
	struct format2 *format2 = malloc(sizeof(*format2));
	char path[PATH_MAX];

	if (!format2)
		return NULL;

	scnprintf(path, sizeof(path), "%s/containers/%" PRIu64, store__dir(), token);
	*format2 = (struct format2){
		token, open(path, O_PATH | O_CLOEXEC), intlist__new(NULL), intlist__new(NULL)
	};
	if (!format2->uses || !format2->added) {
		format2__delete(format2);
		return NULL;
	}
	read_index(format2);
	return format2;
}

void format2__delete(struct format2 *format2)
{
	struct int_node *node;

	if (!format2)
		return;

	if (format2->uses) {
		intlist__for_each_entry(node, format2->uses) {
			for (struct use *use = node->priv, *next; use; use = next) {
				next = use->next;
				free(use);
			}
		}
	}
	intlist__delete(format2->uses);
	intlist__free(format2->added);
	close_if_open(format2->dir);
	free(format2);
}

static int add(struct format2 *format2, int nr, struct store_item *item,
	       const struct perf_record_mmap2 *map, struct build_id *id)
{
	struct build_id bid = { .size = 0 }, of_debug;
	struct int_node *node = intlist__findnew(format2->added, item->st[0].st_ino);
	char path[32];
	int pin, err;

	err = !node ? -ENOMEM : item->is_jit ? 0 : container_elf__build_id(item->fd[0], &bid);
	if (err)
		return err;
	if (!item->is_jit && (map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) &&
	    (map->build_id_size != bid.size || memcmp(map->build_id, bid.data, bid.size)))
		return -ESTALE;
	if (node->priv) {
		*id = *(struct build_id *)node->priv;
		return 0;
	}

	scnprintf(path, sizeof(path), "%d/.debug/file", nr);
	item->fd[1] = openat(format2->dir, path, O_RDONLY | O_CLOEXEC);
	if (fstat(item->fd[1], &item->st[1]) || container_elf__build_id(item->fd[1], &of_debug) ||
	    !same_build_id(&bid, &of_debug)) {
		close_if_open(item->fd[1]);
		item->fd[1] = -1;
	}

	/* A JIT's file has the same id each time. */
	*id = (struct build_id){ .size = BUILD_ID_SIZE };
	memcpy(id->data + sizeof(u64), &format2->token, sizeof(u64));
	memcpy(id->data + 2 * sizeof(u64), &nr, sizeof(nr));
	pin = store__add(item, id);
	close_if_open(item->fd[1]);
	close_if_open(pin);
	node->priv = pin < 0 ? NULL : memdup(id, sizeof(*id));
	return min(pin, 0);
}

int format2__look_up(struct containers *containers, const struct perf_record_mmap2 *map,
		     struct build_id *id)
{
	u64 token = evlist__first(containers->session->evlist)->core.attr.sig_data;
	struct process *process = intlist__priv(containers->by_pid, map->pid);
	bool is_map = is_jit_memory(map->filename, map->flags);
	struct store_item item = {
		.name = map->filename, .is_jit = is_map || is_jitdump(map->filename),
		.ignores_limit = true,
	};
	u64 time = is_map && process ? process->birth : containers->time, least = SAME_TIME;
	const struct use *use, *best = NULL;
	char link[32], path[PATH_MAX] = {};
	int err;

	if (token && !containers->format2)
		containers->format2 = format2__new(token);
	if (!containers->format2 || !(map->prot & PROT_EXEC))
		return 0;

	for (use = intlist__priv(containers->format2->uses, map->pid); use; use = use->next) {
		u64 apart = max(use->time, time) - min(use->time, time);

		if (apart < least && use->start == (is_map ? 0 : map->start) &&
		    !strcmp(use->name, is_map ? "" : map->filename)) {
			best = use;
			least = apart;
		}
	}
	if (!best)
		return 0;

	scnprintf(link, sizeof(link), "%d.id", best->nr);
	if (readlinkat(containers->format2->dir, link, path, SBUILD_ID_SIZE) > 0 &&
	    store__parse_id(path, id) && store__find(id, path))
		return 1;

	scnprintf(path, sizeof(path), "%d/file", best->nr);
	item.fd[0] = openat(containers->format2->dir, path, O_RDONLY | O_CLOEXEC);
	if (fstat(item.fd[0], item.st))
		return -NO_COPY_DROPPED;

	err = add(containers->format2, best->nr, &item, map, id);
	close(item.fd[0]);
	if (err)
		return -no_copy__of(err);

	build_id__snprintf(id, path, sizeof(path));
	unlinkat(containers->format2->dir, link, 0);
	if (symlinkat(path, containers->format2->dir, link))
		pr_debug("Cannot link %s to its copy: %m\n", link);
	return 1;
}
