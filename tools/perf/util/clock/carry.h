/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CLOCK_CARRY_H
#define __PERF_CLOCK_CARRY_H

#include <stdbool.h>
#include <sys/types.h>

struct evlist;
struct mmap;

typedef int clock_carry_push_t(struct mmap *map, void *to, void *buf, size_t size);

int clock_carry__init(struct evlist *evlist, bool rotates);
int clock_carry__push(struct mmap *map, void *to, clock_carry_push_t push);
void clock_carry__next_file(void);

#endif /* __PERF_CLOCK_CARRY_H */
