// SPDX-License-Identifier: GPL-2.0
/* --cgroups. As with --time, a sample that it leaves out is in no total. */
#include "cgroup-filter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/perf_event.h>

#include "cgroup.h"
#include "debug.h"
#include "evlist.h"
#include "machine.h"
#include "sample.h"
#include "util.h"

#define NEEDS_OPTION	"--cgroups needs a recording with 'perf record --all-cgroups'.\n"

/* The paths, without a slash at either end. */
static struct wanted {
	char *path;
	bool has_samples;
} *wanted;
static size_t nr_wanted, wanted_size;
static bool has_seen_cgroups;

int cgroup_filter__parse_option(const struct option *opt __maybe_unused, const char *arg, int unset)
{
	char *rest = strdup(unset ? "" : arg), *path;

	while ((path = strsep(&rest, ","))) {
		if (!*path) {
			pr_err("--cgroups takes paths, such as /system.slice or / for all\n");
			return -1;
		}
		if (realloc_array_as_needed(wanted, wanted_size, nr_wanted, NULL))
			return -1;

		path += strspn(path, "/");
		while (*path && path[strlen(path) - 1] == '/')
			path[strlen(path) - 1] = '\0';
		wanted[nr_wanted++] = (struct wanted){ .path = path };
	}
	return 0;
}

/* The events of a pipe are not known yet. */
int cgroup_filter__check(struct evlist *evlist)
{
	if (!nr_wanted || !evlist__nr_entries(evlist) ||
	    (__evlist__combined_sample_type(evlist) & PERF_SAMPLE_CGROUP))
		return 0;

	pr_err(NEEDS_OPTION);
	nr_wanted = 0;
	return -EINVAL;
}

bool cgroup_filter__skips(struct machine *machine, const struct perf_sample *sample)
{
	struct cgroup *cgroup = nr_wanted ? cgroup__find(machine->env, sample->cgroup) : NULL;
	const char *path = cgroup ? cgroup->name + strspn(cgroup->name, "/") : NULL;
	bool skips = nr_wanted;

	has_seen_cgroups |= !!sample->cgroup;
	for (size_t i = 0; path && i < nr_wanted; i++) {
		size_t len = strlen(wanted[i].path);

		if (!len || (!strncmp(path, wanted[i].path, len) &&
			     (!path[len] || path[len] == '/'))) {
			wanted[i].has_samples = true;
			skips = false;
		}
	}
	return skips;
}

/* Call when all samples have been read. */
void cgroup_filter__warn(void)
{
	if (nr_wanted && !has_seen_cgroups)
		pr_warning(NEEDS_OPTION);

	for (size_t i = 0; has_seen_cgroups && i < nr_wanted; i++) {
		if (!wanted[i].has_samples)
			pr_warning("No sample is in the cgroup /%s.\n", wanted[i].path);
	}
}
