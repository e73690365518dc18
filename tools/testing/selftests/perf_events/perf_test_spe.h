/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of spe_sample_0 share. */
#ifndef PERF_TEST_SPE_H
#define PERF_TEST_SPE_H

#include <linux/const.h>

#include "perf_test.h"

/* The config bits of arm_spe_N. */
#define SPE_TS_ENABLE		_BITULL(0)
#define SPE_PA_ENABLE		_BITULL(1)
#define SPE_PCT_ENABLE		_BITULL(2)
#define SPE_JITTER		_BITULL(16)
#define SPE_BRANCH_FILTER	_BITULL(32)
#define SPE_LOAD_FILTER		_BITULL(33)
#define SPE_STORE_FILTER	_BITULL(34)
#define SPE_DISCARD		_BITULL(35)

/* The hardware samples one operation in period + 1, which 3 must not divide. */
#define SPE_PERIOD		1024
/* Not throttled at up to 6e9 operations a second. */
#define SPE_SLOW_PERIOD		65536

/* Tests skip without the hardware. With it, the lack of spe_sample_0 is a failure. */
static inline bool have_spe(void)
{
	return pmu_type("arm_spe_0") >= 0;
}

/* Disabled, and for user mode only. */
static inline struct perf_event_attr spe_attr(__u64 config, __u64 sample_type)
{
	return (struct perf_event_attr){
		.type		= pmu_type("spe_sample_0"),
		.config		= config,
		.sample_period	= SPE_PERIOD,
		.sample_type	= PERF_SAMPLE_IP | sample_type,
		.disabled	= 1,
		.exclude_kernel	= 1,
	};
}

static inline struct perf_event_attr spe_aux_attr(void)
{
	struct perf_event_attr attr = spe_attr(0, 0);

	attr.type = pmu_type("arm_spe_0");
	return attr;
}

static inline struct perf_event_attr spe_dummy_attr(void)
{
	return (struct perf_event_attr){
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_DUMMY,
		.disabled	= 1,
		.exclude_kernel	= 1,
	};
}

/* Open an event and map its buffer. Returns the descriptor, or -errno. */
static inline int spe_open(struct perf_event_attr *attr, pid_t pid, int cpu, struct ring *ring,
			   size_t pages)
{
	int fd = event_open(attr, pid, cpu, -1);

	return fd < 0 ? fd : ring_map(ring, fd, pages) ?: fd;
}

/* Give an arm_spe_0 event with a mapped ring its AUX area. */
static inline const __u8 *spe_map_aux(struct ring *ring, int fd, size_t pages)
{
	void *aux;

	ring->page->aux_offset = ring->length;
	ring->page->aux_size = pages * getpagesize();
	aux = mmap(NULL, ring->page->aux_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		   ring->length);
	return aux == MAP_FAILED ? NULL : aux;
}

/*
 * name(rounds, data) runs setup, then a loop of three instructions of which the
 * first, at name_ip, is insn, then cleanup. The arguments are in x0 and x1.
 */
#define SPE_LOOP(name, setup, insn, cleanup)				\
	void name(long rounds, const void *data);			\
	extern const char name##_ip[];					\
	asm(".pushsection .text\n.balign 4\n"				\
	    ".arch_extension sve\n.arch_extension sme\n"		\
	    ".globl " #name ", " #name "_ip\n"				\
	    #name ":\n" setup "\n"					\
	    #name "_ip:\n" insn "\n"					\
	    "subs x0, x0, #1\nb.ne " #name "_ip\n"			\
	    cleanup "\nret\n.popsection")

#define SPE_LOOP_INSNS	3

/* The address that a load is from says who ran it, or when. */
SPE_LOOP(load, "", "ldr x2, [x1]", "");

/* load(spe_rounds(n), ...) gives about n samples at load_ip. */
static inline long spe_rounds(long samples)
{
	return samples * (SPE_PERIOD + 1);
}

static inline bool sample_at(const struct sample *s, const char *ip)
{
	return s->ip == (unsigned long)ip;
}

#endif /* PERF_TEST_SPE_H */
