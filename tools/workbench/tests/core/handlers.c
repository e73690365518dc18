// SPDX-License-Identifier: GPL-2.0
/*
 * What happens on an overflow besides the record: BPF programs, signals, the limit of
 * PERF_EVENT_IOC_REFRESH, and the mapped page. The series must leave these as they are.
 */
#include <signal.h>
#include <stddef.h>
#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>

#include "../kselftest.h"
#include "perf_test_pmu.h"

#define PERIOD		100003
#define PERIODS		50

static struct ring ring;
static int traps;

static void on_trap(int number)
{
	traps++;
}

static int load(const struct bpf_insn *code, size_t size)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = BPF_PROG_TYPE_PERF_EVENT;
	attr.insn_cnt = size / sizeof(*code);
	attr.insns = (unsigned long)code;
	attr.license = (unsigned long)"GPL";
	return syscall(__NR_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

static struct perf_event_attr sampled(int precise, clockid_t clock)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_INSTRUCTIONS,
		.sample_period = PERIOD, .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
		.precise_ip = precise, .exclude_kernel = 1, .disabled = 1,
		.use_clockid = 1, .clockid = clock,
	};
}

/* Runs for over PERIODS periods after this ioctl. Returns the samples, or -1. */
static int samples(struct perf_event_attr attr, int program, unsigned long request, int arg)
{
	int fd = event_open(&attr, 0, -1, -1), count = 0;
	struct sample s;

	if (fd < 0 || ring_map(&ring, fd, 16) ||
	    (program && ioctl(fd, PERF_EVENT_IOC_SET_BPF, program)) || ioctl(fd, request, arg))
		return -1;

	/* The system calls leave their traces on the kernel's stacks. */
	for (int i = 0; i < PERIODS; i++) {
		for (int n = 0; n < PERIOD / 2; n++)
			asm volatile("");
		access("/proc/self/stat", R_OK);
	}
	event_disable(fd);
	while (ring_next_sample(&ring, &attr, &s))
		count++;
	ring_unmap(&ring);
	close(fd);
	return count;
}

static void check_precise(const char *name, clockid_t clock)
{
	const struct bpf_insn drop[] = { { BPF_ALU64 | BPF_MOV | BPF_K }, { BPF_JMP | BPF_EXIT } };
	struct perf_event_attr attr = sampled(2, clock);
	int count;

	ksft_test_result(!samples(attr, load(drop, sizeof(drop)), PERF_EVENT_IOC_ENABLE, 0),
			 "%s: BPF drops every sample\n", name);
	count = samples(attr, 0, PERF_EVENT_IOC_REFRESH, 3);
	ksft_test_result(count == 3, "%s: three samples after a refresh by three\n", name);

	attr.sigtrap = 1;
	attr.remove_on_exec = 1;
	traps = 0;
	count = samples(attr, 0, PERF_EVENT_IOC_ENABLE, 0);
	ksft_test_result(count >= PERIODS && traps == count,
			 "%s: a signal for each sample\n", name);
}

static bool may_use_rdpmc(struct perf_event_attr attr)
{
	int fd = event_open(&attr, 0, -1, -1);
	struct perf_event_mmap_page *page = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);

	return page != MAP_FAILED && !event_enable(fd) && page->cap_user_rdpmc && page->index &&
	       !event_disable(fd);
}

int main(int argc, char **argv)
{
	/* It keeps a sample only if that has a data address. */
	const struct bpf_insn if_address[] = {
		{ BPF_LDX | BPF_MEM | BPF_DW, 2, 1, offsetof(struct bpf_perf_event_data, addr) },
		{ BPF_ALU64 | BPF_MOV | BPF_K },
		{ BPF_JMP | BPF_JEQ | BPF_K, 2, 0, 1, 0 },
		{ BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 },
		{ BPF_JMP | BPF_EXIT },
	};
	bool has_pebs = argc > 1;

	ksft_print_header();
	ksft_set_plan(has_pebs ? 8 : 1);
	signal(SIGTRAP, on_trap);
	ksft_test_result(!samples(sampled(0, CLOCK_MONOTONIC), load(if_address, sizeof(if_address)),
				  PERF_EVENT_IOC_ENABLE, 0), "stock: BPF reads no data address\n");
	if (has_pebs) {
		check_precise("stock clock", CLOCK_MONOTONIC);
		check_precise("wall clock", CLOCK_REALTIME);
		ksft_test_result(may_use_rdpmc(sampled(2, CLOCK_MONOTONIC)),
				 "stock clock: RDPMC\n");
	}
	ksft_finished();
}
