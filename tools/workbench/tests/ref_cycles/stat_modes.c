// SPDX-License-Identifier: GPL-2.0
/*
 * The busy and idle figures of perf stat, in each of its modes.
 *
 * In every 200 ms, one thread runs on CPU 0 from 0 to 60 ms and another on
 * CPU 1 from 20 to 140 ms. So the threads and their CPUs are 30% and 60% busy,
 * the machine 45% and the process 70%, and their CPU times add up to 90%.
 */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

#include "../kselftest.h"

#define MS		1000000LL
#define PERIOD		(200 * MS)
#define TOLERANCE	7
#define MAX_FIGURES	8
#define CGROUP		"/sys/fs/cgroup/load"

/* The shell has $LOAD, the pid of a load that goes on; $WORKER, its second thread; and $SELF. */
#define STAT		"perf stat -e ref-time "
#define RECORD		"perf stat record --quiet -o stat.data -e ref-time "
/* For a perf that works while it counts CPU 1. */
#define ASIDE		"taskset 1 "
#define TWO_PERIODS	" --timeout 400"
#define INTERVALS	" -I 400 --interval-count 2"

static const struct mode {
	const char *name;
	const char *command;
	/* Of each line in turn, up to a 0. */
	int busy[MAX_FIGURES];
} modes[] = {
	{ "all CPUs", STAT "-a" TWO_PERIODS, { 45 } },
	{ "each CPU", STAT "-a -A" TWO_PERIODS, { 30, 60 } },
	{ "a CPU, in intervals, as CSV", ASIDE STAT "-C 1 -A -x," INTERVALS, { 60, 60 } },
	{ "each core, as JSON", STAT "-a --per-core -j" TWO_PERIODS, { 30, 60 } },
	{ "a socket, metrics only", STAT "-a --per-socket --metric-only -x," TWO_PERIODS, { 45 } },
	{ "a process", STAT "-p $LOAD" TWO_PERIODS, { 70 } },
	{ "a process, in intervals", STAT "-p $LOAD --summary -x," INTERVALS, { 70, 70, 70 } },
	{ "a thread", STAT "-t $WORKER -x," TWO_PERIODS, { 60 } },
	{ "each thread", STAT "-p $LOAD --per-thread -j" TWO_PERIODS, { 30, 60 } },
	{ "a cgroup", STAT "-a -G load -x," TWO_PERIODS, { 45 } },
	{ "a cgroup on each CPU", STAT "-a -A -G load" TWO_PERIODS, { 30, 60 } },
	{ "multiplexed", STAT "-e $CROWD -p $LOAD" TWO_PERIODS, { 70 } },
	{ "multiplexed and unscaled", STAT "-e $CROWD --no-scale -p $LOAD" TWO_PERIODS, { 70 } },
	{ "a report of CPUs", RECORD "-a -A" TWO_PERIODS "; perf stat report -i stat.data",
	  { 30, 60 } },
	{ "a report has no figure for a process",
	  RECORD "-p $LOAD" TWO_PERIODS "; perf stat report -i stat.data" },
	{ "a report has no figure for a cgroup",
	  RECORD "-a -G load" TWO_PERIODS "; perf stat report -i stat.data" },
	{ "the JSON metrics", "perf stat -M busy,idle -a -x," TWO_PERIODS, { 45 } },
}, own_load_modes[] = {
	{ "a command under a shell that waits", STAT "-- sh -c \"$SELF 6; true\"", { 70 } },
	{ "a command, repeated", STAT "-r 2 -x, -- $SELF 4", { 70 } },
	{ "a report of intervals", ASIDE RECORD "-C 1" INTERVALS
	  " -- sh -c \"$SELF 2; exec sleep 0.6\"; perf stat report -i stat.data", { 60, 1 } },
	{ "a last interval that is short", STAT "-I 1200 -- $SELF 9", { 70, 70 } },
};

static long long start, periods;

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static void sleep_until(long long ns)
{
	struct timespec time = { ns / (1000 * MS), ns % (1000 * MS) };

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
}

static void work(int cpu, long long from, long long to)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	for (long long at = start; at < start + periods * PERIOD; at += PERIOD) {
		sleep_until(at + from);
		while (now() < at + to)
			;
	}
	sleep_until(start + periods * PERIOD);
}

static void *worker(void *unused)
{
	work(1, 20 * MS, 140 * MS);
	return NULL;
}

