/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Running and waiting in one profile: perf record --wall.
 *
 * A sample's event tells its state (state.c). The kernel samples a wait at its end, so
 * perf record adds the waits that outlast it (unfinished.c). perf report adds up all four
 * events in one table (profile.c).
 */
#ifndef __PERF_WALL_H
#define __PERF_WALL_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <linux/types.h>

struct evlist;
struct evsel;
struct option;
struct perf_mmap;
struct perf_sample;
struct thread;

/* Unless the user names one. Running and waiting each have so many samples a second. */
#define WALL_FREQUENCY	1499

extern const struct label label_state;
extern struct sample_filter filter_state;

u64 evsel__wait_kinds(const struct evsel *evsel);
bool evsel__is_part_of_wall(const struct evsel *evsel);
struct evsel *evlist__wall_running(struct evlist *evlist);

/* Recording. Without --wall, these do nothing. */
int wall__parse_option(const struct option *opt, const char *arg, int unset);
void wall__configure(struct evlist *evlist);
void wall__start(struct evlist *evlist, bool is_enabled, uid_t uid);
void wall__enabled(void);
void wall__disabling(void);
void wall__peek(struct perf_mmap *map);
int wall__write_unfinished(int (*write)(void *arg, void *sample, size_t size), void *arg);

/* Reporting */
const char *wall__first_screen(struct evlist *evlist);
void wall__charge_to_caller(struct evsel *evsel, struct perf_sample *sample);
struct evsel *wall__table_of(struct perf_sample *sample, struct thread *thread);

#endif /* __PERF_WALL_H */
