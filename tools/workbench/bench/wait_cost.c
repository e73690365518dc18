// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: wait_cost [dummy|wait|stacks] [WORK]
 *        wait_cost above COMMAND...
 *
 * Two threads take turns, with WORK instructions in each. Prints the instructions that the
 * whole machine ran for one turn; it needs one instruction per nanosecond.
 *
 * "dummy" and "wait" open that event on this CPU, with a period that is never reached.
 * "stacks" has a BPF program take the kernel's and the user's stack at each switch.
 * "above" runs a command with a higher priority than the threads have.
 */
#include <pthread.h>

#include "bpf_sampler.h"

#define TURNS	20000
#define DEPTH	8

static int work;

static void __attribute__((__noipa__)) turn(int depth)
{
	if (depth) {
		turn(depth - 1);
	} else {
		for (int i = work / 2; i; i--)
			asm volatile("");
		sched_yield();
	}
	asm volatile("");
}

static void *take_turns(void *unused)
{
	for (int i = 0; i < TURNS / 2; i++)
		turn(DEPTH);
	return NULL;
}

static int stack_taker(void)
{
	int map = bpf_map(BPF_MAP_TYPE_STACK_TRACE, sizeof(__u32), 127 * sizeof(__u64), 1024);
	const struct bpf_insn insns[] = {
		MOV_REG(6, 1),
		MOV_MAP(2, map), {}, MOV_IMM(3, 0), CALL(get_stackid),
		MOV_REG(1, 6),
		MOV_MAP(2, map), {}, MOV_IMM(3, BPF_F_USER_STACK), CALL(get_stackid),
		MOV_IMM(0, 0), { BPF_JMP | BPF_EXIT },
	};

	return bpf_load(insns, sizeof(insns));
}

static void open_event(const char *name)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY,
		.sample_period = 1ULL << 62, .sample_type = PERF_SAMPLE_PERIOD,
	};
	int fd;

	if (!strcmp(name, "wait")) {
		attr.type = pmu_type("wait");
		attr.config = PERF_WAIT_RUNNABLE | PERF_WAIT_IO | PERF_WAIT_SLEEP;
	} else if (!strcmp(name, "stacks")) {
		attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
		attr.sample_period = 1;
	}
	fd = event_open(&attr, -1, 0, -1);
	if (fd < 0 || (attr.sample_period == 1 && ioctl(fd, PERF_EVENT_IOC_SET_BPF, stack_taker())))
		errx(1, "%s: cannot open the event", name);
}

int main(int argc, char **argv)
{
	pthread_t partner;
	__u64 start;

	if (argc > 2 && !strcmp(argv[1], "above")) {
		sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 2 });
		execvp(argv[2], argv + 2);
		err(1, "%s", argv[2]);
	}

	for (int i = 1; i < argc; i++) {
		if (atoi(argv[i]))
			work = atoi(argv[i]);
		else
			open_event(argv[i]);
	}
	/* Under the fair class, a yield is not always a switch. */
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
		err(1, "sched_setscheduler");

	start = clock_ns(CLOCK_MONOTONIC_RAW);
	pthread_create(&partner, NULL, take_turns, NULL);
	take_turns(NULL);
	pthread_join(partner, NULL);
	printf("%.1f\n", (double)(clock_ns(CLOCK_MONOTONIC_RAW) - start) / TURNS);
	return 0;
}
