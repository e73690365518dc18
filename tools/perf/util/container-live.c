// SPDX-License-Identifier: GPL-2.0
/* The pid namespaces that exist now, from one pass over /proc. */
#include "container-live.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "container-fs.h"
#include "intlist.h"

/* Both lead to a struct live_ns. */
struct live_containers {
	struct intlist *by_inode, *by_id;
};

/* On CLOCK_BOOTTIME, rounded down to a tick; UINT64_MAX if it has gone. */
u64 proc__start_time(pid_t pid)
{
	int fd = proc__open(pid, "stat", O_RDONLY);
	char line[1024] = {}, *field = NULL;

	if (fd < 0)
		return UINT64_MAX;

	/* The name is the second field, and can hold anything. This is the 22nd. */
	if (read(fd, line, sizeof(line) - 1) > 0)
		field = strrchr(line, ')');
	close(fd);
	for (int nr = 2; field && nr < 22; nr++)
		field = strchr(field + 1, ' ');

	return field ? strtoull(field, NULL, 10) * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK)) :
		       UINT64_MAX;
}

static void live_ns__add(struct live_ns *ns, pid_t pid)
{
	u64 start = proc__start_time(pid), mnt_ns = proc__ns_inode(pid, "mnt");

	if (!ns->first || start < ns->start) {
		ns->first = pid;
		ns->start = start;
	}

	for (int i = 0; i < ns->nr_views; i++) {
		if (ns->views[i].mnt_ns == mnt_ns)
			return;
	}
	if (mnt_ns && ns->nr_views < LIVE_NS_VIEWS) {
		ns->views[ns->nr_views].pid = pid;
		ns->views[ns->nr_views++].mnt_ns = mnt_ns;
	}
}

struct live_containers *live_containers__scan(void)
{
	struct live_containers *live = zalloc(sizeof(*live));
	u64 own = proc__ns_inode(getpid(), "pid");
	struct int_node *node, *by_id;
	struct dirent *entry;
	DIR *proc;

	if (!live)
		return NULL;

	live->by_inode = intlist__new(NULL);
	live->by_id = intlist__new(NULL);
	proc = live->by_inode && live->by_id ? opendir("/proc") : NULL;
	if (!proc) {
		intlist__delete(live->by_inode);
		intlist__delete(live->by_id);
		free(live);
		return NULL;
	}

	while ((entry = readdir(proc))) {
		pid_t pid = atoi(entry->d_name);
		u64 inode = pid ? proc__ns_inode(pid, "pid") : 0;

		node = inode && inode != own ? intlist__findnew(live->by_inode, inode) : NULL;
		if (node && !node->priv)
			node->priv = zalloc(sizeof(struct live_ns));
		if (node && node->priv)
			live_ns__add(node->priv, pid);
	}
	closedir(proc);

	intlist__for_each_entry(node, live->by_inode) {
		struct live_ns *ns = node->priv;

		if (!ns)
			continue;
		ns->inode = node->i;
		ns->id = proc__pid_ns_id(ns->first, ns->first);
		by_id = intlist__findnew(live->by_id, ns->id);
		if (by_id)
			by_id->priv = ns;
	}
	return live;
}

void live_containers__delete(struct live_containers *live)
{
	struct int_node *node;

	if (!live)
		return;

	intlist__for_each_entry(node, live->by_inode)
		free(node->priv);
	intlist__delete(live->by_inode);
	intlist__delete(live->by_id);
	free(live);
}

/* By @id, unless that is 0. */
const struct live_ns *live_containers__find(struct live_containers *live, u64 inode, u64 id)
{
	struct int_node *node = intlist__find(id ? live->by_id : live->by_inode, id ?: inode);

	return node ? node->priv : NULL;
}
