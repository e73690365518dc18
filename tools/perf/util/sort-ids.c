// SPDX-License-Identifier: GPL-2.0
/* Sort keys for PERF_SAMPLE_TGID and PERF_SAMPLE_TASK_ID, each with a name beside its id. */
#include <inttypes.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "evsel.h"
#include "hist.h"
#include "intlist.h"
#include "sort.h"
#include "symbol_conf.h"
#include "thread.h"

#define NAME_LEN	16

/* A namespace is named after the first of its processes that has samples. */
struct first_process {
	u64 rank;
	pid_t pid;
	char name[NAME_LEN];
};

static void thread_name(struct hist_entry *he, char *name)
{
	if (!he->many_threads && thread__comm_set(he->thread))
		scnprintf(name, NAME_LEN, "%s", thread__comm_str(he->thread));
}

static void process_name(struct hist_entry *he, char *name)
{
	if (!he->many_processes)
		scnprintf(name, NAME_LEN, "%s", thread__process_name(he->thread) ?: "");
}

static void namespace_name(struct hist_entry *he, char *name)
{
	if (he->first_process)
		scnprintf(name, NAME_LEN, "%s", he->first_process->name);
}

/* @he is made of one sample. */
void sort_ids__note(struct hist_entry *he)
{
	static struct intlist *namespaces;
	u64 id = he->values.pid_ns_id ?: he->values.pid_ns;
	u64 rank = he->values.process_id ?: he->values.ns_tgid;
	struct first_process *first;
	struct int_node *node;

	if (!id || !he->thread)
		return;

	namespaces = namespaces ?: intlist__new(NULL);
	node = namespaces ? intlist__findnew(namespaces, id) : NULL;
	first = node ? node->priv ?: zalloc(sizeof(*first)) : NULL;
	if (!first)
		return;

	node->priv = first;
	he->first_process = first;
	if (!first->rank || rank < first->rank)
		*first = (struct first_process){ rank, thread__pid(he->thread), "" };

	/* A later namespace has got the same inode number. */
	if (rank == first->rank && first->pid != thread__pid(he->thread))
		*first = (struct first_process){ rank, -1, "" };
	else if (rank == first->rank && (!*first->name || thread__tid(he->thread) == first->pid))
		process_name(he, first->name);
}

/* @other has been added to @he. */
void sort_ids__merge(struct hist_entry *he, struct hist_entry *other)
{
	if (!he->first_process || !other->thread)
		return;

	he->many_threads |= other->many_threads ||
			    thread__tid(he->thread) != thread__tid(other->thread);
	he->many_processes |= other->many_processes ||
			      thread__pid(he->thread) != thread__pid(other->thread);
}

static int64_t id_cmp(u64 left, u64 right)
{
	return (right > left) - (right < left);
}

/* The id ends where its header does. A separator is for programs, which get no name. */
static int id_snprintf(struct hist_entry *he, u64 field, u64 id, const char *header,
		       void (*get_name)(struct hist_entry *he, char *name),
		       char *buf, size_t size, unsigned int width)
{
	int digits = symbol_conf.field_sep ? 0 : strlen(header);
	char name[NAME_LEN] = "", text[64];

	if (id && digits)
		get_name(he, name);

	if (hists_to_evsel(he->hists)->core.attr.sample_type & field)
		scnprintf(text, sizeof(text), "%*" PRIu64 "%s%s", digits, id, *name ? ":" : "",
			  name);
	else
		scnprintf(text, sizeof(text), "%*s", digits, "N/A");

	return scnprintf(buf, size, "%-*s", digits ? width : 0, text);
}

/* Entries with the same @id are told apart by @then. */
#define DEFINE_ID_KEY(field, column, id, then, header, owner)				\
static int64_t id##_cmp(struct hist_entry *left, struct hist_entry *right)		\
{											\
	return id_cmp(left->values.id, right->values.id) ?:				\
	       id_cmp(left->values.then, right->values.then);				\
}											\
											\
static int id##_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width) \
{											\
	return id_snprintf(he, PERF_SAMPLE_##field, he->values.id, header, owner##_name,	\
			   buf, size, width);						\
}											\
											\
struct sort_entry sort_##id = {								\
	.se_header	= header,							\
	.se_cmp		= id##_cmp,							\
	.se_snprintf	= id##_snprintf,						\
	.se_width_idx	= HISTC_##column,						\
}

DEFINE_ID_KEY(TGID, NS_TGID, ns_tgid, ns_tgid, "NS Tgid", process);
DEFINE_ID_KEY(TGID, NS_TID, ns_tid, ns_tid, " NS Tid", thread);
/* Two containers in turn have the same number, and are two rows if the samples tell. */
DEFINE_ID_KEY(TGID, PID_NS, pid_ns, pid_ns_id, "Pid Namespace", namespace);
DEFINE_ID_KEY(TASK_ID, PROCESS_ID, process_id, process_id, "Process Id", process);
DEFINE_ID_KEY(TASK_ID, THREAD_ID, thread_id, thread_id, " Thread Id", thread);
DEFINE_ID_KEY(TASK_ID, PID_NS_ID, pid_ns_id, pid_ns_id, "Pid Namespace Id", namespace);

void sort_ids__calc_col_len(struct hist_entry *he)
{
	static struct sort_entry * const keys[] = {
		&sort_ns_tgid, &sort_ns_tid, &sort_pid_ns,
		&sort_process_id, &sort_thread_id, &sort_pid_ns_id,
	};
	char text[64];

	for (size_t i = 0; he->first_process && i < ARRAY_SIZE(keys); i++)
		hists__new_col_len(he->hists, keys[i]->se_width_idx,
				   keys[i]->se_snprintf(he, text, sizeof(text), 0));
}
