// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: chase KIB STEPS, to follow pointers at random through that much memory,
 * or chase share, for two threads that write to the same lines.
 */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>

#define LINE		64
#define SHARED_LINES	1000
#define TURNS		200

static _Alignas(LINE) long shared[SHARED_LINES][LINE / sizeof(long)];
static sem_t turns[2];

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
	/* They take turns, so that the lines move however the host runs the vCPUs. */
	for (int turn = 0; turn < TURNS; turn++) {
		sem_wait(&turns[cpu]);
		for (int line = 0; line < SHARED_LINES; line++)
			shared[line][cpu]++;
		sem_post(&turns[!cpu]);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	size_t lines = atol(argv[1]) * 1024 / LINE;
	pthread_t other;
	char *memory;

	if (!lines) {
		sem_init(&turns[0], 0, 1);
		sem_init(&turns[1], 0, 0);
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
