// SPDX-License-Identifier: GPL-2.0
/*
 * Name the settings for which an event did not open.
 *
 * An errno does not say which one it is about, and what a PMU refuses depends
 * on the driver, the CPU and the user. So ask the kernel: open the event bare,
 * and then put its settings back one by one.
 */
#include "open-hints.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <internal/xyarray.h>
#include <linux/bitmap.h>
#include <linux/hw_breakpoint.h>
#include <linux/kernel.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>

#include "../perf-sys.h"
#include "cgroup.h"
#include "clockid.h"
#include "debug.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "pmu.h"
#include "sample-fields.h"
#include "target.h"

/* Within the limits of every PMU that samples. */
#define PLAIN_PERIOD	1000000

struct setting {
	const char *name;
	/* Has the bits of the attribute that make up the setting. */
	struct perf_event_attr mask;
};

#define FIELD(bit, name)	{ name, { .sample_type = PERF_SAMPLE_##bit } }
#define BRANCH(bit, name)	{ "-j " name, { .branch_sample_type = PERF_SAMPLE_BRANCH_##bit } }

/* Each comes after those that it needs. */
static const struct setting settings[] = {
	{ "':u' (exclude_kernel)", { .exclude_kernel = 1 } },
	{ "':k' (exclude_user)", { .exclude_user = 1 } },
	{ "leaving out the hypervisor (exclude_hv)", { .exclude_hv = 1 } },
	{ "':I' (exclude_idle)", { .exclude_idle = 1 } },
	{ "':G' (exclude_host)", { .exclude_host = 1 } },
	{ "':H' (exclude_guest)", { .exclude_guest = 1 } },
	{ "':D' (pinned)", { .pinned = 1 } },
	{ "':e' (exclusive)", { .exclusive = 1 } },
	{ "that period (-c)", { .sample_period = -1ULL, .freq = 1 } },
	{ "':p' (precise_ip)", { .precise_ip = 3 } },
	{ "following child tasks (use --no-inherit)", { .inherit = 1, .inherit_stat = 1 } },
	{ "that clock (-k)", { .use_clockid = 1, .clockid = -1 } },
	{ "--clock-records", { .clock_records = 1 } },
	{ "--overwrite", { .write_backward = 1 } },
	{ "--namespaces", { .namespaces = 1 } },
	{ "--switch-events", { .context_switch = 1 } },
	{ "--buildid-mmap", { .build_id = 1 } },
	{ "text pokes (--kcore)", { .text_poke = 1 } },
	{ "--all-cgroups", { .sample_type = PERF_SAMPLE_CGROUP, .cgroup = 1 } },
	FIELD(TIME, "timestamps (-T)"),
	FIELD(CPU, "--sample-cpu"),
	FIELD(ADDR, "data addresses (--data)"),
	FIELD(DATA_SRC, "data sources (--data, --sample-mem-info)"),
	FIELD(PHYS_ADDR, "--phys-data"),
	FIELD(DATA_PAGE_SIZE, "--data-page-size"),
	FIELD(CODE_PAGE_SIZE, "--code-page-size"),
	FIELD(WEIGHT_TYPE, "--weight"),
	FIELD(TRANSACTION, "--transaction"),
	FIELD(RAW, "--raw-samples"),
	FIELD(READ, "counter values in samples (':S')"),
#define SAMPLE_FIELD(bit, ops, term, option, ...) FIELD(bit, option),
#include "sample-table.h"
	FIELD(CALLCHAIN, "call graphs (-g, --call-graph)"),
	{ "that max-stack (see kernel.perf_event_max_stack)", { .sample_max_stack = 0xffff } },
	{ "stack dumps (--call-graph dwarf)",
	  { .sample_type = PERF_SAMPLE_STACK_USER, .sample_stack_user = -1U } },
	{ "those user registers (--user-regs, --call-graph dwarf)",
	  { .sample_type = PERF_SAMPLE_REGS_USER, .sample_regs_user = -1ULL } },
	{ "those registers (--intr-regs)",
	  { .sample_type = PERF_SAMPLE_REGS_INTR, .sample_regs_intr = -1ULL } },
	{ "branch stack sampling (-b, -j, --call-graph lbr)",
	  { .sample_type = PERF_SAMPLE_BRANCH_STACK } },
	BRANCH(USER, "u"),
	BRANCH(KERNEL, "k"),
	BRANCH(HV, "hv"),
	BRANCH(ANY_CALL, "any_call"),
	BRANCH(ANY_RETURN, "any_ret"),
	BRANCH(IND_CALL, "ind_call"),
	BRANCH(ABORT_TX, "abort_tx"),
	BRANCH(IN_TX, "in_tx"),
	BRANCH(NO_TX, "no_tx"),
	BRANCH(COND, "cond"),
	BRANCH(IND_JUMP, "ind_jmp"),
	BRANCH(CALL, "call"),
	BRANCH(CALL_STACK, "stack (--call-graph lbr)"),
	BRANCH(NO_FLAGS, "no_flags"),
	BRANCH(NO_CYCLES, "no_cycles"),
	BRANCH(TYPE_SAVE, "save_type"),
	BRANCH(HW_INDEX, "hw_index"),
	BRANCH(PRIV_SAVE, "priv"),
	BRANCH(COUNTERS, "counter"),
	BRANCH(CYCLES_SUM, "cycles_sum"),
};

