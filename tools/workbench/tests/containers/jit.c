// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: jit map|dump|v8|none|native|threads NAME [SECONDS]
 *        jit library FILE
 *
 * Spins as NAME in code that it generates, always at the same address, and calls
 * that NAME_code in a perf map or a jitdump. Or it spins in a function of its own.
 * Or it starts brief threads for ever. Or it maps a file, and never runs that.
 */
#include <elf.h>
#include <pthread.h>
#include <sys/mman.h>

#include "perf_test.h"

#define TEXT		0x30000000UL
#define LEAST_SPINS	200

#ifdef __aarch64__
/* subs x0, x0, #1; b.ne .-4; ret */
static const __u32 loop[] = { 0xf1000400, 0x54ffffe1, 0xd65f03c0 };
#define MACHINE		EM_AARCH64
#else
/* dec %rdi; jnz .-3; ret */
static const __u8 loop[] = { 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3 };
#define MACHINE		EM_X86_64
#endif

static __attribute__((__noipa__)) void spin_AAAA(long rounds)
{
	while (rounds--)
		asm volatile("");
}

static void write_map(const char *symbol)
{
	char path[32];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	fprintf(map, "%lx %zx %s\n", TEXT, sizeof(loop), symbol);
	fclose(map);
}

/* V8 has microseconds since 1970 in the header. */
static void write_dump(const char *symbol, bool like_v8)
{
	struct {
		__u32 magic, version, size, machine, pad, pid;
		__u64 time, flags;
	} head = { 0x4a695444, 1, sizeof(head), MACHINE, 0, getpid(), clock_ns(CLOCK_MONOTONIC) };
	struct {
		__u32 kind, size;
		__u64 time;
		__u32 pid, tid;
		__u64 vma, address, bytes, index;
	} load = { 0, sizeof(load) + strlen(symbol) + 1 + sizeof(loop), 0, getpid(), getpid(),
		   TEXT, TEXT, sizeof(loop), 1 };
	char path[32];
	FILE *dump;

	snprintf(path, sizeof(path), "/tmp/jit-%d.dump", getpid());
	dump = fopen(path, "w+");
	mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0);
	load.time = clock_ns(CLOCK_MONOTONIC);
	if (like_v8)
		head.time = clock_ns(CLOCK_REALTIME) / 1000;
	fwrite(&head, sizeof(head), 1, dump);
	fwrite(&load, sizeof(load), 1, dump);
	fwrite(symbol, strlen(symbol) + 1, 1, dump);
	fwrite(loop, sizeof(loop), 1, dump);
	fclose(dump);
}

static void *nap(void *unused)
{
	usleep(200000);
	return NULL;
}

static void start_threads(void)
{
	pthread_t thread;

	while (!pthread_create(&thread, NULL, nap, NULL) && !pthread_detach(thread))
		usleep(5000);
}

int main(int argc, char **argv)
{
	void (*spin)(long rounds) = spin_AAAA;
	double seconds = argc > 3 ? atof(argv[3]) : 0.3;
	char symbol[64];

	if (!strcmp(argv[1], "library")) {
		mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, open(argv[2], O_RDONLY), 0);
		return usleep(300000);
	}

	prctl(PR_SET_NAME, argv[2]);
	if (!strcmp(argv[1], "threads"))
		start_threads();
	snprintf(symbol, sizeof(symbol), "%s_code", argv[2]);
	if (strcmp(argv[1], "native")) {
		char *text = mmap((void *)TEXT, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
				  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);

		memcpy(text, loop, sizeof(loop));
		__builtin___clear_cache(text, text + sizeof(loop));
		spin = (void *)text;
	}
	if (!strcmp(argv[1], "map"))
		write_map(symbol);
	if (!strcmp(argv[1], "dump") || !strcmp(argv[1], "v8"))
		write_dump(symbol, !strcmp(argv[1], "v8"));

	/* On a busy host, most of that time can pass while the guest does not run. */
	for (int i = 0; i < LEAST_SPINS || clock_ns(CLOCK_THREAD_CPUTIME_ID) < seconds * 1e9; i++)
		spin(1000000);
	return 0;
}
