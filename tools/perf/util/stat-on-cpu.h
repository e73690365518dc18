/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STAT_ON_CPU_H
#define __PERF_STAT_ON_CPU_H

#include <stdbool.h>
#include <linux/types.h>

struct on_cpu;
struct perf_thread_map;

struct on_cpu *on_cpu__new(struct perf_thread_map *threads, bool per_thread, bool inherit);
void on_cpu__delete(struct on_cpu *on_cpu);
void on_cpu__reset(struct on_cpu *on_cpu);
s64 on_cpu__time(struct on_cpu *on_cpu, int thread_idx);

#endif /* __PERF_STAT_ON_CPU_H */
