/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SORT_PIDNS_H
#define __PERF_SORT_PIDNS_H

#include <stddef.h>
#include <stdint.h>
#include <linux/types.h>

struct hist_entry;
struct sort_entry;

extern struct sort_entry sort_ns_tgid;
extern struct sort_entry sort_ns_tid;
extern struct sort_entry sort_pid_ns;

int64_t sort_id__cmp(u64 left, u64 right);
int sort_id__snprintf(struct hist_entry *he, u64 field, u64 id, char *buf, size_t size,
		      unsigned int width);

#endif /* __PERF_SORT_PIDNS_H */
