// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping the samples that a PMU holds back from being overtaken
 *
 * Each CPU publishes whom its batch is for. Whoever is about to change what
 * those samples mean, or where they go, interrupts just the CPUs concerned.
 */
#include <linux/cleanup.h>
#include <linux/minmax.h>
#include <linux/mm_types.h>
#include <linux/percpu.h>
#include <linux/perf_buffered.h>
#include <linux/perf_event.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/smp.h>

#include "internal.h"

/**
 * struct perf_batch - whom a CPU holds samples for
 * @event: the event that user space has a descriptor of
 * @rb: its ring buffer
 * @mm: the address space of the samples
 * @sample_type: their fields
 *
 * The pointers are only ever compared. They are read without ordering: a batch
 * that begins during a flush has no samples from before it.
 */
struct perf_batch {
	const struct perf_event *event;
	const struct perf_buffer *rb;
	const struct mm_struct *mm;
	u64 sample_type;
};

static DEFINE_PER_CPU(struct perf_batch, perf_batch);

/* Spares the machines without such a PMU a look at every CPU. */
static bool perf_batches_seen __read_mostly;

static unsigned long samples_until_wakeup(struct perf_event *event, struct perf_buffer *rb)
{
	long size = sizeof(struct perf_event_header) + event->header_size + event->id_header_size;
	long head = local_read(&rb->head);
	long room, samples;

	/* At most: the count, the index and one entry. */
	if (has_branch_stack(event))
		size += sizeof(struct perf_branch_stack) + sizeof(struct perf_branch_entry);

	if (is_write_backward(event))
		head = -head;

	/* See __perf_output_begin(): the sample that passes the watermark wakes. */
	room = rb->watermark - (head - local_read(&rb->wakeup));
	samples = room / size + 1;

	if (!event->attr.watermark && event->attr.wakeup_events)
		samples = min_t(long, samples, event->attr.wakeup_events - local_read(&rb->events));

	return max(samples, 1L);
}

/**
 * perf_buffered_begin - start holding back samples of current
 * @event: their event, which is active on this CPU
 * @most: how many the PMU would like to hold
 *
 * Context: Interrupts are disabled.
 * Return: How many samples the batch may have, at least 1. The last of them is
 * the next that wakes the reader or ends PERF_EVENT_IOC_REFRESH's count.
 */
unsigned int perf_buffered_begin(struct perf_event *event, unsigned int most)
{
	struct perf_batch *batch = this_cpu_ptr(&perf_batch);
	struct perf_event *owner = event->parent ?: event;
	int limit = atomic_read(&event->event_limit);
	unsigned int samples = 1;
	struct perf_buffer *rb;

	if (unlikely(!READ_ONCE(perf_batches_seen)))
		WRITE_ONCE(perf_batches_seen, true);

	guard(rcu)();
	rb = READ_ONCE(owner->rb);

	if (limit > 0)
		most = min_t(unsigned int, most, limit);

	/* A buffer can be mapped at any time, and must get no earlier samples. */
	if (most > 1 && rb && rb->nr_pages)
		samples = min_t(unsigned long, samples_until_wakeup(event, rb), most);

	WRITE_ONCE(batch->event, owner);
	WRITE_ONCE(batch->rb, rb);
	/* A batch of one is delivered by its own interrupt, like any other sample. */
	WRITE_ONCE(batch->mm, samples > 1 ? current->mm : NULL);
	WRITE_ONCE(batch->sample_type, samples > 1 ? event->attr.sample_type : 0);

	return samples;
}

/**
 * perf_buffered_end - the batch has been delivered
 *
 * Context: Interrupts are disabled.
 */
void perf_buffered_end(void)
{
	struct perf_batch *batch = this_cpu_ptr(&perf_batch);

	WRITE_ONCE(batch->event, NULL);
	WRITE_ONCE(batch->rb, NULL);
	WRITE_ONCE(batch->mm, NULL);
}

static void flush_this_cpu(void *unused)
{
	perf_event_flush_buffered();
}

static bool holds_for_mm(int cpu, void *info)
{
	const struct perf_batch *batch = per_cpu_ptr(&perf_batch, cpu), *want = info;

	return READ_ONCE(batch->mm) == want->mm &&
	       !(want->sample_type & ~READ_ONCE(batch->sample_type));
}

/**
 * perf_buffered_flush_mm - deliver the samples of current and its threads
 * @data: only those with data addresses need it
 *
 * A reader can sort only so far back. Call this before writing a record that
 * changes how it names the samples of a process.
 *
 * Context: Process context, with interrupts enabled.
 */
void perf_buffered_flush_mm(bool data)
{
	struct perf_batch want = { .mm = current->mm, .sample_type = data ? PERF_SAMPLE_ADDR : 0 };

	if (likely(!READ_ONCE(perf_batches_seen)))
		return;

	if (want.mm && atomic_read(&want.mm->mm_users) > 1)
		on_each_cpu_cond(holds_for_mm, flush_this_cpu, &want, true);
	else
		perf_event_flush_buffered();
}

static bool holds_cgroups(int cpu, void *unused)
{
	const struct perf_batch *batch = per_cpu_ptr(&perf_batch, cpu);

	return READ_ONCE(batch->event) && (READ_ONCE(batch->sample_type) & PERF_SAMPLE_CGROUP);
}

/**
 * perf_buffered_can_attach - deliver the samples with a cgroup before tasks move
 * @tset: the tasks
 *
 * Context: Process context, with interrupts enabled.
 * Return: 0.
 */
int perf_buffered_can_attach(struct cgroup_taskset *tset)
{
	if (unlikely(READ_ONCE(perf_batches_seen)))
		on_each_cpu_cond(holds_cgroups, flush_this_cpu, NULL, true);

	return 0;
}

static bool holds_for_event(int cpu, void *info)
{
	const struct perf_batch *batch = per_cpu_ptr(&perf_batch, cpu), *want = info;

	return READ_ONCE(batch->event) == want->event ||
	       (want->rb && READ_ONCE(batch->rb) == want->rb);
}

/**
 * perf_buffered_flush_ioctl - deliver the samples that an ioctl would affect
 * @event: the ioctl's event
 * @cmd: its command
 *
 * Call this before the ioctl, which must not apply to earlier samples, and
 * after it, since it changes what perf_buffered_begin() would have said. The
 * commands that are not listed stop or read the event, which delivers too.
 *
 * Context: Process context, with interrupts enabled.
 */
void perf_buffered_flush_ioctl(struct perf_event *event, unsigned int cmd)
{
	struct perf_batch want = { .event = event };

	if (likely(!READ_ONCE(perf_batches_seen)))
		return;

	switch (cmd) {
	case PERF_EVENT_IOC_PAUSE_OUTPUT:
		/* This applies to every event that shares the buffer. */
		want.rb = READ_ONCE(event->rb);
		fallthrough;
	case PERF_EVENT_IOC_REFRESH:
	case PERF_EVENT_IOC_SET_OUTPUT:
		on_each_cpu_cond(holds_for_event, flush_this_cpu, &want, true);
	}
}