static void load(int count)
{
	pthread_t thread;

	start = now();
	periods = count;
	pthread_create(&thread, NULL, worker, NULL);
	work(0, 0, 60 * MS);
	exit(0);
}

struct figures {
	double busy[MAX_FIGURES], idle[MAX_FIGURES];
	int nr_busy, nr_idle;
	bool malformed;
};

static void note(double *figures, int *nr, double value)
{
	if (*nr < MAX_FIGURES)
		figures[(*nr)++] = value;
}

/* In every format, a metric's value is the last number before its unit. */
static double number_before(const char *line, const char *end)
{
	while (end > line && !strchr("0123456789", end[-1]))
		end--;
	while (end > line && strchr("0123456789.-", end[-1]))
		end--;
	return atof(end);
}

static int occurrences(const char *line, char c)
{
	int count = 0;

	while (*line)
		count += *line++ == c;
	return count;
}

static void parse(const char *command, FILE *output, struct figures *seen)
{
	bool columns = strstr(command, "--metric-only");
	int commas = -1;
	char line[512];

	while (fgets(line, sizeof(line), output)) {
		const char *busy = strstr(line, "%  busy"), *idle = strstr(line, "%  idle");
		double first, second;

		ksft_print_msg("%s", line);
		if (columns && sscanf(line, "S0,2,%lf,%lf,", &first, &second) == 2) {
			note(seen->busy, &seen->nr_busy, first);
			note(seen->idle, &seen->nr_idle, second);
		} else if (columns) {
			seen->malformed |= !busy || idle < busy;
		} else if (busy) {
			note(seen->busy, &seen->nr_busy, number_before(line, busy));
		} else if (idle) {
			note(seen->idle, &seen->nr_idle, number_before(line, idle));
		}

		if (strstr(command, " -j"))
			seen->malformed |= line[0] != '{' || !strstr(line, "\"}\n") ||
					   occurrences(line, '}') != 1;
		if (strstr(command, " -x,")) {
			seen->malformed |= commas >= 0 && commas != occurrences(line, ',');
			commas = occurrences(line, ',');
		}
	}
}

static bool near(double seen, double expected, double tolerance)
{
	return seen >= expected - tolerance && seen <= expected + tolerance;
}

static bool holds(const struct mode *mode)
{
	struct figures seen = {};
	char command[256];
	FILE *output;
	int i;

	snprintf(command, sizeof(command), "exec 2>&1; %s", mode->command);
	output = popen(command, "r");
	if (!output)
		return false;
	parse(command, output, &seen);
	if (pclose(output) || seen.malformed)
		return false;

	for (i = 0; mode->busy[i]; i++) {
		if (!near(seen.busy[i], mode->busy[i], TOLERANCE) ||
		    !near(seen.busy[i] + seen.idle[i], 100, 0.15))
			return false;
	}
	return seen.nr_busy == i && seen.nr_idle == i;
}

static void check(const struct mode *mode)
{
	if (strstr(mode->command, " -M ") &&
	    system("perf list --raw-dump metric | grep -qw busy")) {
		ksft_test_result_code(KSFT_SKIP, mode->name, "this perf lacks them");
		return;
	}

	ksft_test_result(holds(mode), "%s\n", mode->name);
}

static void export(const char *name, int value)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", value);
	setenv(name, text, 1);
}

int main(int argc, char **argv)
{
	pid_t pid;

	if (argc > 1)
		load(atoi(argv[1]));

	ksft_print_header();
	ksft_set_plan(ARRAY_SIZE(modes) + ARRAY_SIZE(own_load_modes));
	setenv("SELF", argv[0], 1);
	setenv("CROWD", "ref-cycles,ref-cycles", 1);
	for (size_t i = 0; i < ARRAY_SIZE(own_load_modes); i++)
		check(&own_load_modes[i]);

	pid = fork();
	if (!pid)
		load(10000);
	/* Nothing else starts a task in between. */
	sleep_until(now() + PERIOD);
	export("LOAD", pid);
	export("WORKER", pid + 1);
	if (mkdir(CGROUP, 0755) || system("echo $LOAD >" CGROUP "/cgroup.procs"))
		ksft_exit_fail_msg("cannot make a cgroup\n");

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		check(&modes[i]);

	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	rmdir(CGROUP);
	ksft_finished();
}
