// SPDX-License-Identifier: GPL-2.0
/*
 * Prints, for many attributes that a stock kernel has, a hash of the records of a fixed
 * workload without their times and ids, and of all else that a program sees of the event:
 * its count, mapped page, wakeups and signals. It needs icount and norandmaps.
 */
#include <err.h>
#include <poll.h>
#include <signal.h>

#include "perf_test.h"

#define COMBINATIONS	240
#define VOLATILE	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | \
			 PERF_SAMPLE_STREAM_ID)
#define FIELDS		(VOLATILE | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU |	\
			 PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW |		\
			 PERF_SAMPLE_REGS_USER | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC |	\
			 PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_CGROUP |				\
			 PERF_SAMPLE_CODE_PAGE_SIZE | PERF_SAMPLE_TID | PERF_SAMPLE_READ |	\
			 PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_STACK_USER)
/* Those that PEBS can fill in later, so that it batches. */
#define BATCHED		(VOLATILE | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_CPU)

/* Each form of branch, in a frame of its own. The last frame pointer leads nowhere. */
ASM_FUNCTION(work, long rounds);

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

static int signals;

static void on_signal(int number)
{
	signals++;
}

static __u64 mix(__u64 hash, __u64 word)
{
	/* The kernel's text is not where stock's is. The markers of a call chain stay. */
	if (word >> 48 == 0xffff && word < PERF_CONTEXT_MAX)
		word = 0xffff;
	return (hash ^ word ^ hash >> 29) * 0x100000001b3;
}

/* The kernel takes a page fault for each prctl(). */
static void fault_in_kernel(void)
{
	size_t page = getpagesize();
	char *pages = mmap((void *)(1UL << 32), 6 * page, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);

	for (int i = 0; i < 6; i++)
		prctl(PR_GET_PDEATHSIG, pages + i * page);
}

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
		if (type & order[i] & PERF_SAMPLE_TID)
			*field -= getpid() * 0x100000001;
		field += !!(type & order[i]);
	}
	for (int i = 0; i < ring->record.header.size / sizeof(*words); i++)
		hash = mix(hash, words[i]);
	return hash;
}

/* A timer's tick would show in the records. The work is over long before the next one. */
static void wait_for_tick(void)
{
	struct timespec first, now;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &first);
	do
		clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	while (now.tv_nsec == first.tv_nsec);
}

/* Returns the hash, with the number of samples in its low byte, or the errno. */
static __u64 observe(struct perf_event_attr *attr)
{
	int fd = event_open(attr, 0, -1, -1), samples = 0;
	const struct perf_event_header *header;
	static struct ring ring;
	__u64 hash = 1;

	if (fd < 0)
		return -fd;
	if (ring_map(&ring, fd, 8))
		err(1, "mmap");

	signals = 0;
	/* A signal's delivery would put the kernel's own cycles in a branch stack. */
	fcntl(fd, F_SETFL, attr->branch_sample_type ? 0 : O_ASYNC);
	fcntl(fd, F_SETOWN, getpid());
	wait_for_tick();
	event_enable(fd);
	if (attr->exclude_kernel)
		work(2000);
	else
		fault_in_kernel();
	/* This shows whether records are held back. */
	hash = mix(hash, ring.page->data_head);
	hash = mix(hash, ring.page->capabilities);
	hash = mix(hash, ring.page->index);
	hash = mix(hash, ring.page->pmc_width);
	event_disable(fd);
	hash = mix(hash, event_count(fd));
	hash = mix(hash, poll(&(struct pollfd){ fd, POLLIN }, 1, 0));
	hash = mix(hash, signals);

	while ((header = ring_next(&ring)))
		if (header->type == PERF_RECORD_SAMPLE && samples++ < 4)
			hash = hash_record(hash, &ring, attr->sample_type);
	ring_unmap(&ring);
	close(fd);
	return hash << 8 | (samples < 4 ? samples : 4);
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

	signal(SIGIO, on_signal);
	for (int i = 0; i < COMBINATIONS; i++) {
		__u64 filter = i % 3 ? filters[i % (sizeof(filters) / sizeof(*filters))] : 0;
		struct perf_event_attr attr = {
			.config = PERF_COUNT_HW_INSTRUCTIONS,
			.sample_period = 4001 + i,
			.sample_type = (random() & FIELDS) |
				       (filter ? PERF_SAMPLE_BRANCH_STACK : 0),
			.sample_regs_user = REGISTERS,
			.sample_regs_intr = REGISTERS,
			.sample_stack_user = 16,
			.precise_ip = random() % 3 ? 0 : 2,
			.use_clockid = random() % 2,
			.clockid = CLOCK_MONOTONIC,
			.wakeup_events = random() % 3 ? 0 : 2,
			.exclude_kernel = 1,
			.disabled = 1,
		};

		if (attr.precise_ip && random() % 2)
			attr.sample_type &= BATCHED | PERF_SAMPLE_BRANCH_STACK;
		if (!filter && !attr.precise_ip && random() % 2) {
			attr.type = PERF_TYPE_SOFTWARE;
			attr.config = PERF_COUNT_SW_PAGE_FAULTS;
			attr.sample_period = 1;
			attr.exclude_kernel = 0;
			attr.exclude_user = 1;
			/* The end of the kernel's text has small pages, and it moves. */
			attr.sample_type &= ~PERF_SAMPLE_CODE_PAGE_SIZE;
		}
		if (filter)
			attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | filter |
						  (random() & PERF_SAMPLE_BRANCH_TYPE_SAVE);
		printf("%#llx/%#llx %llx\n", attr.sample_type, attr.branch_sample_type,
		       observe(&attr));
	}
	return 0;
}
