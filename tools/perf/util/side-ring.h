/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SIDE_RING_H
#define __PERF_SIDE_RING_H

#include <internal/mmap.h>
#include <perf/cpumap.h>
#include <perf/mmap.h>

struct perf_event_attr;

int side_ring__open(struct perf_mmap *ring, struct perf_event_attr *attr, struct perf_cpu cpu,
		    int max_pages);

#endif /* __PERF_SIDE_RING_H */
