// SPDX-License-Identifier: GPL-2.0
/* Why perf_event_open() failed, in the words of its manual. */
#include <errno.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <internal/open-search.h>
#include <linux/kernel.h>
#include <perf/explain.h>
#include <sys/resource.h>

#define NAME_LEN	64
#define KNOWN_FLAGS	(PERF_FLAG_FD_NO_GROUP | PERF_FLAG_FD_OUTPUT | PERF_FLAG_PID_CGROUP | \
			 PERF_FLAG_FD_CLOEXEC)

/* The bits of sample_type that count down from the top. */
static const char * const top_fields[64] = {
	[27] = "PERF_SAMPLE_SIMD_OP", "PERF_SAMPLE_TASK_ID", "PERF_SAMPLE_SIMD_FLAGS",
	"PERF_SAMPLE_TGID", "PERF_SAMPLE_TAG",
};

static const struct perf_event_attr dummy = {
	.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY, .exclude_kernel = 1,
};

struct answer {
	struct perf_open_search search;
	char pmu[NAME_LEN];
	char *buf;
	size_t size, len;
	int nr_causes;
};

/* Each cause is a line. */
static __printf(2, 3) void say(struct answer *answer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (answer->len < answer->size)
		answer->len += vsnprintf(answer->buf + answer->len, answer->size - answer->len,
					 format, args);
	va_end(args);
	answer->nr_causes++;
}

static int limit(const char *name)
{
	int value = 0;

	sysctl__read_int(name, &value);
	return value;
}

static void say_privilege(struct answer *answer, const char *what)
{
	say(answer, "%s takes CAP_PERFMON, or a lower kernel.perf_event_paranoid than %d.\n", what,
	    limit("kernel/perf_event_paranoid"));
}

static void find_pmu(struct answer *answer)
{
	glob_t types = {};
	int type;

	glob("/sys/bus/event_source/devices/*/type", 0, NULL, &types);
	for (size_t i = 0; i < types.gl_pathc; i++) {
		if (!filename__read_int(types.gl_pathv[i], &type) &&
		    (__u32)type == answer->search.attr.type &&
		    sscanf(types.gl_pathv[i], "/sys/bus/event_source/devices/%63[^/]",
			   answer->pmu) == 1)
			answer->search.pmu = answer->pmu;
	}
	globfree(&types);
}

static const char *name_of(const struct perf_open_setting *setting, char *buf)
{
	if (!setting || !setting->word)
		return setting ? setting->field : NULL;
	if (setting->mask.sample_type && top_fields[setting->bit])
		return top_fields[setting->bit];

	snprintf(buf, NAME_LEN, "bit %d of %s", setting->bit, setting->field);
	return buf;
}

/* Whether a timer is refused too, with no other setting than those that @setting refines. */
static bool breaks_rule(const struct perf_open_search *search, const struct perf_open_cause *cause)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1, .exclude_callchain_kernel = 1,
		.sample_type = cause->setting->mask.sample_max_stack ? PERF_SAMPLE_CALLCHAIN : 0,
		.inherit = search->attr.inherit, .remove_on_exec = search->attr.remove_on_exec,
		.use_clockid = search->attr.use_clockid && !cause->setting->mask.use_clockid,
	};

	for (size_t i = 0; i < sizeof(attr); i++)
		((__u8 *)&attr)[i] |= ((const __u8 *)&search->attr)[i] &
				      ((const __u8 *)&cause->setting->mask)[i];
	return cause->setting->rule && perf_open_search__try(search, attr, -1) == cause->err;
}

static void say_refused(struct answer *answer, const struct perf_open_cause *cause,
			const char *name)
{
	const struct perf_event_attr *attr = &answer->search.attr, *mask = &cause->setting->mask;
	int max_rate = limit("kernel/perf_event_max_sample_rate");

	if (mask->freq && attr->freq && attr->sample_freq > (__u64)max_rate)
		say(answer,
		    "sample_freq is above kernel.perf_event_max_sample_rate, which is %d.\n",
		    max_rate);
	else if (breaks_rule(&answer->search, cause))
		say(answer, "%s: %s.\n", name, cause->setting->rule);
	else if (mask->sample_type == PERF_SAMPLE_PERIOD ||
		 (mask->exclude_kernel && !attr->exclude_kernel))
		say(answer, "This event needs %s.\n", name);
	else if (mask->freq && attr->freq)
		say(answer, "freq: this event needs a fixed period.\n");
	else
		say(answer, "%s: the PMU of this event does not support %s.\n", name,
		    mask->freq || mask->use_clockid || mask->precise_ip ? "that value" : "it");
}