/* Some PMUs, and users without privilege, open nothing without one of these. */
static const struct perf_event_attr needs[] = {
	{},
	{ .exclude_kernel = 1 },
	{ .exclude_guest = 1 },
	{ .exclude_kernel = 1, .exclude_guest = 1 },
	{ .precise_ip = 3 },
	{ .exclude_kernel = 1, .precise_ip = 3 },
};

struct probe {
	struct evsel *evsel;
	struct perf_pmu *pmu;
	/* What was asked for. */
	const struct perf_event_attr *attr;
	pid_t pid;
	int cpu;
	unsigned long flags;
	char *msg;
	size_t size, len;
	/* It has said that privilege is lacking. */
	bool limited;
	/* Say nothing about an event that the PMU simply lacks. */
	bool settings_only;
};

static __printf(2, 3) void say(struct probe *probe, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	probe->len += vscnprintf(probe->msg + probe->len, probe->size - probe->len, fmt, args);
	va_end(args);
}

static const char *pmu_name(const struct probe *probe)
{
	return probe->pmu ? probe->pmu->name : "its PMU";
}

static void copy_bits(struct perf_event_attr *to, const struct perf_event_attr *from,
		      const struct perf_event_attr *mask)
{
	for (size_t i = 0; i < sizeof(*to); i++) {
		u8 bits = ((const u8 *)mask)[i];

		((u8 *)to)[i] = (((u8 *)to)[i] & ~bits) | (((const u8 *)from)[i] & bits);
	}
}

static void clear_bits(struct perf_event_attr *attr, const struct perf_event_attr *mask)
{
	static const struct perf_event_attr none;

	copy_bits(attr, &none, mask);
}

/* Open @attr where the event would count. Returns 0 or the errno. */
static int try_open(const struct probe *probe, struct perf_event_attr attr)
{
	int fd;

	attr.disabled = 1;
	attr.enable_on_exec = 0;
	/* A branch stack has to select some branches. */
	if ((attr.sample_type & PERF_SAMPLE_BRANCH_STACK) &&
	    !(attr.branch_sample_type & ~PERF_SAMPLE_BRANCH_PLM_ALL))
		attr.branch_sample_type |= PERF_SAMPLE_BRANCH_ANY;

	fd = sys_perf_event_open(&attr, probe->pid, probe->cpu, /*group_fd=*/-1, probe->flags);
	if (fd < 0)
		return errno;

	close(fd);
	return 0;
}

