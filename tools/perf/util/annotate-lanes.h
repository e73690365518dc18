/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ANNOTATE_LANES_H
#define __PERF_ANNOTATE_LANES_H

#include <linux/types.h>

struct perf_sample;
struct symbol;

void annotate_lanes__add(const struct symbol *sym, u64 addr, const struct perf_sample *sample);
const char *annotate_lanes__comment(const struct symbol *sym, s64 offset);

#endif /* __PERF_ANNOTATE_LANES_H */