static void say_bad_event(struct answer *answer, int err)
{
	const struct perf_event_attr *attr = &answer->search.attr;
	struct perf_event_attr cycles = { .type = PERF_TYPE_HARDWARE, .exclude_kernel = 1 };
	struct perf_event_attr own = {
		.type = attr->type, .config = attr->config, .config1 = attr->config1,
		.config2 = attr->config2, .exclude_kernel = 1,
	};
	bool is_generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;

	if ((is_generic || attr->type == PERF_TYPE_RAW) &&
	    perf_open_search__try(&answer->search, cycles, -1) == ENOENT)
		say(answer, "type: there is no hardware PMU, as in many virtual machines.\n");
	else if (!answer->search.pmu && attr->type >= PERF_TYPE_MAX)
		say(answer, "type: no PMU in /sys/bus/event_source/devices has the type %u.\n",
		    attr->type);
	else if (err == EACCES && perf_open_search__try(&answer->search, own, -1) != ENOENT)
		say_privilege(answer, "This event");
	else if (err == ENOENT || err == EINVAL || err == EOPNOTSUPP || err == EACCES)
		say(answer, "config: the PMU refuses the event %#llx with any settings.\n",
		    (unsigned long long)attr->config);
}

static void found(struct perf_open_search *search, const struct perf_open_cause *cause)
{
	struct answer *answer = container_of(search, struct answer, search);
	char bufs[2][NAME_LEN];
	const char *name = name_of(cause->setting, bufs[0]) ?: cause->part;

	switch (cause->reason) {
	case PERF_OPEN_PRIVILEGED:
		if (cause->setting->mask.exclude_kernel)
			name = "Leaving exclude_kernel at 0";
		else if (cause->setting->mask.sample_type == PERF_SAMPLE_CALLCHAIN)
			name = "PERF_SAMPLE_CALLCHAIN without exclude_callchain_kernel";
		say_privilege(answer, name);
		break;
	case PERF_OPEN_PRIVILEGED_TERM:
		say_privilege(answer, name);
		break;
	case PERF_OPEN_KERNEL_LACKS:
		say(answer, "%s: this kernel does not know it.\n", name);
		break;
	case PERF_OPEN_CONFLICTS:
		say(answer, "%s cannot be combined with %s.\n", name,
		    name_of(cause->other, bufs[1]));
		break;
	case PERF_OPEN_REFUSED:
		say_refused(answer, cause, name);
		break;
	case PERF_OPEN_CANNOT_SAMPLE:
		say(answer, "sample_period: this event can count, but cannot sample.\n");
		break;
	case PERF_OPEN_CANNOT_COUNT:
		say(answer, "sample_period: this event can sample, but cannot count.\n");
		break;
	case PERF_OPEN_BAD_TERM:
		say(answer, "config: %s does not support that value of its term '%s'.\n",
		    answer->pmu, name);
		break;
	case PERF_OPEN_BAD_BREAKPOINT:
		say(answer, "This CPU has no breakpoint with that %s.\n", name);
		break;
	case PERF_OPEN_CPU_WIDE_ONLY:
		say(answer, "pid: this event is for a whole CPU only, with pid -1.\n");
		break;
	case PERF_OPEN_BAD_EVENT:
	default:
		if (!answer->nr_causes)
			say_bad_event(answer, cause->err);
	}
}

