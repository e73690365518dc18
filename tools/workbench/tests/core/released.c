// SPDX-License-Identifier: GPL-2.0
/*
 * A program of the first release. It takes that header's numbers and layouts from here, and
 * not from the tests' library, and today's header has to agree with them.
 */
#include <assert.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <linux/perf_event.h>

#define IS(name, value) static_assert((name) == (value), #name)

IS(PERF_TYPE_SYNTH_FIRST, 0x80000000);
IS(PERF_TYPE_SYNTH_LAST, 0xffffffff);
IS(PERF_SAMPLE_TGID, 1 << 30);
IS(PERF_SAMPLE_SIMD_FLAGS, 1 << 29);
IS(PERF_SAMPLE_BRANCH_CYCLES_SUM, 1 << 30);
IS(PERF_SIMD_ISA_SVE, 1);
IS(PERF_SIMD_ISA_SME, 2);
IS(PERF_SIMD_ISA_ASIMD, 3);
IS(PERF_SIMD_ISA_MMX, 16);
IS(PERF_SIMD_ISA_SSE, 17);
IS(PERF_SIMD_ISA_AVX, 18);
IS(PERF_SIMD_ISA_AVX512, 19);
IS(PERF_SIMD_ISA_AMX, 20);
IS(PERF_SIMD_PRED_PARTIAL, 1);
IS(PERF_SIMD_PRED_EMPTY, 2);
IS(PERF_SIMD_PRED_FULL, 3);
IS(PERF_SIMD_PRED_NONE, 4);
IS(PERF_SIMD_SOURCE_HW, 1);
IS(PERF_SIMD_SOURCE_DECODED, 2);
IS(PERF_SIMD_ISA_MASK, 0xff);
IS(PERF_SIMD_PRED_MASK, 0xf00);
IS(PERF_SIMD_SOURCE_MASK, 0xf000);
IS(PERF_SIMD_WIDTH_MASK, 0xffff0000);

struct released_sample {
	struct perf_event_header header;
	__u64 time, addr;
	__u32 tgid, tid;
	__u64 pid_ns;
	union perf_simd_flags simd;
};

IS(sizeof(struct released_sample), 48);

static __u64 now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_REALTIME, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static int gets_its_sample(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE, .size = PERF_ATTR_SIZE_VER8,
		.config = PERF_COUNT_SW_PAGE_FAULTS, .sample_period = 1,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | 3 << 29,
		.exclude_kernel = 1, .use_clockid = 1, .clockid = CLOCK_REALTIME,
	};
	int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0), size = getpagesize();
	struct perf_event_mmap_page *ring = mmap(NULL, 9 * size, PROT_WRITE, MAP_SHARED, fd, 0);
	int *page = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	__u64 before = now(), after, head;
	struct stat ns;
	int found = 0;

	if (ring == MAP_FAILED || stat("/proc/self/ns/pid", &ns))
		return 0;
	__atomic_store_n(page, 1, __ATOMIC_SEQ_CST);
	after = now();
	head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);

	for (__u64 at = 0; at < head; at += sizeof(struct released_sample)) {
		const struct released_sample *s = (void *)ring + size + at;

		/* It did not ask for any other record, or any further field. */
		if (s->header.type != PERF_RECORD_SAMPLE || s->header.size != sizeof(*s))
			return 0;
		found += s->addr == (unsigned long)page && s->time >= before && s->time <= after &&
			 s->tgid == getpid() && s->tid == getpid() && s->pid_ns == ns.st_ino &&
			 s->simd.val == 0x2000 && s->simd.source == 2;
	}
	return found == 1;
}

int main(void)
{
	int ok = gets_its_sample();

	printf("1..1\n%s 1 gets_its_sample\n", ok ? "ok" : "not ok");
	return !ok;
}
