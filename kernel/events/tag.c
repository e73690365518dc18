// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_TAG: say where an address space keeps its threads' tags, and copy one.
 */
#include <linux/bitfield.h>
#include <linux/mmap_lock.h>
#include <linux/percpu.h>
#include <linux/perf_event.h>
#include <linux/perf_tag.h>
#include <linux/pid_namespace.h>
#include <linux/ptrace.h>
#include <linux/sched/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include <asm/perf_tag.h>
#include <asm/tlb.h>

static_assert(PERF_SAMPLE_MAX <= PERF_SAMPLE_TAG,
	      "this kernel has another use for the value of PERF_SAMPLE_TAG");

#define SHAPE_FLAGS	(PERF_TAG_INDIRECT | PERF_TAG_SIZED)
#define SHAPE_SIZE	GENMASK_ULL(15, 2)
#define SHAPE_LENGTH_AT	GENMASK_ULL(31, 16)
#define SHAPE_CHANGES	GENMASK_ULL(63, 32)

/* One for each context that can interrupt another. */
static DEFINE_PER_CPU(u64, perf_tags[PERF_NR_CONTEXTS][PERF_TAG_MAX / sizeof(u64)]);

static bool source_is_valid(const struct perf_tag_source *source)
{
	if ((source->flags & ~SHAPE_FLAGS) || source->size > PERF_TAG_MAX)
		return false;

	if (!source->size)
		return true;

	return source->length_at + (source->flags & PERF_TAG_SIZED ? sizeof(u16) : 1) <=
	       source->size;
}

/* A source lets samples show memory, so setting it takes the right to read that. */
static struct mm_struct *get_target_mm(int pidfd)
{
	struct task_struct *task;
	struct mm_struct *mm;
	unsigned int flags;

	task = pidfd == -1 ? get_task_struct(current) : pidfd_get_task(pidfd, &flags);
	if (IS_ERR(task))
		return ERR_CAST(task);

	mm = mm_access(task, PTRACE_MODE_ATTACH_REALCREDS);
	put_task_struct(task);

	return mm == ERR_PTR(-EACCES) ? ERR_PTR(-EPERM) : mm ?: ERR_PTR(-ESRCH);
}

static void place_write(struct perf_tag_place *place, const struct perf_tag_source *source)
{
	u32 changes = FIELD_GET(SHAPE_CHANGES, place->shape) + 1;

	WRITE_ONCE(place->shape, 0);
	/* Pairs with B in perf_tag_read(): who sees the new offset drops the old shape. */
	smp_wmb();
	WRITE_ONCE(place->offset, source->offset);
	/* Pairs with A in perf_tag_read(): the new shape never gets the old offset. */
	smp_store_release(&place->shape, source->flags | FIELD_PREP(SHAPE_SIZE, source->size) |
			  FIELD_PREP(SHAPE_LENGTH_AT, source->length_at) |
			  FIELD_PREP(SHAPE_CHANGES, changes));
}

/* PR_SET_PERF_TAG */
int perf_tag_set_source(const void __user *user_source, unsigned long size, int pidfd)
{
	struct perf_tag_source source;
	struct mm_struct *mm;
	int err;

	if (size != sizeof(source))
		return -EINVAL;

	if (copy_from_user(&source, user_source, sizeof(source)))
		return -EFAULT;

	if (!source_is_valid(&source))
		return -EINVAL;

	mm = get_target_mm(pidfd);
	if (IS_ERR(mm))
		return PTR_ERR(mm);

	err = mmap_write_lock_killable(mm);
	if (!err) {
		place_write(&mm->perf_tag, &source);
		mmap_write_unlock(mm);
	}
	mmput(mm);

	return err;
}

/* Whether the thread pointer and the page tables are those of current's own thread. */
static __always_inline bool thread_is_itself(void)
{
	/*
	 * A worker has the thread pointer of its creator. Exit and exec tell
	 * other threads that they may reuse this one's memory.
	 */
	if ((current->flags & (PF_KTHREAD | PF_USER_WORKER | PF_EXITING | PF_VCPU)) ||
	    current->in_execve)
		return false;

	return !sched_is_switching() && !perf_guest_state() && nmi_uaccess_okay();
}

/* Returns the size of the tag, after which @to has zeros up to a whole word; or 0. */
static __always_inline unsigned int copy_tag(u64 *to, s64 offset, u64 shape)
{
	unsigned int size = FIELD_GET(SHAPE_SIZE, shape), left;
	bool compat = perf_tag_is_compat();
	unsigned long from = perf_tag_thread_pointer(compat) + offset;
	u64 tail;

	if (compat)
		from = (u32)from;

	if (shape & PERF_TAG_INDIRECT) {
		if (!user_access_begin((u64 __user *)from, sizeof(u64)))
			return 0;
		if (unlikely(compat))
			unsafe_get_user(from, (u32 __user *)from, fault);
		else
			unsafe_get_user(from, (u64 __user *)from, fault);
		user_access_end();
	}

	if (!from || !user_access_begin((void __user *)from, size))
		return 0;

	if (shape & PERF_TAG_SIZED) {
		u16 more;

		unsafe_get_user(more, (u16 __user *)(from + FIELD_GET(SHAPE_LENGTH_AT, shape)),
				fault);
		size = min_t(unsigned int, size + more, PERF_TAG_MAX);
		if (more && !access_ok((void __user *)from, size))
			goto fault;
	}

	for (left = size; left >= sizeof(u64); left -= sizeof(u64), from += sizeof(u64))
		unsafe_get_user(*to++, (u64 __user *)from, fault);

	/* The bytes behind a tag may be on a page that cannot be read. */
	if (left && size >= sizeof(u64)) {
		unsafe_get_user(tail, (u64 __user *)(from + left - sizeof(u64)), fault);
		left = BITS_PER_BYTE * (sizeof(u64) - left);
		*to = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? tail << left : tail >> left;
	} else if (left) {
		*to = 0;
		while (left--)
			unsafe_get_user(((u8 *)to)[left], (u8 __user *)(from + left), fault);
	}
	user_access_end();

	return size;

fault:
	user_access_end();
	return 0;
}

/**
 * perf_tag_read - copy current's tag for a sample
 * @event: the event that samples
 * @tag: set to the copy, which lasts until the next one in this context on this CPU
 *
 * Context: Any, including NMI, with preemption off. Brings no page in. Only
 * another thread that writes to the tag meanwhile can make it inconsistent.
 * Return: Its size; 0 if there is none, or none that @event may be shown.
 */
u64 perf_tag_read(struct perf_event *event, const u64 **tag)
{
	/* An inherited event has the namespace of whoever forked. */
	struct pid_namespace *ns = (event->parent ?: event)->ns;
	struct mm_struct *mm = current->mm;
	unsigned int size;
	u64 shape, *copy;
	s64 offset;

	if (!mm)
		return 0;

	/* A: see place_write(). */
	shape = smp_load_acquire(&mm->perf_tag.shape);
	if (!(shape & SHAPE_SIZE) || !thread_is_itself())
		return 0;

	offset = READ_ONCE(mm->perf_tag.offset);
	/* B: see place_write(). */
	smp_rmb();
	if (READ_ONCE(mm->perf_tag.shape) != shape)
		return 0;

	if (ns != &init_pid_ns && !task_pid_nr_ns(current, ns))
		return 0;

	copy = raw_cpu_ptr(perf_tags[interrupt_context_level()]);
	*tag = copy;

	pagefault_disable();
	size = copy_tag(copy, offset, shape);
	pagefault_enable();

	return size;
}
