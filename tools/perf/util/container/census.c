// SPDX-License-Identifier: GPL-2.0
/*
 * What only a whole recording tells: the ids of a process before its first
 * sample, and whether two JITs had the same pid in their containers. This reads
 * the file once more, so it is for when nothing better is known.
 */
#include "read.h"

#include <linux/err.h>

#include "util/clock/sample-date.h"
#include "util/sample-filter.h"
#include "util/sample.h"
#include "util/tool.h"

struct member {
	struct container_ids ids;
	/* The next process with the same inner pid. */
	struct member *namesake;
	pid_t pid;
	bool is_jit, is_selected;
	/* The pid has stood for several processes. */
	bool is_reused;
};

struct container_census {
	struct perf_tool tool;
	/* Both lead to a struct member. */
	struct intlist *by_pid, *by_inner_pid;
};

static struct member *findnew(struct container_census *census, pid_t pid)
{
	struct int_node *node = intlist__findnew(census->by_pid, pid);

	if (node && !node->priv)
		node->priv = zalloc(sizeof(struct member));
	return node ? node->priv : NULL;
}

static int count_sample(const struct perf_tool *tool, union perf_event *event __maybe_unused,
			struct perf_sample *sample, struct machine *machine __maybe_unused)
{
	struct container_census *census = container_of(tool, struct container_census, tool);
	struct container_ids ids = {
		sample->ns_tgid, sample->pid_ns, sample->pid_ns_id, sample->time
	};
	struct member *member;
	struct int_node *node;

	if (!ids.pid_ns && !ids.pid_ns_id)
		return 0;

	member = findnew(census, sample->pid);
	node = intlist__findnew(census->by_inner_pid, ids.inner_pid);
	if (!member || !node)
		return -ENOMEM;

	if (!member->pid) {
		member->pid = sample->pid;
		member->ids = ids;
		member->is_selected = filter_pid_ns.selects(sample);
		member->namesake = node->priv;
		node->priv = member;
	}
	/* Events may differ in their fields. */
	member->is_reused |= (ids.pid_ns && member->ids.pid_ns &&
			      (ids.pid_ns != member->ids.pid_ns ||
			       ids.inner_pid != member->ids.inner_pid)) ||
			     (ids.pid_ns_id && member->ids.pid_ns_id &&
			      ids.pid_ns_id != member->ids.pid_ns_id);
	return 0;
}

static int count_mmap2(const struct perf_tool *tool, union perf_event *event,
		       struct perf_sample *sample __maybe_unused,
		       struct machine *machine __maybe_unused)
{
	struct container_census *census = container_of(tool, struct container_census, tool);
	const struct perf_record_mmap2 *map = &event->mmap2;
	struct member *member;

	if (!(map->prot & PROT_EXEC) || !is_jit_memory(map->filename, map->flags))
		return 0;

	member = findnew(census, map->pid);
	if (!member)
		return -ENOMEM;
	member->is_jit = true;
	return 0;
}

/* Returns NULL for a pipe, which cannot be read twice. */
struct container_census *container_census__take(struct perf_session *session)
{
	struct perf_data data = {
		.path = session->data->path, .mode = PERF_DATA_MODE_READ, .force = true
	};
	struct container_census *census;
	bool was_dumping = dump_trace;
	struct perf_session *again;
	struct stat st;
	int err;

	if (!data.path || stat(data.path, &st) || !(S_ISREG(st.st_mode) || S_ISDIR(st.st_mode)))
		return NULL;

	census = zalloc(sizeof(*census));
	if (!census)
		return NULL;

	perf_tool__init(&census->tool, /*ordered_events=*/false);
	census->tool.sample = count_sample;
	census->tool.mmap2 = count_mmap2;
	census->tool.attr = perf_event__process_attr;
	census->tool.no_warn = true;
	census->by_pid = intlist__new(NULL);
	census->by_inner_pid = intlist__new(NULL);

	dump_trace = false;
	again = perf_session__new(&data, &census->tool);
	err = IS_ERR(again) || !census->by_pid || !census->by_inner_pid;
	if (!IS_ERR(again)) {
		zstd_init(&again->zstd_data, 0);
		err = err ?: perf_session__process_events(again);
		zstd_fini(&again->zstd_data);
		perf_session__delete(again);
	}
	dump_trace = was_dumping;
	sample_date__use(session);

	if (!err)
		return census;
	container_census__delete(census);
	return NULL;
}

void container_census__delete(struct container_census *census)
{
	if (!census)
		return;

	intlist__free(census->by_pid);
	intlist__delete(census->by_inner_pid);
	free(census);
}

/* NULL if it has no sample, or if its pid was also another's. */
const struct container_ids *container_census__ids(struct container_census *census, pid_t pid)
{
	struct member *member = intlist__priv(census->by_pid, pid);

	return member && member->pid && !member->is_reused ? &member->ids : NULL;
}

/* Whether no JIT but @pid named its files after @inner_pid. */
bool container_census__is_only_jit(struct container_census *census, pid_t pid, pid_t inner_pid,
				   bool among_selected)
{
	struct member *other = intlist__priv(census->by_inner_pid, inner_pid);

	for (; other; other = other->namesake) {
		if (other->is_jit && (other->is_selected || !among_selected) &&
		    (other->pid != pid || other->is_reused))
			return false;
	}
	return true;
}
