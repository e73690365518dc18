/* SPDX-License-Identifier: GPL-2.0 */
/* A profile in the form of pprof's profile.proto, in which each thing is kept once. */
#ifndef __PERF_PPROF_PROFILE_H
#define __PERF_PPROF_PROFILE_H

#include <stdbool.h>

#include "intern.h"
#include "strbuf.h"

/**
 * struct pprof - a profile that is being made, from all zeros
 * @strings: The first is empty. The keys of the other tables are encoded messages,
 *	     without their ids, which count from 1.
 * @mappings: Files.
 * @functions: Functions.
 * @locations: Addresses, each with its lines.
 * @stacks: Lists of locations.
 * @labels: Lists of labels.
 * @samples: Each key is a struct pprof_key, and each value an index into @sums.
 * @sums: See @samples.
 * @sums_room: The size of @sums.
 * @lines: Those that the next location will have.
 * @frames: Likewise, for the next stack.
 * @tags: Likewise, for the next sample.
 * @types: The encoded ValueType of each value.
 * @nr_types: Their number.
 * @failed: Memory has run out. Nothing says so before pprof__write().
 */
struct pprof {
	struct intern_table strings, mappings, functions, locations, stacks, labels, samples;
	struct pprof_sum {
		u64 count, period;
	} *sums;
	size_t sums_room;
	struct strbuf lines, frames, tags, types;
	unsigned int nr_types;
	bool failed;
};

/**
 * struct pprof_header - what is said of the whole profile
 * @start: The date of its start, in nanoseconds, or 0.
 * @duration: In nanoseconds.
 * @default_type: The name of the value to show first.
 * @value: The value of @type for @count samples of @event, with a sum of periods.
 * @arg: Its first argument.
 */
struct pprof_header {
	u64 start, duration;
	const char *default_type;
	u64 (*value)(void *arg, unsigned int type, u32 event, const struct pprof_sum *sum);
	void *arg;
};

u32 pprof__mapping(struct pprof *pprof, const char *file, const char *build_id);
void pprof__add_line(struct pprof *pprof, const char *function, const char *file, u64 line);
u32 pprof__location(struct pprof *pprof, u32 mapping, u64 address);
void pprof__add_frame(struct pprof *pprof, u32 location);
u32 pprof__stack(struct pprof *pprof);
void pprof__add_label(struct pprof *pprof, const char *key, const char *text, u64 number);
void pprof__sample(struct pprof *pprof, u32 stack, u32 event, u64 period);
void pprof__add_type(struct pprof *pprof, const char *name, const char *unit);
int pprof__write(struct pprof *pprof, const struct pprof_header *header, int fd);
void pprof__exit(struct pprof *pprof);

#endif /* __PERF_PPROF_PROFILE_H */