/* Find a form of @attr without settings that opens. Returns 0, or the errno of the barest. */
static int find_bare(const struct probe *probe, const struct perf_event_attr *attr,
		     struct perf_event_attr *bare)
{
	int first_err = 0;

	for (size_t i = 0; i < 2 * ARRAY_SIZE(needs); i++) {
		/* First as it was asked for, to count or to sample. */
		bool samples = i % 2 ? !attr->sample_period : attr->sample_period;
		int err;

		*bare = *attr;
		for (size_t j = 0; j < ARRAY_SIZE(settings); j++)
			clear_bits(bare, &settings[j].mask);
		copy_bits(bare, attr, &needs[i / 2]);
		/* Even if the kernel was asked for, since a user may lack the right to it. */
		bare->exclude_kernel = needs[i / 2].exclude_kernel;
		bare->sample_period = samples ? PLAIN_PERIOD : 0;

		err = try_open(probe, *bare);
		if (!err)
			return 0;
		first_err = first_err ?: err;
	}
	return first_err;
}

/* Unknown bits are refused before the PMU or any permission is looked at. */
static bool kernel_lacks(const struct setting *setting)
{
	struct probe self = { .cpu = -1 };
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = setting->mask.sample_type,
		.branch_sample_type = setting->mask.branch_sample_type | PERF_SAMPLE_BRANCH_ANY,
		.exclude_kernel = 1,
		.use_clockid = setting->mask.clock_records,
		.clockid = CLOCK_MONOTONIC,
		.clock_records = setting->mask.clock_records,
	};

	if (setting->mask.branch_sample_type)
		attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	else if (!attr.clock_records && attr.sample_type < PERF_SAMPLE_DATA_PAGE_SIZE)
		return false;

	return try_open(&self, attr) == EINVAL;
}

static bool above_max_rate(u64 freq)
{
	int max;

	return !sysctl__read_int("kernel/perf_event_max_sample_rate", &max) && freq > (u64)max;
}

static void blame_clock(struct probe *probe)
{
	int clockid = probe->attr->clockid;

	if (clockid != CLOCK_REALTIME && clockid != CLOCK_BOOTTIME && clockid != CLOCK_TAI)
		say(probe, "-k: events cannot be timed with clock %d.\n", clockid);
	else if (evsel__is_aux_event(probe->evsel))
		say(probe, "-k %s: the trace of %s cannot be timed with that clock.\n",
		    clockid_name(clockid), pmu_name(probe));
	else
		say(probe, "-k %s: this kernel has that clock for software events only.\n"
		    "Hint: use '-k monotonic', and 'perf script -F +tod' for dates.\n",
		    clockid_name(clockid));
}

static void blame_privilege(struct probe *probe, const char *what)
{
	if (!probe->limited)
		say(probe,
		    "Access to performance monitoring and observability operations is limited.\n");
	probe->limited = true;
	say(probe, "%s takes CAP_PERFMON, or a lower kernel.perf_event_paranoid than %d.\n",
	    what, perf_event_paranoid());
}

