// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: storm SECONDS SEED [suspend]
 *
 * Samples every CPU through a stream of short-lived events, with every new field,
 * while other processes change all that those fields are read from. It prints
 * TAP. Most faults show as a kernel report, which the workbench looks for.
 */
#include <err.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/sysinfo.h>
#include <sys/timex.h>

#include "perf_test_ref.h"
#include "storm_samples.h"

static const char *self;
static __u64 deadline;
static int cpus;

static bool write_file(const char *text, const char *path)
{
	int fd = open(path, O_WRONLY);
	bool done = write(fd, text, strlen(text)) > 0;

	close(fd);
	return done;
}

static void *exec_self(void *unused)
{
	execl(self, self, NULL);
	_exit(1);
}

static int exec_from_thread(long unused)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, exec_self, NULL) ?: pause();
}

static int nested(long depth)
{
	return depth ? in_container(CLONE_NEWUTS, nested, depth - 1) : exec_from_thread(0);
}

static bool fork_exec_exit(void)
{
	pid_t pid = change_tag_source() ? fork() : -1;

	if (!pid)
		_exit(exec_from_thread(0));
	return !wait_exit(pid) && !mark_in_thread(0);
}

static bool namespaces(void)
{
	return !nested(1 + random() % 4);
}

static bool clock_steps_and_slews(void)
{
	struct timex change = {
		.modes = ADJ_SETOFFSET | ADJ_FREQUENCY,
		.time.tv_sec = random() % 21 - 10,
		.freq = (random() % 1001 - 500) * 65536,
	};

	usleep(2000);
	return adjtimex(&change) >= 0;
}

/* A suspend in progress makes hotplug busy. */
static bool set_online(const char *state, const char *path)
{
	while (!write_file(state, path)) {
		if (errno != EBUSY)
			return false;
		usleep(100000);
	}
	return true;
}

static bool cpu_hotplug(void)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpus - 1);
	usleep(300000);
	return set_online("0", path) && set_online("1", path);
}

#ifdef __aarch64__
/* While an SPE event is open the module is busy: try until there is a gap. */
static bool spe_driver_reload(void)
{
	usleep(500000);
	while (syscall(__NR_delete_module, "arm_spe_pmu", O_NONBLOCK)) {
		if (errno != EWOULDBLOCK)
			return false;
		usleep(5000);
	}
	return !system("insmod /lib/modules/arm_spe_pmu.ko");
}
#endif

/*
 * The freezer never finishes if exec() waits for a thread that is already frozen,
 * also on the stock kernel. The alarm has to end that before the freezer's own
 * timeout does, which prints a call trace.
 */
static bool suspend_and_resume(void)
{
	char command[48];

	sleep(2 + random() % 8);
	if (!write_file("600000", "/sys/power/pm_freeze_timeout"))
		return false;
	for (int attempt = 0; attempt < 12; attempt++) {
		snprintf(command, sizeof(command), "suspend-guest %d 2>/dev/null",
			 5 << attempt / 2);
		if (!system(command))
			return true;
	}
	return false;
}

static sigjmp_buf unmapped;

static void on_fault(int signal)
{
	siglongjmp(unmapped, 1);
}

static void *unmap_soon(void *page)
{
	usleep(random() % 2000);
	munmap(page, getpagesize());
	return NULL;
}

/* Spin at the very end of a page until another thread takes the page away. */
static bool text_unmapped(void)
{
#ifdef __aarch64__
	const __u32 spin = 0x14000000;
#else
	const __u16 spin = 0xfeeb;
#endif
	char *page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *code = page + getpagesize() - sizeof(spin);
	static pthread_t thread;

	memcpy(code, &spin, sizeof(spin));
	__builtin___clear_cache(code, code + sizeof(spin));
	signal(SIGSEGV, on_fault);
	if (sigsetjmp(unmapped, 1))
		return !pthread_join(thread, NULL);
	if (!pthread_create(&thread, NULL, unmap_soon, page))
		((void (*)(void))code)();
	return false;
}

static void nap(void)
{
	usleep(random() % 100000);
}

static bool sample_a_cpu(void)
{
	return sample_for(-1, random() % cpus, nap, 1);
}

/* Long enough to live through clock steps, hotplug and suspends, and to lose records. */
static bool watch_a_cpu(void)
{
	return sample_for(-1, random() % cpus, nap, 40);
}

