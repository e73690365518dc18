// SPDX-License-Identifier: GPL-2.0
/*
 * Prints, for many attributes that a stock kernel has, a hash of the records of a
 * fixed workload without their times and ids. It needs icount and norandmaps.
 */
#include <err.h>

#include "perf_test.h"

#define COMBINATIONS	240
#define TRIES		9
#define VOLATILE	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
			 PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)
#define FIELDS		(VOLATILE | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU |	\
			 PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW |		\
			 PERF_SAMPLE_REGS_USER | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC |	\
			 PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_CGROUP |				\
			 PERF_SAMPLE_CODE_PAGE_SIZE)

/* Each form of branch, in a frame of its own. The last frame pointer leads nowhere. */
void work(long rounds);

#ifdef __x86_64__
#define REGISTERS	0x120		/* di, ip */
asm(".pushsection .text\nwork: push %rbp\npush $0x1234\npush $0x10000\nmov %rsp, %rbp\n"
	"1: call 7f\ncall 2f\n2: pop %rax\n"
	"lea 8f(%rip), %r8\ncall *%r8\nlea 3f(%rip), %rax\nnotrack jmp *%rax\n"
	"3: bnd jmp 4f\n4: mov $2, %ecx\n5: loop 5b\n"
	"mov %cs, %eax\npush %rax\nlea 6f(%rip), %rax\npush %rax\nlretq\n"
	"6: .byte 0x2e, 0x2e, 0xeb, 0\ndec %rdi\n{disp32} jnz 1b\nadd $16, %rsp\npop %rbp\nret\n"
	"7: push %rbp\nmov %rsp, %rbp\ncall 8f\npop %rbp\nret\n8: rep ret\n.popsection");
#else
#define REGISTERS	0x100000001	/* x0, pc */
asm(".pushsection .text\n.balign 4\nwork: stp x29, x30, [sp, #-32]!\n"
	"mov x1, #0x10000\nstp x1, x1, [sp, #16]\nadd x29, sp, #16\n"
	"1: bl 7f\nadr x1, 8f\nblr x1\nadr x1, 3f\nbr x1\n3: b 4f\n4: cbnz x0, 5f\n"
	"5: subs x0, x0, #1\nb.ne 1b\nldp x29, x30, [sp], #32\nret\n"
	"7: stp x29, x30, [sp, #-16]!\nmov x29, sp\nbl 8f\nldp x29, x30, [sp], #16\n8: ret\n"
	".popsection");
#endif

static __u64 hash_record(__u64 hash, struct ring *ring, __u64 type)
{
	static const __u64 order[] = {
		PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP, PERF_SAMPLE_TID, PERF_SAMPLE_TIME,
		PERF_SAMPLE_ADDR, PERF_SAMPLE_ID, PERF_SAMPLE_STREAM_ID,
	};
	__u64 *words = ring->record.words, *field = words + 1;

	for (size_t i = 0; i < sizeof(order) / sizeof(*order); i++) {
		if (type & order[i] & VOLATILE)
			*field = 0;
		field += !!(type & order[i]);
	}
	for (int i = 0; i < ring->record.header.size / sizeof(*words); i++)
		hash = (hash ^ words[i] ^ hash >> 29) * 0x100000001b3;
	return hash;
}

/* Returns the hash, with the number of samples in its low byte, or the errno. */
static __u64 once(struct perf_event_attr *attr)
{
	int fd = event_open(attr, 0, -1, -1), samples = 0;
	const struct perf_event_header *header;
	static struct ring ring;
	__u64 hash = 1;

	if (fd < 0)
		return -fd;
	if (ring_map(&ring, fd, 8))
		err(1, "mmap");

	event_enable(fd);
	work(2000);
	event_disable(fd);

	while ((header = ring_next(&ring)))
		if (header->type == PERF_RECORD_SAMPLE && samples++ < 4)
			hash = hash_record(hash, &ring, attr->sample_type);
	ring_unmap(&ring);
	close(fd);
	return hash << 8 | (samples < 4 ? samples : 4);
}

/* A timer's tick shows in a branch stack, and the kernels have theirs at different points. */
static __u64 mostly(struct perf_event_attr *attr)
{
	__u64 leader = 0;

	for (int i = 0, lead = 0; i < TRIES; i++) {
		__u64 hash = once(attr);

		leader = lead ? leader : hash;
		lead += hash == leader ? 1 : -1;
	}
	return leader;
}

int main(void)
{
	static const __u64 filters[] = {
		0, PERF_SAMPLE_BRANCH_ANY, PERF_SAMPLE_BRANCH_ANY_CALL,
		PERF_SAMPLE_BRANCH_ANY_RETURN, PERF_SAMPLE_BRANCH_IND_CALL, PERF_SAMPLE_BRANCH_COND,
		PERF_SAMPLE_BRANCH_IND_JUMP, PERF_SAMPLE_BRANCH_CALL,
		PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_NO_TX,
		PERF_SAMPLE_BRANCH_COND | PERF_SAMPLE_BRANCH_ANY_CALL,
	};

	for (int i = 0; i < COMBINATIONS; i++) {
		__u64 filter = filters[i % (sizeof(filters) / sizeof(*filters))];
		struct perf_event_attr attr = {
			.config = PERF_COUNT_HW_INSTRUCTIONS,
			.sample_period = 4001 + i,
			.sample_type = (random() & FIELDS) |
				       (filter ? PERF_SAMPLE_BRANCH_STACK : 0),
			.sample_regs_user = REGISTERS,
			.exclude_kernel = 1,
			.disabled = 1,
		};

		if (filter)
			attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | filter |
						  (random() & PERF_SAMPLE_BRANCH_TYPE_SAVE);
		printf("%#llx/%#llx %llx\n", attr.sample_type, attr.branch_sample_type,
		       mostly(&attr));
	}
	return 0;
}
