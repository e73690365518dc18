// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: mistakes [N]
 *
 * Makes the Nth wrong call of perf_event_open(), and prints words that its explanation has to
 * have. Without N, it prints how many there are.
 */
#include <err.h>
#include <sys/resource.h>

#include <linux/hw_breakpoint.h>

#include "perf_test.h"

#define CLOCK(...)	{ .type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1, __VA_ARGS__ }
#define SAMPLE(...)	CLOCK(.sample_period = 1000000, __VA_ARGS__)
#define CYCLES(...)	{ .type = PERF_TYPE_HARDWARE, .exclude_kernel = 1, __VA_ARGS__ }

enum scene { ALONE, AS_NOBODY, IN_GROUP, IN_FULL_GROUP, NO_FILES };

static struct mistake {
	const char *words;
	struct perf_event_attr attr;
	enum scene scene;
	int pid, cpu;
} mistakes[] = {
	{ "max_sample_rate, which is", CLOCK(.freq = 1, .sample_freq = 1 << 30) },
	{ "below 2^63", CLOCK(.sample_period = 1ULL << 63) },
	{ "bit 26 of sample_type: this kernel does not", SAMPLE(.sample_type = 1 << 26) },
	{ "bit 9 of read_format", CLOCK(.read_format = 1 << 9) },
	{ "multiple of 8",
	  SAMPLE(.sample_type = PERF_SAMPLE_STACK_USER, .sample_stack_user = 100) },
	{ "sample_regs_user: the mask", SAMPLE(.sample_type = PERF_SAMPLE_REGS_USER) },
	{ "name a kind of branch", CYCLES(.sample_type = PERF_SAMPLE_BRANCH_STACK) },
	{ "READ cannot be combined with inherit",
	  SAMPLE(.inherit = 1, .sample_type = PERF_SAMPLE_READ) },
	{ "WEIGHT_STRUCT cannot be combined with", SAMPLE(.sample_type = PERF_SAMPLE_WEIGHT_TYPE) },
	{ "sigtrap: it needs remove_on_exec", SAMPLE(.sigtrap = 1) },
	{ "remove_on_exec cannot be combined", CLOCK(.remove_on_exec = 1, .enable_on_exec = 1) },
	{ "clockid: it has to be", SAMPLE(.use_clockid = 1, .clockid = CLOCK_THREAD_CPUTIME_ID) },
	{ "perf_event_max_stack",
	  SAMPLE(.sample_type = PERF_SAMPLE_CALLCHAIN, .sample_max_stack = 5000) },
	{ "size has to be", CLOCK(.size = 8) },
	{ "has the type 12345", { .type = 12345, .exclude_kernel = 1 } },
	{ "refuses the event 0x63", CLOCK(.config = 99) },
	{ "no breakpoint with that length", { .type = PERF_TYPE_BREAKPOINT, .exclude_kernel = 1,
	  .bp_type = HW_BREAKPOINT_RW, .bp_addr = 0x10000, .bp_len = 99 } },
	{ "cpu cannot be -1", CLOCK(), .pid = -1 },
	{ "no CPU 999", CLOCK(), .cpu = 1000 },
	{ "no task 4000000", CLOCK(), .pid = 4000000 },
	{ "exclude_kernel at 0 takes CAP_PERFMON", { .type = PERF_TYPE_SOFTWARE }, AS_NOBODY },
	{ "whole CPU or a cgroup takes", CLOCK(), AS_NOBODY, .pid = -1, .cpu = 1 },
	{ "task 1 takes", CLOCK(), AS_NOBODY, .pid = 1 },
	{ "Only the leader", CLOCK(.pinned = 1), IN_GROUP },
	{ "same pid, cpu", CLOCK(), IN_GROUP, .cpu = 1 },
	{ "does not fit", CYCLES(), IN_FULL_GROUP },
	{ "RLIMIT_NOFILE is 3", CLOCK(), NO_FILES },
};

int main(int argc, char **argv)
{
	struct perf_event_attr leader = CYCLES();
	struct mistake *mistake;
	int group = -1, tries;

	if (argc < 2)
		return printf("%zu\n", sizeof(mistakes) / sizeof(*mistakes)) < 0;

	mistake = &mistakes[atoi(argv[1]) - 1];
	puts(mistake->words);
	if (mistake->scene == AS_NOBODY && become_nobody())
		err(1, "setuid");
	if (mistake->scene == NO_FILES)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 3, 3 });
	if (mistake->scene == IN_GROUP || mistake->scene == IN_FULL_GROUP)
		group = event_open(&leader, 0, -1, -1);

	/* The table counts CPUs from 1, so that 0 is any. */
	for (tries = mistake->scene == IN_FULL_GROUP ? 64 : 1; tries; tries--)
		if (event_open(&mistake->attr, mistake->pid, mistake->cpu - 1, group) < 0)
			return 0;
	errx(1, "it has opened");
}