/* No event at all opens for that task and CPU. */
static void explain_place(struct answer *answer, int err)
{
	const struct perf_open_search *search = &answer->search, self = { .cpu = -1 };
	int own_err = perf_open_search__try(&self, dummy, -1);
	bool is_cgroup = search->flags & PERF_FLAG_PID_CGROUP;
	struct rlimit files;

	if (search->flags & ~KNOWN_FLAGS)
		say(answer, "flags: this kernel does not know %#lx.\n",
		    search->flags & ~KNOWN_FLAGS);
	else if (own_err == EMFILE && !getrlimit(RLIMIT_NOFILE, &files))
		say(answer, "Each event is an open file, and RLIMIT_NOFILE is %llu.\n",
		    (unsigned long long)files.rlim_cur);
	else if (own_err == EACCES && limit("kernel/perf_event_paranoid") > 2)
		say_privilege(answer, "Any event");
	else if (own_err && own_err != EMFILE)
		say(answer, "No event opens: seccomp or a security module may forbid it.\n");
	else if (search->cpu == -1 && (search->pid == -1 || is_cgroup))
		say(answer, "cpu cannot be -1 if pid is -1 or a cgroup.\n");
	else if (err == EINVAL &&
		 (search->cpu < -1 || search->cpu >= sysconf(_SC_NPROCESSORS_CONF)))
		say(answer, "cpu: this machine has no CPU %d.\n", search->cpu);
	else if (err == ENODEV)
		say(answer, "cpu: CPU %d is offline.\n", search->cpu);
	else if (err == ESRCH)
		say(answer, "pid: there is no task %d, or it is exiting.\n", search->pid);
	else if (is_cgroup && (err == EBADF || err == ENOENT))
		say(answer, "pid: %d is no open directory of a cgroup with perf_event.\n",
		    search->pid);
	else if (err == EACCES && (search->pid == -1 || is_cgroup))
		say_privilege(answer, "An event for a whole CPU or a cgroup");
	else if (err == EACCES)
		say(answer,
		    "pid: task %d takes CAP_PERFMON, or the right to read it with ptrace.\n",
		    search->pid);
}

/* The event opens on its own. */
static void explain_group(struct answer *answer, int group_fd, int err)
{
	const struct perf_event_attr *attr = &answer->search.attr;
	struct perf_event_attr member = dummy;

	member.use_clockid = attr->use_clockid;
	member.clockid = attr->clockid;
	member.inherit = attr->inherit;

	if (err == EBADF)
		say(answer, "group_fd: %d is no open perf event.\n", group_fd);
	else if (attr->pinned || attr->exclusive)
		say(answer, "Only the leader of a group can be pinned or exclusive.\n");
	else if (err == E2BIG)
		say(answer, "group_fd: a read of the group would be larger than 16 KiB.\n");
	else if (perf_open_search__try(&answer->search, member, group_fd))
		say(answer,
		    "group_fd: it must lead, with the same pid, cpu, clockid and inherit.\n");
	else
		say(answer, "group_fd: the group does not fit on the counters of one PMU.\n");
}

static void explain(struct answer *answer, const struct perf_event_attr *attr, int group_fd,
		    int err)
{
	struct perf_open_search *search = &answer->search;
	size_t size = attr->size ?: PERF_ATTR_SIZE_VER0;
	int alone;

	if (size < PERF_ATTR_SIZE_VER0 || size > (size_t)getpagesize()) {
		say(answer, "size has to be 0, or from %d to a page.\n", PERF_ATTR_SIZE_VER0);
		return;
	}
	memcpy(&search->attr, attr, min(size, sizeof(*attr)));

	if (perf_open_search__try(search, dummy, -1)) {
		explain_place(answer, perf_open_search__try(search, dummy, -1));
		return;
	}

	alone = perf_open_search__try(search, search->attr, -1);
	if (!alone && group_fd != -1 &&
	    perf_open_search__try(search, search->attr, group_fd) == err) {
		explain_group(answer, group_fd, err);
	} else if (err == E2BIG) {
		say(answer, "size: a field is set past the end of this kernel's attribute.\n");
	} else if (alone != err) {
		return;
	} else if (err == ENOSPC && attr->type == PERF_TYPE_BREAKPOINT) {
		say(answer, "All of the CPU's breakpoints are in use.\n");
	} else if (err == EBUSY) {
		say(answer, "Another event has that PMU, or a part of it, to itself.\n");
	} else {
		if ((attr->sample_type & PERF_SAMPLE_BRANCH_STACK) &&
		    !(search->attr.branch_sample_type & ~PERF_SAMPLE_BRANCH_PLM_ALL))
			say(answer, "branch_sample_type has to name a kind of branch.\n");
		find_pmu(answer);
		perf_open_search__run(search, err);
	}
}

int perf_event_open__explain(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd,
			     unsigned long flags, int err, char *buf, size_t size)
{
	struct answer answer = {
		.search = { .pid = pid, .cpu = cpu, .flags = flags, .found = found },
		.buf = buf, .size = size,
	};
	int old_errno = errno, nr_causes;

	if (!attr || err == EFAULT)
		say(&answer, "The attribute, or a name that it points to, cannot be read.\n");
	else
		explain(&answer, attr, group_fd, err);

	nr_causes = answer.nr_causes;
	if (!nr_causes)
		say(&answer, "The cause is not known.\n");
	errno = old_errno;
	return nr_causes;
}
