/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The nearest that BPF gets to a sample with IP, TID, TIME, CPU and TGID, at its
 * cheapest: it knows the pid namespace in advance, takes TAI for the wall clock,
 * and wakes nobody.
 */
#ifndef BPF_SAMPLER_H
#define BPF_SAMPLER_H

#include <err.h>
#include <stddef.h>
#include <sys/stat.h>

#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>

#include "perf_test.h"

#ifdef __aarch64__
#define CTX_IP	offsetof(struct bpf_perf_event_data, regs.pc)
#else
#define CTX_IP	offsetof(struct bpf_perf_event_data, regs.rip)
#endif

#define MOV_REG(to, from)	{ BPF_ALU64 | BPF_MOV | BPF_X, to, from }
#define MOV_IMM(to, value)	{ BPF_ALU | BPF_MOV | BPF_K, to, 0, 0, value }
/* An empty instruction has to follow. */
#define MOV_MAP(to, map)	{ BPF_LD | BPF_DW | BPF_IMM, to, BPF_PSEUDO_MAP_FD, 0, map }
#define CALL(helper)		{ BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_##helper }
/* Register 7 holds the record. */
#define STORE(word, from)	{ BPF_STX | BPF_MEM | BPF_DW, 7, from, 8 * (word) }

struct bpf_sampler {
	/* The ring buffer's producer position. */
	const unsigned long *produced;
};

static inline int bpf_must(int command, union bpf_attr *attr)
{
	int fd = syscall(__NR_bpf, command, attr, sizeof(*attr));

	if (fd < 0)
		err(1, "bpf command %d", command);
	return fd;
}

static inline int bpf_map(int type, int key_size, int value_size, int entries)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.map_type = type;
	attr.key_size = key_size;
	attr.value_size = value_size;
	attr.max_entries = entries;
	return bpf_must(BPF_MAP_CREATE, &attr);
}

static inline int bpf_load(const struct bpf_insn *insns, size_t size)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = BPF_PROG_TYPE_PERF_EVENT;
	attr.insns = (unsigned long)insns;
	attr.insn_cnt = size / sizeof(*insns);
	attr.license = (unsigned long)"GPL";
	return bpf_must(BPF_PROG_LOAD, &attr);
}

static inline int bpf_sampler_load(int map, const struct stat *ns)
{
	const struct bpf_insn insns[] = {
		MOV_REG(6, 1),
		MOV_MAP(1, map), {}, MOV_IMM(2, 48), MOV_IMM(3, 0), CALL(ringbuf_reserve),
		{ BPF_JMP | BPF_JNE | BPF_K, 0, 0, 1 }, { BPF_JMP | BPF_EXIT },
		MOV_REG(7, 0),
		{ BPF_LDX | BPF_MEM | BPF_DW, 1, 6, CTX_IP }, STORE(0, 1),
		CALL(get_current_pid_tgid), STORE(1, 0),
		CALL(ktime_get_tai_ns), STORE(2, 0),
		CALL(get_smp_processor_id), STORE(3, 0),
		MOV_IMM(1, ns->st_dev), MOV_IMM(2, ns->st_ino), STORE(5, 2),
		MOV_REG(3, 7), { BPF_ALU64 | BPF_ADD | BPF_K, 3, 0, 0, 32 }, MOV_IMM(4, 8),
		CALL(get_ns_current_pid_tgid),
		MOV_REG(1, 7), MOV_IMM(2, BPF_RB_NO_WAKEUP), CALL(ringbuf_submit),
		/* Returning 0 keeps perf from writing a sample too. */
		MOV_IMM(0, 0), { BPF_JMP | BPF_EXIT },
	};

	return bpf_load(insns, sizeof(insns));
}

static inline void bpf_sampler_attach(struct bpf_sampler *sampler, int event)
{
	/* Enough for a whole measurement, so that nothing needs to read it. */
	int map = bpf_map(BPF_MAP_TYPE_RINGBUF, 0, 0, 1 << 20);
	struct stat ns;

	sampler->produced = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, map, getpagesize());
	if (sampler->produced == MAP_FAILED || stat("/proc/self/ns/pid", &ns) ||
	    ioctl(event, PERF_EVENT_IOC_SET_BPF, bpf_sampler_load(map, &ns)))
		err(1, "attaching the BPF program");
}

#endif /* BPF_SAMPLER_H */
