/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SORT_PIDNS_H
#define __PERF_SORT_PIDNS_H

struct sort_entry;

extern struct sort_entry sort_ns_tgid;
extern struct sort_entry sort_ns_tid;
extern struct sort_entry sort_pid_ns;

#endif /* __PERF_SORT_PIDNS_H */
