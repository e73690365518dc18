// SPDX-License-Identifier: GPL-2.0
/* What spe_sample_0 accepts and refuses, and what it shows to whom. */
#include <dirent.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <signal.h>
#include <ucontext.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define ACCEPTED (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TGID | PERF_SAMPLE_TIME |	\
		  PERF_SAMPLE_CPU | PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER |			\
		  PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_PERIOD | PERF_SAMPLE_ADDR |		\
		  PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_DATA_SRC |	\
		  PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_CGROUP | PERF_SAMPLE_BRANCH_STACK |	\
		  PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_TASK_ID | PERF_SAMPLE_SIMD_OP)

/* A prefetch names any address without faulting. */
SPE_LOOP(prefetch, "", "prfm pldl1keep, [x1]", "");

static struct ring ring, aux_ring;
static long datum;

FIXTURE(spe) {
	struct perf_event_attr attr, aux;
};

FIXTURE_SETUP(spe)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	self->attr = spe_attr(0, 0);
	self->aux = spe_aux_attr();
	ASSERT_EQ(0, event_errno(&self->attr));
}

FIXTURE_TEARDOWN(spe)
{
	ring_unmap(&ring);
}

TEST_F(spe, sample_types)
{
	if (geteuid())
		SKIP(return, "needs root, for PERF_SAMPLE_PHYS_ADDR");

	self->attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	self->attr.sample_regs_user = 1;
	self->attr.sample_regs_intr = 1;
	for (int bit = 0; bit < 64; bit++) {
		__u64 type = 1ULL << bit;
		struct perf_event_attr software = {
			.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY,
			.sample_type = type,
		};
		bool exists = type < PERF_SAMPLE_MAX || !event_errno(&software);

		self->attr.sample_type = type;
		EXPECT_EQ(type & ACCEPTED ? 0 : exists ? EOPNOTSUPP : EINVAL,
			  event_errno(&self->attr)) TH_LOG("bit %d", bit);
	}
}

#define EXPECT_ERRNO(error, change) do {		\
	struct perf_event_attr attr = self->attr;	\
							\
	(change);					\
	EXPECT_EQ(error, event_errno(&attr));		\
} while (0)

TEST_F(spe, needs_period_or_frequency)
{
	EXPECT_ERRNO(0, attr.freq = 1);
	EXPECT_ERRNO(EINVAL, attr.sample_period = 0);
	EXPECT_ERRNO(0, attr.sample_period = 1);
}

TEST_F(spe, attributes)
{
	self->attr.remove_on_exec = 1;
	EXPECT_ERRNO(EOPNOTSUPP, attr.sigtrap = 1);
	EXPECT_ERRNO(EOPNOTSUPP, attr.exclude_idle = 1);
	EXPECT_ERRNO(EOPNOTSUPP, attr.exclude_host = 1);
	EXPECT_ERRNO(EOPNOTSUPP, attr.aux_output = 1);
	EXPECT_ERRNO(0, attr.exclude_guest = 1);
	EXPECT_ERRNO(0, attr.precise_ip = 3);
}

TEST_F(spe, config_terms)
{
	long long filterable = 0;

	EXPECT_ERRNO(EOPNOTSUPP, attr.config = SPE_PA_ENABLE);
	EXPECT_ERRNO(EOPNOTSUPP, attr.config = SPE_PCT_ENABLE);
	EXPECT_ERRNO(EOPNOTSUPP, attr.config = SPE_DISCARD);
	EXPECT_ERRNO(0, attr.config = SPE_TS_ENABLE | SPE_JITTER | SPE_LOAD_FILTER);

	/* Event 1 can be filtered on every core, event 0 on none. */
	ASSERT_EQ(0, read_number(&filterable, PMU_SYSFS "/spe_sample_0/caps/event_filter"));
	EXPECT_EQ(2, filterable & 3);
	EXPECT_ERRNO(EOPNOTSUPP, attr.config1 = 1);
	EXPECT_ERRNO(0, attr.config1 = 2);
}

