/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The program that `make run` profiles: it renders the Mandelbrot set, blurs
 * the picture and checksums it, over and over, in each of its threads.
 */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <err.h>
#include <pthread.h>

#include "perf_test.h"

#define WORKLOAD_THREADS	3
/* No multiple of a vector length, so that rows end in a partly filled vector. */
#define WORKLOAD_WIDTH		37
#define WORKLOAD_HEIGHT		24

/* Each stays a function of its own, under its own name. */
#define WORKLOAD_STAGE	__attribute__((__noipa__))
#ifdef __aarch64__
#define WORKLOAD_VECTOR	__attribute__((__optimize__("O3"), __target__("+sve")))
#else
#define WORKLOAD_VECTOR	__attribute__((__optimize__("O3")))
#endif

WORKLOAD_STAGE static void render(int *row, float y)
{
	for (int x = 0; x < WORKLOAD_WIDTH; x++) {
		float c = 3.0f * x / WORKLOAD_WIDTH - 2, re = 0, im = 0;
		int n;

		for (n = 0; n < 8 && re * re + im * im < 4; n++) {
			float next = re * re - im * im + c;

			im = 2 * re * im + y;
			re = next;
		}
		row[x] = n << 8;
	}
}

WORKLOAD_STAGE WORKLOAD_VECTOR static void blur(int *restrict to, const int *from, int width)
{
	for (int x = 1; x < width - 1; x++)
		to[x] = (from[x - 1] + 2 * from[x] + from[x + 1]) >> 2;
}

WORKLOAD_STAGE static __u32 checksum(__u32 crc, const int *row)
{
	for (int x = 0; x < WORKLOAD_WIDTH; x++) {
		crc ^= row[x];
		for (int bit = 0; bit < 12; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	}
	return crc;
}

/* Work in the calling thread for this much CPU time. */
static inline __u32 workload_work(__u64 ns)
{
	__u64 end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + ns;
	int row[2][WORKLOAD_WIDTH] = {};
	__u32 crc = 0;

	while (clock_ns(CLOCK_THREAD_CPUTIME_ID) < end) {
		for (int y = 0; y < WORKLOAD_HEIGHT; y++) {
			render(row[0], 2.0f * y / WORKLOAD_HEIGHT - 1);
			for (int pass = 0; pass < 16; pass++)
				blur(row[!(pass & 1)], row[pass & 1], WORKLOAD_WIDTH);
			crc = checksum(crc, row[0]);
		}
	}
	return crc;
}

static inline void *workload_thread(void *ns)
{
	workload_work(*(__u64 *)ns);
	return NULL;
}

/* Work in WORKLOAD_THREADS new threads, each for this much CPU time. */
static inline void workload_run(__u64 ns)
{
	pthread_t threads[WORKLOAD_THREADS];

	for (int i = 0; i < WORKLOAD_THREADS; i++)
		if (pthread_create(&threads[i], NULL, workload_thread, &ns))
			errx(1, "cannot start a thread");
	for (int i = 0; i < WORKLOAD_THREADS; i++)
		pthread_join(threads[i], NULL);
}

#endif /* WORKLOAD_H */
