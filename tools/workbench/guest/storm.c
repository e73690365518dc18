// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: storm SECONDS SEED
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

#include "perf_test_task.h"

#define NEW_FIELDS	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | \
			 PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS)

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
	pid_t pid = fork();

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

static bool cpu_hotplug(void)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpus - 1);
	usleep(300000);
	return write_file("0", path) && write_file("1", path);
}

/* While an SPE event is open the module is busy, which is no fault. */
static bool spe_driver_reload(void)
{
	usleep(200000);
	return !system("! rmmod arm_spe_pmu 2>/dev/null || insmod /lib/modules/arm_spe_pmu.ko");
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

static struct perf_event_attr random_event(void)
{
	const clockid_t clocks[] = { CLOCK_REALTIME, CLOCK_BOOTTIME, CLOCK_TAI };
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 1000000, .sample_type = NEW_FIELDS,
		.use_clockid = 1, .clockid = clocks[random() % 3],
	};
	int spe = pmu_type("spe_sample_0");

	switch (random() % 4) {
	case 0:
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = random() % 2 ? PERF_COUNT_SW_CONTEXT_SWITCHES :
					     PERF_COUNT_SW_PAGE_FAULTS;
		attr.sample_period = 1;
		break;
	case 1:
		if (spe >= 0) {
			attr.type = spe;
			attr.sample_period = 4096;
		}
#ifdef __x86_64__
		attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY_CALL |
					  PERF_SAMPLE_BRANCH_CYCLES_SUM;
#endif
	}
	return attr;
}

/* Open an event, check its samples for a while, and close it while it runs. */
static bool sample_for(pid_t pid, int cpu, void (*wait)(void))
{
	struct perf_event_attr attr = random_event();
	static struct ring ring;
	struct sample s;
	bool good = true;
	int fd;

	attr.inherit = !pid;
	fd = event_open(&attr, pid, cpu, -1);
	/* The CPU is offline, the driver is unloaded, or another event has SPE. */
	if (fd < 0)
		return fd == -ENODEV || fd == -ENOENT || fd == -EBUSY;
	if (!ring_map(&ring, fd, 1 << random() % 6)) {
		wait();
		for (int n = 0; n < 2000 && ring_next_sample(&ring, &attr, &s); n++)
			good &= s.cpu == cpu && !(s.simd.val >> 32) && !s.tid == !s.own.tid &&
				!s.own.tgid == !s.own.tid && !s.own.pid_ns == !s.own.tid;
		ring_unmap(&ring);
	}
	close(fd);
	return good;
}

static void nap(void)
{
	usleep(random() % 100000);
}

static bool sample_a_cpu(void)
{
	return sample_for(-1, random() % cpus, nap);
}

static void work_and_fork(void)
{
	spin_ns(random() % 1000000);
	fork_exec_exit();
}

static bool sample_a_task(void)
{
	return sample_for(0, random() % cpus, work_and_fork);
}

#define STORM(fn) { #fn, fn }
static const struct {
	const char *name;
	bool (*once)(void);
} storms[] = {
	STORM(sample_a_cpu), STORM(sample_a_cpu), STORM(sample_a_cpu), STORM(sample_a_task),
	STORM(fork_exec_exit), STORM(namespaces), STORM(clock_steps_and_slews), STORM(cpu_hotplug),
	STORM(spe_driver_reload), STORM(text_unmapped),
};

#define NR_STORMS ((int)(sizeof(storms) / sizeof(*storms)))

int main(int argc, char **argv)
{
	struct perf_event_attr probe = fault_attr(NEW_FIELDS);
	int failed = 0, seed;
	pid_t pids[NR_STORMS];

	if (argc == 1)
		return 0;
	if (argc != 3)
		errx(2, "usage: storm SECONDS SEED");
	if (event_errno(&probe))
		errx(1, "this kernel lacks the new fields");
	self = argv[0];
	seed = atoi(argv[2]);
	cpus = get_nprocs();
	deadline = clock_ns(CLOCK_MONOTONIC_RAW) + atoi(argv[1]) * 1000000000ULL;
	if (!marks_init() || cpus < 2)
		errx(1, "needs two CPUs");

	for (int i = 0; i < NR_STORMS; i++) {
		pids[i] = fork();
		if (pids[i])
			continue;
		srandom(seed * NR_STORMS + i);
		do {
			if (!storms[i].once())
				_exit(1);
		} while (clock_ns(CLOCK_MONOTONIC_RAW) < deadline);
		_exit(0);
	}

	printf("1..%d\n", NR_STORMS);
	for (int i = 0; i < NR_STORMS; i++) {
		bool bad = wait_exit(pids[i]);

		printf("%sok %d %s\n", bad ? "not " : "", i + 1, storms[i].name);
		failed |= bad;
	}
	return failed;
}