/* With @setting, an attribute that opened became @bad, which fails with @err. */
static void blame(struct probe *probe, const struct setting *setting, int err,
		  const struct perf_event_attr *bare, const struct perf_event_attr *bad)
{
	const struct perf_event_attr *mask = &setting->mask;
	const char *event = evsel__name(probe->evsel);

	if (err == EACCES || err == EPERM) {
		blame_privilege(probe, mask->sample_type & PERF_SAMPLE_CALLCHAIN ?
				"A call graph without --user-callchains" : setting->name);
		return;
	}

	if (kernel_lacks(setting)) {
		say(probe, "%s: this kernel does not support it.\n", setting->name);
		return;
	}

	for (const struct setting *other = settings; other < setting; other++) {
		struct perf_event_attr without = *bad;

		/* Without these, the kernel does not look at those that refine them. */
		if ((mask->branch_sample_type || mask->sample_max_stack) && other->mask.sample_type)
			continue;

		copy_bits(&without, bare, &other->mask);
		if (memcmp(&without, bad, sizeof(without)) && !try_open(probe, without)) {
			say(probe, "%s: %s cannot be combined with %s.\n",
			    event, setting->name, other->name);
			return;
		}
	}

	if (mask->use_clockid)
		blame_clock(probe);
	else if (mask->freq && bad->freq && !above_max_rate(bad->sample_freq))
		say(probe, "%s needs a fixed period: use -c in place of -F.\n", pmu_name(probe));
	else if (mask->freq && bad->freq)
		say(probe, "%s: that frequency is above kernel.perf_event_max_sample_rate.\n",
		    event);
	else if (mask->branch_sample_type & PERF_SAMPLE_BRANCH_CYCLES_SUM)
		say(probe, "-j cycles_sum: this CPU's branch records have no cycle counts.\n");
	else if (mask->sample_type & PERF_SAMPLE_BRANCH_STACK)
		say(probe,
		    "%s: PMU Hardware or event type doesn't support branch stack sampling.\n",
		    event);
	else
		say(probe, "%s: %s doesn't support %s.\n", event, pmu_name(probe), setting->name);
}

static bool is_moot(const struct probe *probe, const struct setting *setting,
		    const struct perf_event_attr *good)
{
	const struct perf_event_attr *mask = &setting->mask;

	/* A call graph that has been refused may have brought these along. */
	if (mask->sample_type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER))
		return probe->attr->sample_type & ~good->sample_type & PERF_SAMPLE_CALLCHAIN;

	/* perf has tried with and without those that it chose itself. */
	return (mask->precise_ip && probe->evsel->precise_max) ||
	       (mask->exclude_guest && !probe->evsel->exclude_GH) ||
	       (mask->branch_sample_type && !(good->sample_type & PERF_SAMPLE_BRANCH_STACK));
}

static void blame_settings(struct probe *probe, const struct perf_event_attr *bare)
{
	const char *event = evsel__name(probe->evsel);
	struct perf_event_attr good = *bare;

	if (!bare->sample_period != !probe->attr->sample_period) {
		say(probe, bare->sample_period ?
		    "%s: PMU Hardware doesn't support counting. Try 'perf record'\n" :
		    "%s: PMU Hardware doesn't support sampling/overflow-interrupts. Try 'perf stat'\n",
		    event);
		return;
	}

	for (const struct setting *setting = settings; setting < settings + ARRAY_SIZE(settings);
	     setting++) {
		struct perf_event_attr next = good;
		int err;

		copy_bits(&next, probe->attr, &setting->mask);
		if (!memcmp(&next, &good, sizeof(next)) || is_moot(probe, setting, &good))
			continue;

		err = try_open(probe, next);
		if (!err)
			good = next;
		else if (setting->mask.exclude_kernel && !next.exclude_kernel)
			/* The general advice on privilege is about this. */
			return;
		else if (!setting->mask.exclude_hv || !probe->len)
			/* ':u' and ':k' both bring exclude_hv along. */
			blame(probe, setting, err, bare, &next);
	}
}

static __u64 *config_field(struct perf_event_attr *attr, int config)
{
	__u64 *const fields[] = { &attr->config, &attr->config1, &attr->config2, &attr->config3,
				  &attr->config4 };

	return config < (int)ARRAY_SIZE(fields) ? fields[config] : NULL;
}

struct terms {
	struct probe *probe;
	/* The event, less the terms that have not been put back. */
	struct perf_event_attr attr;
	/* Put back one term at a time, or else take out one at a time. */
	bool adding;
};