static int sample_as_init(long seed)
{
	srandom(seed);
	now.in_container = true;
	return !sample_a_cpu();
}

static bool sample_from_a_container(void)
{
	return !in_container(0, sample_as_init, random());
}

static void work_and_fork(void)
{
	spin_ns(random() % 1000000);
	fork_exec_exit();
}

static bool sample_a_task(void)
{
	return sample_for(0, random() % cpus, work_and_fork, 1);
}

/* A counter that hotplug or a suspend resets must not seem to have wrapped. */
static bool count_ref_cycles(void)
{
	int cpu = random() % cpus, fd;
	struct perf_event_attr attr = core_pmu_event(&pmus[cpu], PERF_COUNT_HW_REF_CPU_CYCLES);
	__u64 start = clock_ns(CLOCK_BOOTTIME), count, ns;

	fd = event_open(&attr, -1, cpu, -1);
	usleep(random() % 1000000);
	if (fd < 0)
		return may_be_refused(-fd);
	count = event_count(fd);
	close(fd);
	ns = clock_ns(CLOCK_BOOTTIME) - start;
	/* The time of a suspend is known to the second. */
	if (count <= ref_hz(&pmus[cpu]) * (ns / 1e9 + 1))
		return true;
	dprintf(1, "# %#llx ref-cycles on CPU %d in %llu ns\n", count, cpu, ns);
	return false;
}

#define STORM(fn) { #fn, fn }
static const struct {
	const char *name;
	bool (*once)(void);
} storms[] = {
	STORM(sample_a_cpu), STORM(sample_a_cpu), STORM(watch_a_cpu),
	STORM(sample_from_a_container), STORM(sample_a_task),
	STORM(fork_exec_exit), STORM(namespaces),
	STORM(clock_steps_and_slews), STORM(cpu_hotplug), STORM(text_unmapped),
#ifdef __aarch64__
	STORM(spe_driver_reload),
#endif
	STORM(count_ref_cycles),
	/* Last, as it runs only on request. */
	STORM(suspend_and_resume),
};

#define NR_STORMS ((int)(sizeof(storms) / sizeof(*storms)))

static void *shared(size_t size)
{
	void *map = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (map == MAP_FAILED)
		err(1, "mmap");
	return map;
}

int main(int argc, char **argv)
{
	struct perf_event_attr probe = fault_attr(NEW_FIELDS);
	int failed = 0, nr = argc == 4 ? NR_STORMS : NR_STORMS - 1;
	unsigned long seed, *rounds;
	pid_t pids[NR_STORMS];
	bool sampled;

	if (argc == 1)
		return 0;
	if (argc != 3 && argc != 4)
		errx(2, "usage: storm SECONDS SEED [suspend]");
	if (event_errno(&probe))
		errx(1, "this kernel lacks the new fields");
	/* Let the kernel find the highest rate that this machine can stand. */
	if (!write_file("25", "/proc/sys/kernel/perf_cpu_time_max_percent"))
		err(1, "perf_cpu_time_max_percent");
	self = argv[0];
	seed = strtoul(argv[2], NULL, 10);
	cpus = get_nprocs();
	deadline = clock_ns(CLOCK_MONOTONIC_RAW) + atoi(argv[1]) * 1000000000ULL;
	if (!marks_init() || cpus < 2 || cpus > MAX_CPUS || !find_kinds(cpus))
		errx(1, "needs 2 to %d CPUs, each with a PMU", MAX_CPUS);
	rounds = shared(NR_STORMS * sizeof(*rounds));
	tallies = shared(NR_KINDS * sizeof(*tallies));

	for (int i = 0; i < nr; i++) {
		pids[i] = fork();
		if (pids[i])
			continue;
		srandom(seed * NR_STORMS + i);
		do {
			if (!storms[i].once())
				err(1, "# %s; the last errno", storms[i].name);
			rounds[i]++;
		} while (clock_ns(CLOCK_MONOTONIC_RAW) < deadline);
		_exit(0);
	}

	printf("1..%d\n", nr + 1);
	for (int i = 0; i < nr; i++) {
		bool bad = wait_exit(pids[i]);

		printf("# %lu rounds\n", rounds[i]);
		printf("%sok %d %s\n", bad ? "not " : "", i + 1, storms[i].name);
		failed |= bad;
	}
	sampled = every_kind_sampled();
	printf("%sok %d there_were_samples\n", sampled ? "" : "not ", nr + 1);
	return failed || !sampled;
}
