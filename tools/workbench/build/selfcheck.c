// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: selfcheck [REPORT]
 *
 * Runs those cases of the kselftests in tests/, beside this program, that check a feature
 * against a known answer and leave the machine as it is. Exits with 0 if all is right, 1 if
 * a result is wrong, and 2 if the kernel lacks the series or nothing could be checked.
 */
#include <err.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <regex.h>
#include <sys/utsname.h>

#include "perf_test.h"

#define TEXT_LEN	256
#define MAX_TESTS	6
/* An emulator is slower than any silicon. */
#define TEST_SECONDS	600

#define WALL_CLOCKS	{ .use_clockid = 1, .clock_records = 1 }

enum verdict { RIGHT, WRONG, UNCHECKED };

/*
 * A test is a program's name and the cases to run, or all of them. One that is not in tests/
 * is for the other architecture. The kernel has a feature if a software event opens
 * with @probe, and a PMU has @file.
 */
static const struct feature {
	const char *name;
	struct perf_event_attr probe;
	const char *file;
	const char *tests[MAX_TESTS];
} features[] = {
	{ "ids", { .sample_type = PERF_SAMPLE_TGID }, "type", { "tgid_test", "task_id_test" } },
	{ "clocks", WALL_CLOCKS, "type", { "clock_test", "clock_record_test", "nmi_test" } },
	{ "cycle sums", {}, "caps/branch_cycles", {
		"x86_lbr_cycles_test sum_adds_up_to_elapsed_cycles hidden_system_call_is_unknown",
		"arm64_brbe_cycles_test sum_gives_it_back disabled_level_makes_it_unknown" } },
	{ "ref-cycles", {}, "caps/ref_cycles_hz", {
		"ref_cycles_test count_over_hz_is_cpu_time ref_time_is_in_milliseconds" } },
	{ "their rate", {}, "caps/ref_cycles_hz", {
		"ref_cycles_test hz_is_the_rate_of_the_timestamp_counter" } },
	{ "SIMD words", { .sample_type = PERF_SAMPLE_SIMD_OP }, "type", {
		"simd_flags_test", "simd_op_test", "x86_simd_test", "arm64_simd_test",
		"arm64_simd_lanes_test" } },
	{ "PEBS", WALL_CLOCKS, "type", {
		"x86_pebs_test steady tgid_across_switches have_their_tid" } },
	{ "SPE", {}, "../spe_sample_0", { "arm64_spe_task_test", "arm64_spe_simd_test" } },
	{ "tags", { .sample_type = PERF_SAMPLE_TAG }, "type", { "tag_test" } },
	{ "waits", {}, "../wait", { "wait_test" } },
};

struct result {
	int right, wrong, skipped;
	/* The first figures that were wrong, and the first reason to skip. */
	char figures[2 * TEXT_LEN], reason[TEXT_LEN];
};

static char home[PATH_MAX];
/* The table, and what follows it in the report. */
static FILE *report, *details;

static void say(const char *format, ...)
{
	FILE *files[] = { stdout, report };

	for (int i = 0; i < 2; i++) {
		va_list args;

		va_start(args, format);
		vfprintf(files[i], format, args);
		fflush(files[i]);
		va_end(args);
	}
}

/* What the line @key of /proc/cpuinfo says of the first CPU. */
static void say_cpu(const char *key)
{
	FILE *file = fopen("/proc/cpuinfo", "r");
	char line[TEXT_LEN];

	while (file && fgets(line, sizeof(line), file)) {
		if (!strncmp(line, key, strlen(key)) && strchr("\t:", line[strlen(key)])) {
			say("%-16s%s", key, strchr(line, ':') + 2);
			break;
		}
	}
	if (file)
		fclose(file);
}

static void say_machine(void)
{
	static const char * const keys[] = {
		"model name", "cpu family", "model", "stepping", "microcode",
		"CPU implementer", "CPU part", "CPU variant", "CPU revision",
	};
	long long paranoid = 0;
	struct utsname system;

	uname(&system);
	say("%-16s%s %s\n", "kernel", system.release, system.machine);
	for (size_t i = 0; i < sizeof(keys) / sizeof(*keys); i++)
		say_cpu(keys[i]);
	read_number(&paranoid, "/proc/sys/kernel/perf_event_paranoid");
	say("%-16s%s, perf_event_paranoid %lld\n\n", "rights", geteuid() ? "ordinary" : "full",
	    paranoid);
}

/* A report is for the public, and so has no address of this kernel's. */
static void hide_addresses(char *line)
{
	for (char *at = line; *at; at += !!*at) {
		size_t digits = strspn(at, "0123456789abcdef");

		if ((digits == 16 && !strncmp(at, "ff", 2)) ||
		    (digits == 20 && !strncmp(at, "184", 3)))
			memset(at, 'x', digits);
		at += digits;
	}
}

static void read_results(FILE *output, struct result *result)
{
	char line[4 * TEXT_LEN], last[sizeof(result->figures)] = "";

	while (fgets(line, sizeof(line), output)) {
		const char *skip = strstr(line, "# SKIP "), *log = strstr(line, ".c:");

		hide_addresses(line);
		fputs(line, details);
		line[strcspn(line, "\n")] = '\0';
		/* A case that logs its figures does so after the check that has failed. */
		if (!strncmp(line, "# ", 2) && log && (strstr(line, "Expected") || *last) &&
		    !result->wrong)
			snprintf(last, sizeof(last), "%.500s",
				 log + 3 + strspn(log + 3, "0123456789:"));

		if (!strncmp(line, "not ok ", 7) && !result->wrong++)
			snprintf(result->figures, sizeof(result->figures), "%.500s",
				 *last ? last : line);
		else if (!strncmp(line, "ok ", 3) && skip && !result->skipped++)
			snprintf(result->reason, sizeof(result->reason), "%.250s", skip + 7);
		else if (!strncmp(line, "ok ", 3) && !skip)
			result->right++;
	}
}

