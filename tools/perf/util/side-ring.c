// SPDX-License-Identifier: GPL-2.0
/* A ring buffer for perf record's own use, beside those of the recording. */
#include "side-ring.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/perf_event.h>

#include "../perf-sys.h"

/*
 * Open @attr on the calling thread, and map its buffer. Other events can write to that: it
 * does not hang up when their tasks exit. Returns the descriptor, or -errno.
 */
int side_ring__open(struct perf_mmap *ring, struct perf_event_attr *attr, struct perf_cpu cpu,
		    int max_pages)
{
	struct perf_mmap_param param = { .prot = PROT_READ | PROT_WRITE };
	int fd = sys_perf_event_open(attr, 0, cpu.cpu, -1, PERF_FLAG_FD_CLOEXEC), err;

	if (fd < 0)
		return -errno;

	perf_mmap__init(ring, NULL, /*overwrite=*/false, NULL);
	ring->flush = 1;
	/* An unprivileged user has little locked memory left beside the recording's buffers. */
	for (int pages = geteuid() ? max_pages / 8 ?: 1 : max_pages; pages; pages /= 2) {
		param.mask = pages * page_size - 1;
		if (!perf_mmap__mmap(ring, &param, fd, cpu)) {
			refcount_set(&ring->refcnt, 2);
			return fd;
		}
	}
	err = -errno;
	close(fd);
	return err;
}