static void read_format(const char *pmu, const char *term, char *text, size_t size)
{
	char path[512];
	int fd;

	snprintf(path, sizeof(path), PMU_SYSFS "/%s/format/%s", pmu, term);
	fd = open(path, O_RDONLY);
	memset(text, 0, size);
	if (fd < 0 || read(fd, text, size - 1) < 0)
		snprintf(text, size, "absent");
	close(fd);
}

TEST_F(spe, format_is_that_of_arm_spe)
{
	DIR *dir = opendir(PMU_SYSFS "/arm_spe_0/format");
	char theirs[64], ours[64];
	struct dirent *term;
	int same = 0;

	ASSERT_NE(NULL, dir);
	while ((term = readdir(dir))) {
		if (term->d_type != DT_REG)
			continue;
		read_format("arm_spe_0", term->d_name, theirs, sizeof(theirs));
		read_format("spe_sample_0", term->d_name, ours, sizeof(ours));
		if (!strcmp(term->d_name, "pa_enable") || !strcmp(term->d_name, "pct_enable") ||
		    !strcmp(term->d_name, "discard")) {
			EXPECT_STREQ("absent", ours);
		} else {
			EXPECT_STREQ(theirs, ours);
			same++;
		}
	}
	closedir(dir);
	EXPECT_LE(7, same);
}

TEST_F(spe, no_aux_area)
{
	int fd = spe_open(&self->attr, 0, -1, &ring, 1);

	ASSERT_LE(0, fd);
	ASSERT_EQ(NULL, spe_map_aux(&ring, fd, 2));
	EXPECT_EQ(EOPNOTSUPP, errno);
}