static int blame_term(void *state, const char *name, int config, const unsigned long *bits)
{
	struct terms *terms = state;
	struct perf_event_attr mask = {}, next = terms->attr, bare;
	__u64 *field = config_field(&mask, config);
	struct probe *probe = terms->probe;
	int err;

	if (!bits || !field)
		return 0;
	for (int bit = 0; bit < 64; bit++)
		*field |= (__u64)!!test_bit(bit, bits) << bit;

	if (terms->adding)
		copy_bits(&next, probe->attr, &mask);
	else
		clear_bits(&next, &mask);
	if (!memcmp(&next, &terms->attr, sizeof(next)))
		return 0;

	err = find_bare(probe, &next, &bare);
	if (terms->adding && !err)
		terms->attr = next;
	else if (terms->adding && try_open(probe, bare) == EACCES)
		blame_privilege(probe, name);
	else if (terms->adding || !err)
		say(probe, "%s: %s doesn't support that value of '%s'.\n",
		    evsel__name(probe->evsel), pmu_name(probe), name);
	return 0;
}

static void blame_terms(struct probe *probe)
{
	struct terms terms = { .probe = probe, .attr = *probe->attr, .adding = true };
	struct perf_event_attr bare;

	for (int config = 0; config_field(&terms.attr, config); config++)
		*config_field(&terms.attr, config) = 0;

	if (find_bare(probe, &terms.attr, &bare))
		terms = (struct terms) { .probe = probe, .attr = *probe->attr };
	perf_pmu__for_each_format(probe->pmu, &terms, blame_term);
}

static void blame_breakpoint(struct probe *probe)
{
	struct perf_event_attr attr = *probe->attr, bare;
	const char *culprit = "access type";

	attr.bp_type = HW_BREAKPOINT_RW;
	if (find_bare(probe, &attr, &bare)) {
		attr.bp_len = HW_BREAKPOINT_LEN_1;
		culprit = find_bare(probe, &attr, &bare) ? "address" : "length at that address";
	}
	say(probe, "%s: this CPU has no breakpoint with that %s.\n",
	    evsel__name(probe->evsel), culprit);
}

static bool uses_mperf(const struct probe *probe)
{
	const struct perf_event_attr *attr = probe->attr;

	if (!probe->pmu || !perf_pmu__has_format(probe->pmu, "mperf"))
		return false;

	if (attr->type == PERF_TYPE_HARDWARE)
		return (attr->config & PERF_HW_EVENT_MASK) == PERF_COUNT_HW_REF_CPU_CYCLES;
	return attr->config == perf_pmu__format_bits(probe->pmu, "mperf");
}

/* No form of the event opens. @err is that of the barest, and @full_err that of the whole. */
static void blame_event(struct probe *probe, int err, int full_err)
{
	const char *event = evsel__name(probe->evsel);
	struct probe on_cpu = *probe;
	struct perf_event_attr bare;

	if (full_err == EACCES || full_err == EPERM) {
		/* Perhaps it is a term that takes privilege. */
		if (probe->pmu && probe->attr->type >= PERF_TYPE_MAX)
			blame_terms(probe);
		return;
	}

	if (uses_mperf(probe)) {
		say(probe,
		    "%s is not supported: here it is MPERF, which cannot leave out the kernel.\n",
		    event);
		blame_privilege(probe, "Counting without ':u'");
		return;
	}

	on_cpu.pid = -1;
	on_cpu.cpu = max_t(int, perf_cpu_map__cpu(probe->pmu ? probe->pmu->cpus : NULL, 0).cpu, 0);
	on_cpu.flags = 0;
	if (probe->pid != -1 && !find_bare(&on_cpu, probe->attr, &bare)) {
		if (probe->evsel->cgrp)
			say(probe, "%s: %s doesn't support cgroups (-G).\n",
			    event, pmu_name(probe));
		else
			say(probe,
			    "Invalid event (%s) in per-thread mode, enable system wide with '-a'.\n",
			    event);
		return;
	}

	if (probe->attr->type == PERF_TYPE_BREAKPOINT)
		blame_breakpoint(probe);
	else if (probe->pmu && probe->attr->type >= PERF_TYPE_RAW)
		blame_terms(probe);
	if (probe->len || full_err == ENOENT || probe->settings_only)
		return;

	if (err == EACCES) {
		say(probe, "%s: %s refuses it even with no setting but ':u'.\n",
		    event, pmu_name(probe));
		blame_privilege(probe, "Trying without ':u', or with -a,");
	} else {
		say(probe, "%s is not supported: %s refuses it with any settings.\n",
		    event, pmu_name(probe));
	}
}

