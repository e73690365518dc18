// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_FLAGS on arm64, where it is decoded from the instruction.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <endian.h>
#include <stddef.h>

#include "simd_test.h"
#include "../kselftest_harness.h"

#define ADD_Z		0x04a20020	/* add z0.s, z1.s, z2.s */
#define FMLA_Z		0x65a20020	/* fmla z0.s, p0/m, z1.s, z2.s */
#define ZERO_ZA		0xc00800ff	/* zero {za} */
#define FMOPA		0x80812000	/* fmopa za0.s, p0/m, p1/m, z0.s, z1.s */
#define SMSTART_SM	0xd503437f
#define SMSTOP_SM	0xd503427f
#define NOP		0xd503201f

static const struct {
	const char *text;
	__u32 insn;
	__u64 flags;
} instructions[] = {
	{ "add x0, x1, x2", 0x8b020020, SCALAR },
	{ "fadd d0, d1, d2", 0x1e622820, SCALAR },
	{ "scvtf d0, d1", 0x5e61d820, SCALAR },
	{ "ldr d0, [sp]", 0xfd4003e0, SCALAR },
	{ "add v0.8b, v1.8b, v2.8b", 0x0e228420, PLAIN(ASIMD, 64) },
	{ "ld1 {v0.8b}, [sp]", 0x0c4073e0, PLAIN(ASIMD, 64) },
	{ "fadd v0.4s, v1.4s, v2.4s", 0x4e22d420, PLAIN(ASIMD, 128) },
	{ "ldr q0, [sp]", 0x3dc003e0, PLAIN(ASIMD, 128) },
	{ "umull v0.8h, v1.8b, v2.8b", 0x2e22c020, PLAIN(ASIMD, 128) },
	{ "aese v0.16b, v1.16b", 0x4e284820, PLAIN(ASIMD, 128) },
};

/* The flags of @insn, when it runs after two others. */
static __u64 flags_after(__u32 first, __u32 second, __u32 insn)
{
	__u32 code[] = { htole32(first), htole32(second), htole32(insn) };

	return flags_in((struct code){ code, sizeof(code) }, 2 * sizeof(*code));
}

static __u64 flags_of(__u32 insn)
{
	return flags_after(NOP, NOP, insn);
}

TEST(instruction_sets)
{
	for (size_t i = 0; i < ARRAY_SIZE(instructions); i++) {
		EXPECT_EQ(instructions[i].flags, flags_of(instructions[i].insn))
			TH_LOG("%s", instructions[i].text);
	}
}

/* Ask for a vector length in bytes. Returns the one granted, in bits, or 0. */
static int set_vl(int option, int bytes)
{
	int ret = prctl(option, bytes);

	return ret < 0 ? 0 : (ret & PR_SVE_VL_LEN_MASK) * 8;
}

TEST(sve_width_is_the_vector_length)
{
	for (int bytes = 16; bytes <= 256; bytes *= 2) {
		int bits = set_vl(PR_SVE_SET_VL, bytes);

		if (!bits)
			SKIP(return, "no SVE");
		EXPECT_EQ(PLAIN(SVE, bits), flags_of(ADD_Z));
		EXPECT_EQ(MASKED(SVE, bits), flags_of(FMLA_Z));
	}
}

TEST(streaming_mode)
{
	int streaming = set_vl(PR_SME_SET_VL, 128), normal = set_vl(PR_SVE_SET_VL, 32);

	if (!streaming)
		SKIP(return, "no SME");
	EXPECT_EQ(PLAIN(SME, streaming), flags_of(ZERO_ZA));
	EXPECT_EQ(MASKED(SME, streaming), flags_after(NOP, SMSTART_SM, FMOPA));
	EXPECT_EQ(PLAIN(SVE, streaming), flags_after(NOP, SMSTART_SM, ADD_Z));
	EXPECT_EQ(PLAIN(SVE, normal), flags_after(SMSTART_SM, SMSTOP_SM, ADD_Z));
}

#define AARCH32_BASE	0x10000

/* Returns the descriptor of a 32-bit program that spins for ever. */
static int aarch32_program(void)
{
	struct image {
		Elf32_Ehdr header;
		Elf32_Phdr segment;
		__u32 spin;
	} image = {
		.header = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
				     ELFCLASS32, ELFDATA2LSB, EV_CURRENT },
			.e_type = ET_EXEC,
			.e_machine = EM_ARM,
			.e_version = EV_CURRENT,
			.e_entry = AARCH32_BASE + offsetof(struct image, spin),
			.e_phoff = offsetof(struct image, segment),
			.e_flags = EF_ARM_EABI_VER5,
			.e_ehsize = sizeof(Elf32_Ehdr),
			.e_phentsize = sizeof(Elf32_Phdr),
			.e_phnum = 1,
		},
		.segment = {
			.p_type = PT_LOAD,
			.p_vaddr = AARCH32_BASE,
			.p_filesz = sizeof(image),
			.p_memsz = sizeof(image),
			.p_flags = PF_R | PF_X,
		},
		.spin = 0xeafffffe,	/* b . */
	};
	int fd = memfd_create("aarch32", 0);

	return write(fd, &image, sizeof(image)) == sizeof(image) ? fd : -1;
}

TEST(aarch32_is_not_decoded)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = 1000000,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_SIMD_FLAGS,
		.exclude_kernel = 1,
	};
	int program = aarch32_program(), fd, samples = 0;
	static struct ring ring;
	struct sample s;
	pid_t child;

	ASSERT_LE(0, program);
	ASSERT_EQ(0, event_errno(&attr));
	child = fork();
	ASSERT_LE(0, child);
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		fexecve(program, (char *[]){ "aarch32", NULL }, environ);
		_exit(1);
	}
	fd = event_open(&attr, child, -1, -1);
	if (fd >= 0)
		ASSERT_EQ(0, ring_map(&ring, fd, 4));

	while (samples < 20) {
		if (waitpid(child, NULL, WNOHANG))
			SKIP(return, "no AArch32");
		ASSERT_LE(0, fd);
		usleep(10000);
		while (ring_next_sample(&ring, &attr, &s)) {
			if (s.ip / getpagesize() == AARCH32_BASE / getpagesize()) {
				EXPECT_EQ(0, s.simd.val);
				samples++;
			}
		}
	}
	kill(child, SIGKILL);
}

TEST_HARNESS_MAIN
