// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <linux/perf_event.h>

#define DATA_PAGES 64

struct sample {
	struct perf_event_header header;
	__u32 pid, tid;		/* PERF_SAMPLE_TID */
	__u64 time;		/* PERF_SAMPLE_TIME */
	__u32 cpu, reserved;	/* PERF_SAMPLE_CPU */
	__u32 own_tgid, own_tid;
	__u64 pid_ns;		/* PERF_SAMPLE_TGID */
};

static struct perf_event_mmap_page *open_buffer(int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 10000000,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CPU | PERF_SAMPLE_TGID,
		.use_clockid = 1,
		.clockid = CLOCK_REALTIME,
		.exclude_kernel = 1,
		/* Off in this process; on in a child once that calls exec. */
		.inherit = 1,
		.disabled = 1,
		.enable_on_exec = 1,
	};
	int fd = syscall(SYS_perf_event_open, &attr, 0, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	void *page;

	if (fd < 0)
		err(1, "perf_event_open%s", errno == EINVAL ? " (no PERF_SAMPLE_TGID?)" : "");
	page = mmap(NULL, (1 + DATA_PAGES) * getpagesize(), PROT_READ | PROT_WRITE,
		    MAP_SHARED, fd, 0);
	if (page == MAP_FAILED)
		err(1, "mmap");
	return page;
}

static void print(const struct sample *s)
{
	time_t seconds = s->time / 1000000000;
	char date[32];

	strftime(date, sizeof(date), "%F %T", localtime(&seconds));
	printf("%s.%06u cpu %u pid %u/%u own %u/%u ns %llu\n", date,
	       (unsigned int)(s->time % 1000000000 / 1000), s->cpu, s->pid, s->tid,
	       s->own_tgid, s->own_tid, (unsigned long long)s->pid_ns);
}

static void drain(struct perf_event_mmap_page *page)
{
	const char *data = (char *)page + page->data_offset;
	/* Read the records only after the head that covers them. */
	__u64 head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
	struct sample s;

	for (__u64 tail = page->data_tail; tail != head; tail += s.header.size) {
		/* A record may wrap around the end of the buffer. */
		for (size_t i = 0; i < sizeof(s); i++)
			((char *)&s)[i] = data[(tail + i) % page->data_size];
		if (s.header.type == PERF_RECORD_SAMPLE)
			print(&s);
		else if (s.header.type == PERF_RECORD_LOST)
			warnx("samples were lost");
	}
	/* Let the kernel overwrite the records only after they are read. */
	__atomic_store_n(&page->data_tail, head, __ATOMIC_RELEASE);
}

int main(int argc, char **argv)
{
	int cpus = sysconf(_SC_NPROCESSORS_CONF), done;
	struct perf_event_mmap_page **buffers = calloc(cpus, sizeof(*buffers));
	pid_t child;

	if (argc < 2 || !buffers)
		errx(2, "usage: consumer command [argument...]");
	for (int cpu = 0; cpu < cpus; cpu++)
		buffers[cpu] = open_buffer(cpu);

	child = fork();
	if (child < 0)
		err(1, "fork");
	if (!child) {
		execvp(argv[1], argv + 1);
		err(127, "%s", argv[1]);
	}
	do {
		usleep(100000);
		done = waitpid(child, NULL, WNOHANG);
		for (int cpu = 0; cpu < cpus; cpu++)
			drain(buffers[cpu]);
	} while (!done);
	return 0;
}