static void run_test(const char *test, struct result *result)
{
	char path[PATH_MAX + TEXT_LEN], *words = strdupa(test), *args[2 * MAX_TESTS + 2] = { path };
	int ends[2], wrong = result->wrong;
	FILE *output;
	pid_t pid;

	snprintf(path, sizeof(path), "%s/tests/%s", home, strsep(&words, " "));
	if (access(path, F_OK))
		return;

	for (char **arg = args + 1; words; arg += 2) {
		arg[0] = "-t";
		arg[1] = strsep(&words, " ");
	}
	if (pipe2(ends, O_CLOEXEC))
		err(UNCHECKED, "pipe");

	pid = fork();
	if (!pid) {
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		alarm(TEST_SECONDS);
		/* Without PERF_TEST_DESTRUCTIVE, no case sets a clock or unplugs a CPU. */
		execve(path, args, (char *[]){ "PATH=/usr/bin:/bin", NULL });
		_exit(127);
	}
	close(ends[1]);
	fprintf(details, "\n== %s\n", test);
	output = fdopen(ends[0], "r");
	read_results(output, result);
	fclose(output);

	if (wait_exit(pid) && result->wrong == wrong && !result->wrong++)
		snprintf(result->figures, sizeof(result->figures), "%s did not run to its end",
			 basename(path));
}

static int dummy_errno(struct perf_event_attr attr)
{
	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_DUMMY;
	attr.exclude_kernel = 1;
	return event_errno(&attr);
}

static bool some_pmu_has(const char *file)
{
	char pattern[TEXT_LEN];
	glob_t found = {};

	snprintf(pattern, sizeof(pattern), PMU_SYSFS "/*/%s", file);
	glob(pattern, 0, NULL, &found);
	return found.gl_pathc;
}

static enum verdict check(const struct feature *feature)
{
	struct result result = { .reason = "this architecture has none" };

	if (dummy_errno(feature->probe)) {
		say("%-12s absent  the kernel lacks it\n", feature->name);
		return UNCHECKED;
	}
	if (!some_pmu_has(feature->file)) {
		say("%-12s absent  this CPU or kernel has no %s\n", feature->name,
		    feature->file + strspn(feature->file, "./"));
		return UNCHECKED;
	}

	for (int i = 0; i < MAX_TESTS && feature->tests[i]; i++)
		run_test(feature->tests[i], &result);

	if (result.wrong)
		say("%-12s WRONG   %s (%d of %d cases)\n", feature->name, result.figures,
		    result.wrong, result.wrong + result.right);
	else if (result.right)
		say("%-12s right   %d cases, %d left out\n", feature->name, result.right,
		    result.skipped);
	else
		say("%-12s absent  %s\n", feature->name, result.reason);
	return result.wrong ? WRONG : result.right ? RIGHT : UNCHECKED;
}

/* @log is at the end that the kernel's log had before the tests. */
static bool log_is_clean(int log)
{
	char record[8192];
	regex_t alarming;
	int found = 0;
	ssize_t size;

	if (log < 0) {
		say("%-12s absent  reading it takes root\n", "kernel log");
		return true;
	}

	regcomp(&alarming, "WARNING: |BUG[: ]|Oops|unchecked MSR|NMI received for unknown|stuck",
		REG_EXTENDED | REG_NOSUB);
	/* EPIPE says that some records have been overwritten. */
	while ((size = read(log, record, sizeof(record) - 1)) > 0 || errno == EPIPE) {
		record[size > 0 ? size : 0] = '\0';
		hide_addresses(record);
		if (!regexec(&alarming, record, 0, NULL, 0) && !found++)
			say("%-12s WRONG   %s", "kernel log", strchr(record, ';') + 1);
	}
	if (!found)
		say("%-12s right   no warning\n", "kernel log");
	return !found;
}

int main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "selfcheck-report.txt";
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC), count[3] = {}, refusal;
	size_t size;
	char *text;

	if (argc > 2 || *path == '-')
		errx(UNCHECKED, "usage: selfcheck [REPORT]");
	if (readlink("/proc/self/exe", home, sizeof(home) - 1) < 0)
		err(UNCHECKED, "/proc/self/exe");
	dirname(home);
	/* It may run as root in a directory that others write to. */
	report = fdopen(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666),
			"w");
	details = open_memstream(&text, &size);
	if (!report || !details)
		err(UNCHECKED, "%s", path);
	lseek(log, 0, SEEK_END);

	say_machine();
	refusal = dummy_errno((struct perf_event_attr){});
	for (size_t i = 0; !refusal && i < sizeof(features) / sizeof(*features); i++)
		count[check(&features[i])]++;
	count[WRONG] += !refusal && !log_is_clean(log);

	if (refusal)
		say("Nothing was checked: perf_event_open: %s. Try it as root.\n",
		    strerror(refusal));
	else if (count[WRONG])
		say("\nA result is wrong. Please attach %s to a bug report.\n",
		    basename(strdupa(path)));
	else
		say("\n%s\n", count[RIGHT] ? "All is right." : "This kernel lacks the series.");

	fclose(details);
	if (fputs(text, report) < 0 || fclose(report))
		err(UNCHECKED, "%s", path);
	return count[WRONG] ? WRONG : count[RIGHT] ? RIGHT : UNCHECKED;
}