/* The event opens on its own. */
static void blame_group(struct probe *probe, struct evsel *leader)
{
	const char *event = evsel__name(probe->evsel);

	if (probe->attr->pinned || probe->attr->exclusive)
		say(probe, "%s: only the leader of a group can have ':D' or ':e'.\n", event);
	else if (!leader->core.fd || *(int *)xyarray__entry(leader->core.fd, 0, 0) < 0)
		say(probe, "%s: the leader of its group, %s, did not open.\n",
		    event, evsel__name(leader));
	else
		say(probe, "%s opens on its own, but not in the group of %s.\n"
		    "Hint: a group has to fit on the counters of one PMU at once.\n",
		    event, evsel__name(leader));
}

static bool is_about_settings(int err)
{
	return err == EINVAL || err == EOPNOTSUPP || err == ENOENT || err == EOVERFLOW ||
	       err == ENXIO || err == EACCES || err == EPERM;
}

static int open_hint(struct evsel *evsel, int err, bool settings_only, char *msg, size_t size)
{
	struct evsel *leader = evsel__leader(evsel);
	struct probe probe = {
		.evsel = evsel,
		.pmu = evsel__find_pmu(evsel),
		.attr = &evsel->core.attr,
		.pid = -1,
		.cpu = perf_cpu_map__cpu(evsel->core.cpus, 0).cpu,
		.msg = msg,
		.size = size,
		.settings_only = settings_only,
	};
	struct perf_event_attr bare;
	int old_errno = errno;
	int bare_err;

	/* These open only in their group, and have messages of their own. */
	if (!is_about_settings(err) || probe.attr->aux_output || probe.attr->aux_sample_size ||
	    probe.attr->aux_action)
		return 0;

	probe.len = arch_evsel__open_strerror(evsel, err, msg, size);
	if (probe.len)
		return probe.len;

	if (evsel->cgrp) {
		probe.pid = evsel->cgrp->fd;
		probe.flags = PERF_FLAG_PID_CGROUP;
	} else if (!evsel->core.system_wide && evsel->core.threads) {
		probe.pid = perf_thread_map__pid(evsel->core.threads, 0);
	}

	err = try_open(&probe, *probe.attr);
	if (!err && leader != evsel) {
		blame_group(&probe, leader);
	} else if (is_about_settings(err)) {
		bare_err = find_bare(&probe, probe.attr, &bare);
		if (!bare_err)
			blame_settings(&probe, &bare);
		else
			blame_event(&probe, bare_err, err);
		if (probe.len && !bare_err && uses_mperf(&probe))
			say(&probe,
			    "On this CPU it is MPERF, which can neither sample nor filter.\n");
	}

	/* Any EINVAL makes evsel__open() suspect the clock, and then fail all later events. */
	if (probe.len)
		perf_missing_features.clockid_wrong = false;

	errno = old_errno;
	return probe.len;
}

/* Returns the length of the text in @msg, or 0 if there is nothing to say. */
int evsel__open_hint(struct evsel *evsel, struct target *target __maybe_unused, int err,
		     char *msg, size_t size)
{
	return open_hint(evsel, err, /*settings_only=*/false, msg, size);
}

/* For a tool that goes on without the events that did not open. */
void evlist__warn_about_settings(struct evlist *evlist)
{
	struct evsel *evsel;
	char msg[BUFSIZ];

	evlist__for_each_entry(evlist, evsel) {
		if (!evsel->supported && !evsel->skippable &&
		    open_hint(evsel, EINVAL, /*settings_only=*/true, msg, sizeof(msg)))
			pr_warning("%s", msg);
	}
}
