// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: chase KIB STEPS, to follow pointers at random through that much memory,
 * or chase share, for two threads that write to one line.
 */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#define LINE	64

static long shared_line[LINE / sizeof(long)] __attribute__((__aligned__(LINE)));

static __attribute__((__noipa__)) void *follow(void **at, long steps)
{
	while (steps--)
		at = *at;
	return at;
}

static void *bounce(void *arg)
{
	long cpu = (long)arg;
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	/* They take turns, so that the line moves however the host runs the vCPUs. */
	for (long turn = cpu; turn < 4000; turn += 2) {
		while (__atomic_load_n(&shared_line[0], __ATOMIC_RELAXED) != turn)
			;
		__atomic_store_n(&shared_line[0], turn + 1, __ATOMIC_RELAXED);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	size_t lines = atol(argv[1]) * 1024 / LINE;
	pthread_t other;
	char *memory;

	if (!lines) {
		pthread_create(&other, NULL, bounce, (void *)1);
		bounce(0);
		return pthread_join(other, NULL);
	}

	/* With a power of two of lines, this visits all of them. */
	memory = aligned_alloc(LINE, lines * LINE);
	for (size_t i = 0; i < lines; i++)
		*(void **)(memory + i * LINE) = memory + (i * 40501 + 12345) % lines * LINE;
	return !follow((void **)memory, atol(argv[2]));
}
