/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __LIBPERF_EXPLAIN_H
#define __LIBPERF_EXPLAIN_H

#include <stddef.h>
#include <sys/types.h>
#include <perf/core.h>

struct perf_event_attr;

LIBPERF_API int perf_event_open__explain(const struct perf_event_attr *attr, pid_t pid, int cpu,
					 int group_fd, unsigned long flags, int err,
					 char *buf, size_t size);

#endif /* __LIBPERF_EXPLAIN_H */
