/* SPDX-License-Identifier: GPL-2.0 */
/* The events of the storm, and what must hold for each of their samples. */
#ifndef STORM_SAMPLES_H
#define STORM_SAMPLES_H

#include "perf_test_pmu.h"
#include "perf_test_task.h"

#define MAX_CPUS	8
#define ID_FIELDS	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | \
			 PERF_SAMPLE_TGID | PERF_SAMPLE_TASK_ID)
#define NEW_FIELDS	(ID_FIELDS | PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP)

enum kind {
	SWITCHES, FAULTS, CPU_CLOCK, CYCLES, REF_CYCLES, CALL_CHAINS, BLOCKS, SUMMED_CALLS,
	CALL_STACKS, PRECISE, BATCHED, SPE_PERIOD, SPE_FREQ, WAITS, NR_KINDS
};

static const char * const kind_names[NR_KINDS] = {
	"switches", "faults", "cpu-clock", "cycles", "ref-cycles", "call chains", "blocks",
	"summed calls", "call stacks", "precise", "batched", "SPE period", "SPE frequency", "waits",
};

/* Shared by all processes. */
static struct tally {
	unsigned long events, samples;
} *tallies;

static struct core_pmu pmus[MAX_CPUS];
/* What opened before the storm began. */
static bool has_kind[MAX_CPUS][NR_KINDS];

/* The one event of a process. */
static struct {
	struct perf_event_attr attr;
	struct ring ring;
	enum kind kind;
	__u64 opened, pid_ns;
	bool in_container, bad;
	int cpu;
} now;

static struct perf_event_attr event_of(enum kind kind, int cpu)
{
	struct perf_event_attr attr = core_pmu_event(&pmus[cpu], PERF_COUNT_HW_CPU_CYCLES);

	attr.sample_period = 1000000;
	attr.sample_type = NEW_FIELDS;
	attr.use_clockid = 1;
	attr.clockid = CLOCK_REALTIME;
	attr.clock_records = 1;

	switch (kind) {
	case SWITCHES:
	case FAULTS:
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = kind == FAULTS ? PERF_COUNT_SW_PAGE_FAULTS :
					       PERF_COUNT_SW_CONTEXT_SWITCHES;
		attr.sample_period = 1;
		break;
	case CPU_CLOCK:
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_CPU_CLOCK;
		break;
	case WAITS:
		attr.type = pmu_type("wait");
		attr.config = PERF_WAIT_RUNNABLE | PERF_WAIT_IO | PERF_WAIT_SLEEP;
		attr.sample_type |= PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
		break;
	case REF_CYCLES:
		attr.config |= PERF_COUNT_HW_REF_CPU_CYCLES;
		break;
	case CALL_CHAINS:
		attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
		break;
	case BLOCKS:
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
		break;
	case SUMMED_CALLS:
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY_CALL |
					  PERF_SAMPLE_BRANCH_CYCLES_SUM;
		break;
	case CALL_STACKS:
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_USER;
		break;
	case BATCHED:
		attr.sample_type = ID_FIELDS;
		attr.watermark = 1;
		attr.precise_ip = 2;
		break;
	case PRECISE:
		attr.precise_ip = 2;
		break;
	case SPE_PERIOD:
	case SPE_FREQ:
		attr.type = pmu_type("spe_sample_0");
		attr.config = 0;
		attr.sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_WEIGHT;
		attr.freq = kind == SPE_FREQ;
		attr.sample_period = attr.freq ? 200 : 4096;
		break;
	default:
		break;
	}
	if (kind != BATCHED && kind != SPE_PERIOD && kind != SPE_FREQ)
		attr.sample_type |= PERF_SAMPLE_TAG;
	if (attr.branch_sample_type)
		attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
	return attr;
}

static bool find_kinds(int cpus)
{
	cpu_set_t all;

	sched_getaffinity(0, sizeof(all), &all);
	for (int cpu = 0; cpu < cpus; cpu++) {
		if (pin_to_cpu(cpu) || !pin_to_core_pmu(&pmus[cpu]))
			return false;
		for (enum kind kind = 0; kind < NR_KINDS; kind++) {
			struct perf_event_attr attr = event_of(kind, cpu);
			int fd = event_open(&attr, -1, cpu, -1);

			has_kind[cpu][kind] = fd >= 0 && !close(fd);
		}
	}
	return !sched_setaffinity(0, sizeof(all), &all);
}

static bool ids_agree(const struct sample *s)
{
	if (!s->own.tgid != !s->own.tid || !s->own.pid_ns != !s->own.tid ||
	    !s->task.thread_id != !s->task.process_id || !s->task.pid_ns_id != !s->own.tid)
		return false;
	if (s->own.pid_ns == now.pid_ns && s->pid != -1 && s->pid != s->own.tgid)
		return false;
	if (now.in_container)
		return !s->own.pid_ns || s->own.pid_ns == now.pid_ns;
	return !s->tid == !s->own.tid && (s->pid == -1 || s->pid == s->task.pid);
}

/* Each thread's tag is as long as tags can be, while the source changes all the time. */
static __thread char tag[PERF_TAG_MAX] = { [0 ... PERF_TAG_MAX - 1] = 't' };

static bool change_tag_source(void)
{
	struct perf_tag_source source = {
		.offset = (long)tag - (long)__builtin_thread_pointer(),
		.size = random() % (PERF_TAG_MAX + 1),
	};

	return !prctl(PR_SET_PERF_TAG, &source, sizeof(source), -1, 0);
}

