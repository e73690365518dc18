// SPDX-License-Identifier: GPL-2.0
/* Profile the workload in a container, and say who ran, where and when. */
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

#include "symbols.h"
#include "../../workloads/workload.h"

#define MAX_CPUS	8
#define MAX_SAMPLES	4096
#define SHOWN		10

static struct perf_event_attr attr = {
	.type		= PERF_TYPE_HARDWARE,
	.config		= PERF_COUNT_HW_CPU_CYCLES,
	.sample_period	= 2000000,
	.sample_type	= PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
			  PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS,
	.inherit	= 1,
	.exclude_kernel	= 1,
	.use_clockid	= 1,
	.clockid	= CLOCK_REALTIME,
};

static struct ring rings[MAX_CPUS];
static struct sample samples[MAX_SAMPLES];

static int run_inside(void *go)
{
	struct stat ns;
	char byte;

	if (read(*(int *)go, &byte, 1) != 1)
		return 1;
	if (sethostname("box", 3) || mount("proc", "/proc", "proc", 0, NULL) ||
	    stat("/proc/self/ns/pid", &ns))
		err(1, "setting up the container");
	printf("In the container: \"I am pid %d of pid namespace %lu, with %d worker threads.\"\n",
	       getpid(), ns.st_ino, WORKLOAD_THREADS);
	fflush(stdout);
	workload_run(150000000);
	return 0;
}

static int by_time(const void *a, const void *b)
{
	const struct sample *x = a, *y = b;

	return (x->time > y->time) - (x->time < y->time);
}

static void show(const struct sample *s)
{
	static const char * const isa[256] = {
		[PERF_SIMD_ISA_NONE] = "no", [PERF_SIMD_ISA_SVE] = "SVE",
		[PERF_SIMD_ISA_ASIMD] = "NEON", [PERF_SIMD_ISA_SSE] = "SSE",
		[PERF_SIMD_ISA_AVX] = "AVX",
	};
	time_t seconds = s->time / 1000000000;
	__u64 offset;
	char date[32];

	strftime(date, sizeof(date), "%F %T", gmtime(&seconds));
	printf("%s.%06llu  %3u  %4u/%-4u  %4u/%-3u  %llu  %-4s  %s\n", date,
	       s->time % 1000000000 / 1000, s->cpu, s->pid, s->tid, s->own.tgid, s->own.tid,
	       s->own.pid_ns, s->simd.source ? isa[s->simd.isa] ?: "yes" : "?",
	       symbol_name(s->ip, &offset));
}

int main(void)
{
	static char stack[1 << 20];
	int go[2], cpus = get_nprocs(), nr = 0;
	pid_t pid;

	if (pipe(go))
		err(1, "pipe");
	pid = clone(run_inside, stack + sizeof(stack),
		    CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWUTS | CLONE_NEWNET | SIGCHLD, go);
	if (pid < 0)
		err(1, "creating the container");

	for (int cpu = 0; cpu < cpus; cpu++) {
		int fd = event_open(&attr, pid, cpu, -1);

		errno = fd < 0 ? -fd : -ring_map(&rings[cpu], fd, 64);
		if (errno)
			err(1, "opening cycles with the new fields, which stock Linux refuses");
	}
	if (write(go[1], "", 1) != 1 || wait_exit(pid))
		errx(1, "the container failed");

	/* A sample that skids into the kernel has no ip, and nothing to show. */
	for (int cpu = 0; cpu < cpus; cpu++)
		while (nr < MAX_SAMPLES && ring_next_sample(&rings[cpu], &attr, &samples[nr]))
			nr += !!samples[nr].ip;
	if (nr < SHOWN)
		errx(1, "only %d samples", nr);
	qsort(samples, nr, sizeof(*samples), by_time);

	printf("%d of its %d cycles samples, read after it has gone:\n\n", SHOWN, nr);
	printf("%-26s  cpu   pid/tid   tgid/tid  pid_ns      SIMD  function\n", "time (UTC)");
	for (int i = 0; i < SHOWN; i++)
		show(&samples[i * nr / SHOWN]);
	return 0;
}