TEST_F(spe, no_bpf_program)
{
	struct bpf_insn insns[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	union bpf_attr load_prog = {
		.prog_type	= BPF_PROG_TYPE_PERF_EVENT,
		.insn_cnt	= ARRAY_SIZE(insns),
		.insns		= (unsigned long)insns,
		.license	= (unsigned long)"GPL",
	};
	int prog = syscall(__NR_bpf, BPF_PROG_LOAD, &load_prog, sizeof(load_prog));
	int fd = event_open(&self->attr, 0, -1, -1);
	union bpf_attr link = {
		.link_create = { .prog_fd = prog, .target_fd = fd, .attach_type = BPF_PERF_EVENT },
	};

	if (prog < 0)
		SKIP(return, "cannot load a BPF program");
	ASSERT_EQ(-1, ioctl(fd, PERF_EVENT_IOC_SET_BPF, prog));
	EXPECT_EQ(EOPNOTSUPP, errno);
	ASSERT_EQ(-1, syscall(__NR_bpf, BPF_LINK_CREATE, &link, sizeof(link)));
	EXPECT_EQ(EOPNOTSUPP, errno);

	self->attr.type = PERF_TYPE_SOFTWARE;
	EXPECT_EQ(0, ioctl(event_open(&self->attr, 0, -1, -1), PERF_EVENT_IOC_SET_BPF, prog));
}

/* The least that count_modes() takes: 500 times a loop of 300, and a system call of over 50. */
#define USER_SAMPLES	(500 * 300 / SPE_PERIOD * 9 / 10)
#define KERNEL_SAMPLES	(500 * 50 / SPE_PERIOD)

static void count_modes(struct __test_metadata *_metadata, struct perf_event_attr *attr,
			int *user, int *kernel)
{
	int fd = spe_open(attr, 0, -1, &ring, 64);
	struct sample s;

	ASSERT_LE(0, fd);
	ASSERT_EQ(0, event_enable(fd));
	for (int i = 0; i < 500; i++) {
		syscall(__NR_getppid);
		prefetch(100, (void *)0xffff800080000000UL);
	}
	ASSERT_EQ(0, event_disable(fd));

	*user = 0;
	*kernel = 0;
	while (ring_next_sample(&ring, attr, &s)) {
		bool in_kernel = (__s64)s.ip < 0;

		ASSERT_EQ(in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
			  sample_cpumode(&s));
		if (attr->exclude_kernel)
			ASSERT_LE(0, (__s64)s.addr);
		++*(in_kernel ? kernel : user);
	}
	ring_unmap(&ring);
	close(fd);
}

TEST_F(spe, modes)
{
	int user, kernel;

	if (geteuid())
		SKIP(return, "needs root");
	self->attr.exclude_kernel = 0;
	count_modes(_metadata, &self->attr, &user, &kernel);
	EXPECT_LE(USER_SAMPLES, user);
	EXPECT_LE(KERNEL_SAMPLES, kernel);

	self->attr.exclude_user = 1;
	count_modes(_metadata, &self->attr, &user, &kernel);
	EXPECT_EQ(0, user);
	EXPECT_LE(KERNEL_SAMPLES, kernel);
}

static void step_over(int signal, siginfo_t *info, void *context)
{
	((ucontext_t *)context)->uc_mcontext.pc += 4;
}

TEST_F(spe, faulting_load_shows_no_kernel_address)
{
	struct sigaction action = { .sa_sigaction = step_over, .sa_flags = SA_SIGINFO };
	int fd, loads = 0;
	struct sample s;

	ASSERT_EQ(0, sigaction(SIGSEGV, &action, NULL));
	self->attr.config = SPE_JITTER | SPE_LOAD_FILTER;
	self->attr.sample_period = 256;
	self->attr.sample_type |= PERF_SAMPLE_ADDR;
	fd = spe_open(&self->attr, 0, -1, &ring, 64);
	ASSERT_LE(0, fd);
	for (int round = 0; round < 100 && loads < 3; round++) {
		ASSERT_EQ(0, event_enable(fd));
		load(500, (void *)0xffff800080000000UL);
		ASSERT_EQ(0, event_disable(fd));
		while (ring_next_sample(&ring, &self->attr, &s)) {
			ASSERT_LE(0, (__s64)s.addr);
			loads += sample_at(&s, load_ip);
		}
	}
	EXPECT_LE(3, loads);
}

TEST_F(spe, unprivileged_gets_no_kernel_address)
{
	long long paranoid = 0;
	int user, kernel;

	ASSERT_EQ(0, read_number(&paranoid, "/proc/sys/kernel/perf_event_paranoid"));
	if (paranoid != 2)
		SKIP(return, "perf_event_paranoid is not 2");
	ASSERT_EQ(0, become_nobody());

	EXPECT_ERRNO(EACCES, attr.exclude_kernel = 0);
	EXPECT_EQ(-EACCES, event_open(&self->attr, -1, 0, -1));

	self->attr.sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_SIMD_FLAGS;
	count_modes(_metadata, &self->attr, &user, &kernel);
	EXPECT_LE(USER_SAMPLES, user);
	EXPECT_EQ(0, kernel);
	/* The driver had none to filter out: the hardware was told. */
	EXPECT_EQ(0, ring.lost_samples);
}

struct target {
	pid_t pid;
	int cpu;
};

static void check_pair(struct __test_metadata *_metadata, struct perf_event_attr *first,
		       struct perf_event_attr *second, struct target a, struct target b, bool meet)
{
	int fd = event_open(first, a.pid, a.cpu, -1);
	int other = event_open(second, b.pid, b.cpu, -1);

	ASSERT_LE(0, fd);
	EXPECT_EQ(meet ? -EBUSY : 0, other < 0 ? other : close(other))
		TH_LOG("%d/%d, then %d/%d", a.pid, a.cpu, b.pid, b.cpu);
	close(fd);

	other = event_open(second, b.pid, b.cpu, -1);
	EXPECT_LE(0, other);
	close(other);
}

TEST_F(spe, pmus_exclude_each_other)
{
	int cpu0 = allowed_cpu(0), cpu1 = allowed_cpu(1);
	const struct {
		struct target a, b;
		bool meet;
	} pairs[] = {
		{ { 0, -1 },	{ 0, -1 },		true },
		{ { 0, -1 },	{ 0, cpu0 },		true },
		{ { 0, -1 },	{ -1, cpu0 },		true },
		{ { -1, cpu0 },	{ 0, -1 },		true },
		{ { -1, cpu0 },	{ -1, cpu0 },		true },
		{ { -1, cpu0 },	{ -1, cpu1 },		false },
		{ { 0, cpu0 },	{ 0, cpu1 },		false },
		{ { 0, -1 },	{ getppid(), -1 },	false },
	};

	if (geteuid() || cpu1 < 0)
		SKIP(return, "needs root and two CPUs");
	for (int i = 0; i < ARRAY_SIZE(pairs); i++) {
		check_pair(_metadata, &self->attr, &self->aux, pairs[i].a, pairs[i].b,
			   pairs[i].meet);
		check_pair(_metadata, &self->aux, &self->attr, pairs[i].a, pairs[i].b,
			   pairs[i].meet);
		check_pair(_metadata, &self->attr, &self->attr, pairs[i].a, pairs[i].b,
			   pairs[i].meet);
	}
}

/* Run the loads with both events on, and say which PMU recorded anything. */
static void run_both(struct __test_metadata *_metadata, struct perf_event_attr *attr,
		     int fd, int aux_fd, bool *samples, bool *trace)
{
	__u64 aux_head = aux_ring.page->aux_head;
	struct sample s;

	load(spe_rounds(20), &datum);
	ASSERT_EQ(0, event_disable(fd) ?: event_disable(aux_fd));
	*trace = aux_ring.page->aux_head != aux_head;
	for (*samples = false; ring_next_sample(&ring, attr, &s);)
		*samples |= sample_at(&s, load_ip);
}

/* Inheritance gets past the check at open: a child opens the other PMU. */
TEST_F(spe, inherited_event_shares_no_cpu)
{
	int cpu = allowed_cpu(0), fd, aux_fd;
	bool samples, trace;
	pid_t pid;

	ASSERT_EQ(0, pin_to_cpu(cpu));
	self->attr.inherit = 1;
	fd = event_open(&self->attr, 0, cpu, -1);
	ASSERT_LE(0, fd);
	pid = fork();
	if (pid) {
		EXPECT_EQ(0, wait_exit(pid));
		return;
	}

	ASSERT_EQ(0, ring_map(&ring, fd, 16));
	self->aux.pinned = 1;
	aux_fd = spe_open(&self->aux, 0, cpu, &aux_ring, 1);
	ASSERT_LE(0, aux_fd);
	ASSERT_NE(NULL, spe_map_aux(&aux_ring, aux_fd, 16));

	/* Pinned, arm_spe_0 comes first at every context switch. */
	ASSERT_EQ(0, event_enable(aux_fd) ?: event_enable(fd));
	run_both(_metadata, &self->attr, fd, aux_fd, &samples, &trace);
	EXPECT_TRUE(trace);
	EXPECT_FALSE(samples);

	ASSERT_EQ(0, event_enable(fd));
	run_both(_metadata, &self->attr, fd, aux_fd, &samples, &trace);
	EXPECT_FALSE(trace);
	EXPECT_TRUE(samples);

	/* Only one of them runs, whichever the core prefers. */
	ASSERT_EQ(0, event_enable(fd) ?: event_enable(aux_fd));
	run_both(_metadata, &self->attr, fd, aux_fd, &samples, &trace);
	EXPECT_NE(trace, samples);
	_exit(!__test_passed(_metadata));
}

TEST_HARNESS_MAIN
