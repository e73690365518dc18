/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sampling one exact instruction, with an execute breakpoint.
 *
 * A breakpoint fires before its instruction runs, and code always ends in a
 * signal here. So the CPU need not have the instruction, and the instruction
 * may clobber any register.
 */
#ifndef SIMD_TEST_H
#define SIMD_TEST_H

#include <setjmp.h>
#include <signal.h>
#include <stdint.h>

#include <linux/hw_breakpoint.h>

#include "perf_test_pmu.h"

/* Expected words, with the numbers of the ABI rather than the header's names. */
enum { SVE = 1, SME = 2, ASIMD = 3, MMX = 16, SSE = 17, AVX = 18, AVX512 = 19, AMX = 20 };

#define SCALAR			0x2000ULL
#define MASKED(isa, width)	(SCALAR | (isa) | (__u64)(width) << 16)
#define PLAIN(isa, width)	(MASKED(isa, width) | 0x400)
/* The test could not take its sample. */
#define NO_SAMPLE		(~0ULL)

struct code {
	const void *bytes;
	size_t size;
};

#define CODE(string)		((struct code){ string, sizeof(string) - 1 })
#define TEXT_PAGES		2

#if defined(__x86_64__) || defined(__i386)
#define HAS_DECODER	1
#define TRAP_BYTE	0xf4				/* hlt */
#define VECTOR_INSN	"\x0f\x58\xc1"			/* addps xmm0, xmm1 */
#define VECTOR_FLAGS	PLAIN(SSE, 128)
#define SCALAR_INSN	"\xf2\x0f\x58\xc1"		/* addsd xmm0, xmm1 */
#define JUMP_TO_NEXT	"\xeb\x00"
#define RETURN_INSN	"\xc3"
#define BREAKPOINT_LEN	HW_BREAKPOINT_LEN_8
#else
#ifdef __aarch64__
#define HAS_DECODER	1
#else
#define HAS_DECODER	0
#endif
#define TRAP_BYTE	0x00				/* udf */
#define VECTOR_INSN	"\x00\xd4\x21\x4e"		/* fadd v0.4s, v0.4s, v1.4s */
#define VECTOR_FLAGS	PLAIN(ASIMD, 128)
#define SCALAR_INSN	"\x00\x28\x61\x1e"		/* fadd d0, d0, d1 */
#define JUMP_TO_NEXT	"\x01\x00\x00\x14"
#define RETURN_INSN	"\xc0\x03\x5f\xd6"
#define BREAKPOINT_LEN	HW_BREAKPOINT_LEN_4
#endif

/* Resident pages full of traps, below 4 GiB on x86. Exits if there is no memory. */
static inline char *text_map(void)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS;
	size_t size = TEXT_PAGES * getpagesize();
	char *text;

#ifdef __x86_64__
	flags |= MAP_32BIT;
#endif
	text = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC, flags, -1, 0);
	if (text == MAP_FAILED) {
		perror("mmap");
		exit(1);
	}
	return memset(text, TRAP_BYTE, size);
}

/* Returns the address after the code. */
static inline char *text_put(char *at, struct code code)
{
	memcpy(at, code.bytes, code.size);
	__builtin___clear_cache(at, at + code.size);
	return at + code.size;
}

static sigjmp_buf trapped;

static inline void leave_code(int signal)
{
	siglongjmp(trapped, 1);
}

static inline void catch_traps(void)
{
	struct sigaction action = { .sa_handler = leave_code, .sa_flags = SA_ONSTACK };
	static char stack[1 << 18];

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	sigaction(SIGILL, &action, NULL);
	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGBUS, &action, NULL);
}

/* Let a fault of the test itself end it again. */
static inline void release_traps(void)
{
	signal(SIGILL, SIG_DFL);
	signal(SIGSEGV, SIG_DFL);
	signal(SIGBUS, SIG_DFL);
}

static inline void run_until_trap(const void *entry)
{
	catch_traps();
	if (!sigsetjmp(trapped, 1))
		((void (*)(void))entry)();
	release_traps();
}

static inline bool is_readable(const char *address)
{
	catch_traps();
	if (sigsetjmp(trapped, 1)) {
		release_traps();
		return false;
	}
	__atomic_load_n(address, __ATOMIC_SEQ_CST);
	release_traps();
	return true;
}

static inline struct perf_event_attr breakpoint_attr(const void *address, __u64 sample_type)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.bp_type = HW_BREAKPOINT_X,
		.bp_addr = (uintptr_t)address,
		.bp_len = BREAKPOINT_LEN,
		.sample_period = 1,
		.exclude_kernel = 1,
	};

	/* x86 wants the size of the kernel's long, whatever the task's is. */
	if (event_errno(&attr) == EINVAL)
		attr.bp_len = HW_BREAKPOINT_LEN_4;
	attr.sample_type = sample_type;
	return attr;
}

static inline struct perf_event_attr fault_attr(void)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_SIMD_FLAGS,
		.exclude_kernel = 1,
	};
}

/* Run from @entry, and get the fixed-size fields of the first sample at @ip. */
static inline bool sample_of_event(struct perf_event_attr *attr, const void *entry, const void *ip,
				   struct sample *s)
{
	int fd = event_open(attr, 0, -1, -1);
	static struct ring ring;
	bool found = false;

	if (fd < 0 || ring_map(&ring, fd, 1)) {
		fprintf(stderr, "# cannot sample: %s\n", strerror(errno));
		return false;
	}
	run_until_trap(entry);
	while (!found && ring_next_sample(&ring, attr, s))
		found = s->ip == (uintptr_t)ip || !(attr->sample_type & PERF_SAMPLE_IP);
	ring_unmap(&ring);
	close(fd);
	return found;
}

static inline __u64 flags_of_event(struct perf_event_attr *attr, const void *entry, const void *ip)
{
	struct sample s;

	return sample_of_event(attr, entry, ip, &s) ? s.simd.val : NO_SAMPLE;
}

static inline __u64 flags_from(const void *entry, const void *ip)
{
	struct perf_event_attr attr = breakpoint_attr(ip, PERF_SAMPLE_IP | PERF_SAMPLE_SIMD_FLAGS);

	return flags_of_event(&attr, entry, ip);
}

static inline __u64 flags_at(const void *ip)
{
	return flags_from(ip, ip);
}

/* The simd_flags of the instruction at @offset in some code. */
static inline __u64 flags_in(struct code code, size_t offset)
{
	char *text = text_map();
	__u64 flags;

	text_put(text, code);
	flags = flags_from(text, text + offset);
	munmap(text, TEXT_PAGES * getpagesize());
	return flags;
}

#endif /* SIMD_TEST_H */
