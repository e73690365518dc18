/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_JIT_PIDNS_H
#define __PERF_JIT_PIDNS_H

#include <stdbool.h>
#include <stddef.h>

struct machine;
struct nsinfo;
struct perf_sample;

void jit_pidns__note_sample(struct machine *machine, const struct perf_sample *sample);
bool jit_pidns__find_map(char *path, size_t size, struct nsinfo **nsip);

#endif /* __PERF_JIT_PIDNS_H */
