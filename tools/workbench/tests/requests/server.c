// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: server MILLISECONDS [LIBRARY] <DISK
 *
 * Four threads serve requests of 200 us, of five kinds in turn, and a pool of others has
 * nothing to do. It publishes its context as OTEP 4719 and 4947 say, and knows nothing of perf.
 * A trace id has the kind, the thread and a count. At the end it prints the time that each
 * thread has spent on each kind: "TID KIND ELAPSED RUNNING", in nanoseconds.
 *
 * It gets ready, prints "up", and serves once SIGUSR1 comes, or at once if WAIT is not set.
 */
#include <dlfcn.h>
#include <endian.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define WORKERS	4
#define IDLERS	40
#define STEP_US	200
#define KINDS	5
#define KEEP	__attribute__((__noipa__))

static const char * const kinds[KINDS] = { "compute", "sleep", "lock", "disk", "slow" };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void (*attach)(void *context);
static uint64_t end;

static uint64_t ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static inline void count_down(int from)
{
	while (from--)
		asm volatile("");
}

static KEEP void serve_compute(void)
{
	count_down(STEP_US * 500);
	asm volatile("" ::: "memory");
}

static KEEP void serve_sleep(void)
{
	usleep(STEP_US);
	asm volatile("");
}

static KEEP void serve_lock(void)
{
	pthread_mutex_lock(&lock);
	usleep(STEP_US);
	pthread_mutex_unlock(&lock);
	asm volatile("");
}

static KEEP void serve_disk(void)
{
	static __thread _Alignas(512) char block[4096];

	if (pread(STDIN_FILENO, block, sizeof(block), 0) < 0)
		err(1, "pread");
}

/* It uses up the cgroup's quota. */
static KEEP void serve_slow(void)
{
	count_down(STEP_US * 1000);
}

static void (* const serve[KINDS])(void) = {
	serve_compute, serve_sleep, serve_lock, serve_disk, serve_slow
};

static void *work(void *unused)
{
	struct {
		uint32_t kind, tid;
		uint64_t count, span;
		uint8_t valid, flags;
		uint16_t size;
		char attributes[64];
	} context = { .tid = htobe32(gettid()), .valid = 1 };
	uint64_t spent[KINDS] = {}, ran[KINDS] = {}, began;

	for (uint64_t count = 1; (began = ns(CLOCK_MONOTONIC)) < end; count++) {
		int kind = (count + gettid()) % KINDS;

		context.kind = htobe32(kind + 1);
		context.count = htobe64(count);
		context.span = htobe64(0xab00 + kind);
		/* A key that is set twice, one that is not known, and bytes that are no text. */
		context.size = sprintf(context.attributes, "%c\3old\1\4\33\xffé\7\1x%c%c%s", 0, 0,
				       (int)strlen(kinds[kind]), kinds[kind]);
		ran[kind] -= ns(CLOCK_THREAD_CPUTIME_ID);
		began = ns(CLOCK_MONOTONIC);
		attach(&context);
		serve[kind]();
		attach(NULL);
		spent[kind] += ns(CLOCK_MONOTONIC) - began;
		ran[kind] += ns(CLOCK_THREAD_CPUTIME_ID);
	}
	for (int kind = 0; kind < KINDS; kind++)
		printf("%d %s %llu %llu\n", gettid(), kinds[kind], (unsigned long long)spent[kind],
		       (unsigned long long)ran[kind]);
	return NULL;
}

static KEEP void *idle(void *unused)
{
	pause();
	return NULL;
}

static void publish(void)
{
	static const char payload[] =
		"\n"
		"\30\n\26\n\14service.name\22\6\n\4shop\22\64\n"
		"\35threadlocal.attribute_key_map\22\23\52\21\n\7\n\5route\n\6\n\4note";
	struct {
		char signature[8];
		uint32_t version, size;
		uint64_t published;
		const char *payload;
	} header = { "OTEL_CTX", 2, sizeof(payload) - 1, ns(CLOCK_BOOTTIME), payload };
	int fd = memfd_create("OTEL_CTX", 0);

	if (write(fd, &header, sizeof(header)) < 0 ||
	    mmap(NULL, sizeof(header), PROT_READ, MAP_PRIVATE, fd, 0) == MAP_FAILED)
		err(1, "OTEL_CTX");
}

int main(int argc, char **argv)
{
	pthread_t threads[WORKERS];
	sigset_t go;

	attach = dlsym(argc > 2 ? dlopen(argv[2], RTLD_NOW) : RTLD_DEFAULT, "attach");
	if (!attach)
		errx(1, "%s", dlerror());
	fcntl(STDIN_FILENO, F_SETFL, O_DIRECT);
	sigemptyset(&go);
	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);

	publish();
	for (int i = 0; i < IDLERS; i++)
		pthread_create(threads, NULL, idle, NULL);
	usleep(100000);
	dprintf(STDERR_FILENO, "up\n");
	if (getenv("WAIT"))
		sigwaitinfo(&go, NULL);

	end = ns(CLOCK_MONOTONIC) + atoi(argv[1]) * 1000000ULL;
	for (int i = 0; i < WORKERS; i++)
		pthread_create(&threads[i], NULL, work, NULL);
	for (int i = 0; i < WORKERS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
