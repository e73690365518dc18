// SPDX-License-Identifier: GPL-2.0
/* Samples of a KVM guest have its vCPU thread's ids, and say nothing of its instructions. */
#define _GNU_SOURCE

#include <asm/kvm.h>
#include <linux/kvm.h>
#include <stddef.h>

#include "../kselftest_harness.h"
#include "perf_test_task.h"

#define ROUNDS		20000
#define WANTED		50
#define MAX_RUNS	20000
#define GUEST_SIZE	0x10000
#define CORE_REG(name)	(KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE | \
			 KVM_REG_ARM_CORE_REG(regs.name))

/* Adds vectors x0 times, and then leaves the guest with a store outside its memory. */
ASM_LABEL(guest);
ASM_LABEL(guest_end);
asm(".pushsection .text; .globl guest, guest_end\n"
	"guest: mov x1, #3 << 20; msr cpacr_el1, x1; isb\n"
	"0: mov x2, x0\n"
	"1: .rept 30; add v0.4s, v0.4s, v0.4s; .endr; subs x2, x2, #1; b.ne 1b\n"
	"str x2, [x1]; b 0b\n"
	"guest_end: .popsection");

static struct ring ring;
static struct perf_event_attr attr;
static char *memory;

static int set_register(int vcpu, __u64 id, __u64 value)
{
	struct kvm_one_reg reg = { .id = id, .addr = (__u64)&value };

	return ioctl(vcpu, KVM_SET_ONE_REG, &reg);
}

/* The guest's addresses are valid in the host too, and hold the same instructions there. */
static int make_vcpu(void)
{
	struct kvm_userspace_memory_region region = { .memory_size = GUEST_SIZE };
	int kvm = open("/dev/kvm", O_RDWR), vm = ioctl(kvm, KVM_CREATE_VM, 0), vcpu;
	struct kvm_vcpu_init init;

	memory = mmap((void *)0x40000000, GUEST_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
		      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
	memcpy(memory, guest, guest_end - guest);
	region.guest_phys_addr = (__u64)memory;
	region.userspace_addr = (__u64)memory;
	if (ioctl(vm, KVM_SET_USER_MEMORY_REGION, &region) ||
	    ioctl(vm, KVM_ARM_PREFERRED_TARGET, &init))
		return -1;

	vcpu = ioctl(vm, KVM_CREATE_VCPU, 0);
	if (ioctl(vcpu, KVM_ARM_VCPU_INIT, &init) ||
	    set_register(vcpu, CORE_REG(pc), (__u64)memory) ||
	    set_register(vcpu, CORE_REG(regs[0]), ROUNDS))
		return -1;
	return vcpu;
}

/* Returns the number of the first check that fails. */
static long profile_guest(void)
{
	int vcpu = make_vcpu(), fd = event_open(&attr, 0, -1, -1), in_guest = 0;
	struct lasting_ids lasting = own_lasting_ids();
	struct mark ids = own_ids();
	struct sample s;

	if (vcpu < 0 || fd < 0 || ring_map(&ring, fd, 16))
		return 1;

	for (int run = 0; run < MAX_RUNS && in_guest < WANTED; run++) {
		if (ioctl(vcpu, KVM_RUN, 0))
			return 2;
		while (ring_next_sample(&ring, &attr, &s)) {
			if (!has_ids(&s, ids) || !has_lasting_ids(&s, lasting))
				return 3;
			if (sample_cpumode(&s) != PERF_RECORD_MISC_GUEST_KERNEL)
				continue;
			if (s.simd.val || s.op.val)
				return 4;
			in_guest += s.ip - (__u64)memory < (__u64)(guest_end - guest);
		}
	}
	return in_guest < WANTED ? 5 : 0;
}

static void *vcpu_thread(void *unused)
{
	return (void *)profile_guest();
}

static int virtual_machine(long unused)
{
	pthread_t thread;
	void *result;

	if (pthread_create(&thread, NULL, vcpu_thread, NULL) || pthread_join(thread, &result))
		return 6;
	return (long)result;
}

FIXTURE(kvm) {};

FIXTURE_VARIANT(kvm) {
	__u32 type;
	__u64 config;
};

FIXTURE_VARIANT_ADD(kvm, cycles) { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES };
FIXTURE_VARIANT_ADD(kvm, cpu_clock) { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK };

FIXTURE_SETUP(kvm)
{
	if (geteuid() || access("/dev/kvm", W_OK))
		SKIP(return, "needs root and KVM");
	attr = (struct perf_event_attr){
		.type		= variant->type,
		.config		= variant->config,
		.sample_period	= 2000003,
		.sample_type	= PERF_SAMPLE_IP | PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS |
				  PERF_SAMPLE_TASK_ID | PERF_SAMPLE_SIMD_OP,
	};
}

FIXTURE_TEARDOWN(kvm)
{
}

TEST_F(kvm, vcpu_thread_in_a_container)
{
	EXPECT_EQ(0, in_container(0, virtual_machine, 0));
}

TEST_HARNESS_MAIN