static bool tag_is_valid(const struct sample *s)
{
	return !s->tag_size || (s->own.tid && !memcmp(s->tag, tag, s->tag_size));
}

static bool simd_words_are_valid(const struct sample *s)
{
#ifdef __aarch64__
	bool native = s->simd.isa <= PERF_SIMD_ISA_ASIMD;
#else
	bool native = s->simd.isa >= PERF_SIMD_ISA_MMX && s->simd.isa <= PERF_SIMD_ISA_AMX;
#endif

	if (!s->simd.source)
		return !s->simd.val && !s->op.val;
	return !(s->simd.val >> 32) && (s->simd.isa ? native : !s->simd.width) &&
	       s->op.kind <= PERF_SIMD_OP_KIND_OTHER && !s->op.reserved_1 && !s->op.reserved_2 &&
	       (s->op.active <= s->op.lanes || s->op.active == PERF_SIMD_OP_ACTIVE_UNKNOWN);
}

static bool stacks_are_valid(const struct sample *s)
{
	for (__u64 i = 0; now.attr.exclude_kernel && i < s->nr_branches; i++)
		if ((__s64)(s->branches[i].from | s->branches[i].to) < 0)
			return false;
	return s->nr_branches <= 64 && (!s->nr_ips || s->ips[0] > PERF_CONTEXT_MAX);
}

/* The clock has been stepped all over the place, but a PERF_RECORD_CLOCK undoes that. */
static bool is_of_this_event(__u64 monotonic)
{
	return monotonic > now.opened - 1000000 && monotonic < clock_ns(CLOCK_MONOTONIC) + 1000000;
}

static void check_samples(void)
{
	struct sample s;

	while (!now.bad && ring_next_sample(&now.ring, &now.attr, &s)) {
		__u64 time = ring_convert(&now.ring, s.time, now.attr.clockid, CLOCK_MONOTONIC);

		__atomic_fetch_add(&tallies[now.kind].samples, 1, __ATOMIC_RELAXED);
		now.bad = s.cpu != now.cpu || !ids_agree(&s) || !simd_words_are_valid(&s) ||
			  !stacks_are_valid(&s) || !tag_is_valid(&s) || !is_of_this_event(time);
		if (!now.bad)
			continue;
		dprintf(1, "# %s on CPU %d: cpu %u, ip %#llx, %d/%d, own %u/%u in %llu, task %d\n",
			kind_names[now.kind], now.cpu, s.cpu, s.ip, s.pid, s.tid,
			s.own.tgid, s.own.tid, s.own.pid_ns, s.task.pid);
		dprintf(1, "# simd %#llx, op %#llx, %llu branches; clock %d: %lld of %lld ns\n",
			s.simd.val, s.op.val, s.nr_branches, now.attr.clockid, time - now.opened,
			clock_ns(CLOCK_MONOTONIC) - now.opened);
	}
}

/* The CPU is offline, the driver is unloaded, or another event has the hardware. */
static bool may_be_refused(int error)
{
	return error == ENODEV || error == ENOENT || error == EBUSY;
}

/* Open a random event, check each sample after each wait(), and close it as it runs. */
static bool sample_for(pid_t pid, int cpu, void (*wait)(void), int waits)
{
	static const clockid_t clocks[] = {
		CLOCK_MONOTONIC, CLOCK_REALTIME, CLOCK_BOOTTIME, CLOCK_TAI
	};
	enum kind kind;
	int fd;

	do
		kind = random() % NR_KINDS;
	while (!has_kind[cpu][kind]);

	now.attr = event_of(kind, cpu);
	now.attr.clockid = clocks[random() % 4];
	now.attr.inherit = !pid;
	now.attr.exclude_kernel = kind == BLOCKS || kind == CALL_STACKS;
	/* As fast as the PMU goes, so that throttling sets the rate. */
	if (now.attr.type != PERF_TYPE_SOFTWARE && !now.attr.freq && !(random() % 8))
		now.attr.sample_period = kind == SPE_PERIOD ? 256 : 1024;
	now.kind = kind;
	now.cpu = cpu;
	now.pid_ns = own_ids().pid_ns;
	now.opened = clock_ns(CLOCK_MONOTONIC);

	fd = event_open(&now.attr, pid, cpu, -1);
	if (fd < 0)
		return may_be_refused(-fd);
	if (!ring_map(&now.ring, fd, 1 << random() % 8)) {
		while (waits-- && !now.bad) {
			wait();
			/* Paused, the buffer can be read to its end however fast the event is. */
			ioctl(fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 1);
			check_samples();
			ioctl(fd, PERF_EVENT_IOC_PAUSE_OUTPUT, 0);
		}
		ring_unmap(&now.ring);
		__atomic_fetch_add(&tallies[kind].events, 1, __ATOMIC_RELAXED);
	}
	close(fd);
	return !now.bad;
}

/* Prints the tallies. A kind that was opened many times must have sampled. */
static bool every_kind_sampled(void)
{
	unsigned long all = 0;
	bool good = true;

	for (enum kind kind = 0; kind < NR_KINDS; kind++) {
		const struct tally *tally = &tallies[kind];

		if (tally->events)
			printf("# %s: %lu samples of %lu events\n", kind_names[kind],
			       tally->samples, tally->events);
		good &= tally->samples || tally->events < 50;
		all += tally->samples;
	}
	printf("# %lu samples checked\n", all);
	return good && all;
}

#endif /* STORM_SAMPLES_H */
