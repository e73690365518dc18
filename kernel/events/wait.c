// SPDX-License-Identifier: GPL-2.0
/*
 * The wait PMU: the time for which tasks are off the CPU.
 *
 *	    began                 woken                switched
 *	------|.....................|.....................|------
 *	  running   sleep or io           runnable          running
 *
 * The scheduler notes the three times. A task that was preempted is not woken,
 * and so has an old time there. The wait is counted when the task is back, by
 * the events that are then on its CPU: the task's stack and its tag are still
 * those of the wait, and the core has done the choosing by task, cgroup and CPU.
 *
 * A task's times are stale if no wait event existed at its last switch. They are
 * then from before any event was enabled, which is where an event starts to count.
 */
#include <linux/device.h>
#include <linux/math64.h>
#include <linux/perf_event.h>
#include <linux/perf_wait.h>
#include <linux/sched/clock.h>
#include <linux/sched/task_stack.h>

#define WAIT_ALL	(PERF_WAIT_RUNNABLE | PERF_WAIT_IO | PERF_WAIT_SLEEP)
/* In hw.wait_since: the event, or its leader, is disabled. */
#define NEVER		U64_MAX

DEFINE_STATIC_KEY_FALSE(perf_wait_key);
DEFINE_PER_CPU(u64, perf_wait_switched);

/* The events that are scheduled in. Only their own CPU looks, with interrupts off. */
static DEFINE_PER_CPU(struct hlist_head, wait_events);

static struct pmu wait_pmu;

struct wait {
	u64 began, woken, ended;
	/* What the part before @woken counts as. */
	u64 kind;
};

static __always_inline struct wait wait_of(struct task_struct *task, u64 woken, u64 ended)
{
	return (struct wait){
		.began	= READ_ONCE(task->perf_wait_began),
		.woken	= min(woken, ended),
		.ended	= ended,
		/* This stays set until the task has run again. */
		.kind	= task->in_iowait ? PERF_WAIT_IO : PERF_WAIT_SLEEP,
	};
}

/* The part of @wait that @event counts. The clocks of two CPUs may disagree a little. */
static __always_inline u64 wait_part(const struct perf_event *event, const struct wait *wait)
{
	u64 began = max(wait->began, event->hw.wait_since);
	u64 woken = max(wait->woken, began);
	u64 from = event->attr.config & wait->kind ? began : woken;
	u64 to = event->attr.config & PERF_WAIT_RUNNABLE ? wait->ended : woken;

	return to > from ? to - from : 0;
}

/* What @event has to count of the wait that its task is in. */
static u64 wait_under_way(struct perf_event *event)
{
	struct perf_event_context *ctx = event->ctx;
	struct task_struct *task = ctx->task;
	struct wait wait;
	u64 now;

	lockdep_assert_held(&ctx->lock);

	/* A context is dead, with an error in place of its task, from the task's exit on. */
	if (IS_ERR_OR_NULL(task) || ctx->is_active || READ_ONCE(task->__state) == TASK_NEW)
		return 0;

	/* Where it will end is not known yet. If elsewhere, a later read takes this back. */
	if (event->cpu != -1 && event->cpu != task_cpu(task))
		return 0;

	now = local_clock();
	wait = wait_of(task, task_is_runnable(task) ? READ_ONCE(task->perf_wait_woken) : now, now);

	return wait_part(event, &wait);
}

/*
 * Have the count include the wait under way, and remember by how much. That is
 * taken off again, and not carried on from: before the wait ends, the event may
 * pass to another task, when the core swaps two contexts at a switch.
 */
static void wait_count_ahead(struct perf_event *event)
{
	u64 ahead = wait_under_way(event);
	s64 more = ahead - event->hw.wait_ahead;

	local64_add(more, &event->count);
	event->hw.wait_ahead = ahead;

	/* These stand still while the task does, and at 0 tools discard the count. */
	if (more > 0 && (event->group_leader->group_caps & PERF_EV_CAP_SOFTWARE)) {
		event->total_time_enabled += more;
		event->total_time_running += more;
	}
}

/* @event, and with @group its siblings, are about to be read while not on a CPU. */
void perf_wait_read(struct perf_event *event, bool group)
{
	struct perf_event *sibling;

	if (event->pmu == &wait_pmu)
		wait_count_ahead(event);

	if (!group)
		return;

	for_each_sibling_event(sibling, event)
		perf_wait_read(sibling, false);
}

static void wait_follow_state(struct perf_event *event)
{
	struct hw_perf_event *hwc = &event->hw;

	if (event->pmu != &wait_pmu)
		return;

	if (min(event->state, event->group_leader->state) >= PERF_EVENT_STATE_INACTIVE) {
		if (hwc->wait_since == NEVER)
			hwc->wait_since = local_clock();
		return;
	}

	/* What has been waited so far stays in the count. It is in no sample. */
	wait_count_ahead(event);
	hwc->wait_ahead = 0;
	hwc->wait_since = NEVER;
}

/* @event has been enabled, disabled or put into its context, which is locked. */
void perf_wait_state_changed(struct perf_event *event)
{
	struct perf_event *sibling;

	wait_follow_state(event);

	for_each_sibling_event(sibling, event)
		wait_follow_state(sibling);
}

/* Events that can be swapped have to agree on when they were enabled. */
void perf_wait_inherit(struct perf_event *child, struct perf_event *model)
{
	if (child->pmu != &wait_pmu)
		return;

	/* If @model changes its state meanwhile, so does @child afterwards. */
	child->hw.wait_since = data_race(model->hw.wait_since);
}

/* The core has exchanged the counts of two events. */
void perf_wait_swap_counts(struct perf_event *event, struct perf_event *other)
{
	if (event->pmu == &wait_pmu)
		swap(event->hw.wait_ahead, other->hw.wait_ahead);
}

/* The count is @over past the end of a period. */
static noinline void wait_overflow(struct perf_event *event, u64 over)
{
	static struct perf_callchain_entry no_frames;
	struct hw_perf_event *hwc = &event->hw;
	u64 periods = (div64_u64(over, hwc->sample_period) + 1) * hwc->sample_period;
	struct pt_regs *regs = task_pt_regs(current);
	struct perf_sample_data data;
	struct pt_regs here;

	local64_set(&hwc->period_left, periods - over);
	hwc->last_period = periods;
	if (hwc->state & PERF_HES_STOPPED)
		return;

	perf_sample_data_init(&data, 0, periods);
	if (!event->attr.exclude_kernel) {
		memset(&here, 0, sizeof(here));
		regs = &here;
		perf_fetch_caller_regs(regs);
	} else if (!user_mode(regs) && (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN)) {
		/* A kernel thread. Its blank registers would lead to the stack that it is on. */
		data.callchain = &no_frames;
		data.dyn_size += sizeof(no_frames.nr);
		data.sample_flags |= PERF_SAMPLE_CALLCHAIN;
	}

	perf_event_overflow(event, &data, regs);
}

/* current is back on the CPU, and so are its events. Interrupts are off. */
void perf_wait_end(void)
{
	struct hlist_head *events = this_cpu_ptr(&wait_events);
	struct perf_event *event;
	struct wait wait;

	if (is_idle_task(current))
		return;

	wait = wait_of(current, current->perf_wait_woken, __this_cpu_read(perf_wait_switched));

	hlist_for_each_entry(event, events, hlist_entry) {
		struct hw_perf_event *hwc = &event->hw;
		u64 ns = wait_part(event, &wait);
		s64 left;

		local64_add(ns - hwc->wait_ahead, &event->count);
		hwc->wait_ahead = 0;
		if (!ns || !is_sampling_event(event))
			continue;

		/* PERF_EVENT_IOC_PERIOD leaves 0. */
		left = (local64_read(&hwc->period_left) ?: hwc->sample_period) - ns;
		if (left > 0)
			local64_set(&hwc->period_left, left);
		else
			wait_overflow(event, -left);
	}
}

static void wait_start(struct perf_event *event, int flags)
{
	event->hw.state = 0;
}

/* This stops the samples. The count goes on, as throttling should let it. */
static void wait_stop(struct perf_event *event, int flags)
{
	event->hw.state = PERF_HES_STOPPED;
}

/*
 * task-clock counts between the two stamps that a task's context gets in a
 * switch. A wait has to end and begin at those, or each switch would be lost.
 */
static int wait_add(struct perf_event *event, int flags)
{
	if (event->ctx->task)
		__this_cpu_write(perf_wait_switched, event->ctx->time.stamp);

	/* The closing of a disabled leader has set it free. */
	if (unlikely(event->hw.wait_since == NEVER))
		event->hw.wait_since = local_clock();

	event->hw.state = flags & PERF_EF_START ? 0 : PERF_HES_STOPPED;
	hlist_add_head(&event->hlist_entry, this_cpu_ptr(&wait_events));
	perf_event_update_userpage(event);

	return 0;
}

static void wait_del(struct perf_event *event, int flags)
{
	if (event->ctx->task)
		WRITE_ONCE(current->perf_wait_began, event->ctx->time.stamp);

	hlist_del(&event->hlist_entry);
}

/* On a CPU, there is no wait under way. */
static void wait_read(struct perf_event *event)
{
}

static void wait_destroy(struct perf_event *event)
{
	static_branch_dec(&perf_wait_key);
}

static int wait_event_init(struct perf_event *event)
{
	struct perf_event_attr *attr = &event->attr;

	if (attr->type != wait_pmu.type)
		return -ENOENT;

	if (!attr->config || (attr->config & ~(u64)WAIT_ALL))
		return -EINVAL;

	/* Samples stand for different lengths of time. */
	if (is_sampling_event(event) && !(attr->sample_type & PERF_SAMPLE_PERIOD))
		return -EINVAL;

	if (has_branch_stack(event))
		return -EOPNOTSUPP;

	if (is_sampling_event(event) && attr->freq) {
		attr->sample_period = div64_u64(NSEC_PER_SEC, attr->sample_freq) ?: 1;
		attr->freq = 0;
		event->hw.sample_period = attr->sample_period;
		local64_set(&event->hw.period_left, attr->sample_period);
	}

	event->hw.wait_since = NEVER;
	if (!event->parent) {
		static_branch_inc(&perf_wait_key);
		event->destroy = wait_destroy;
	}

	return 0;
}

PMU_FORMAT_ATTR(event, "config:0-2");

static struct attribute *wait_formats[] = { &format_attr_event.attr, NULL };

PMU_EVENT_ATTR_STRING(runnable, wait_runnable, "event=0x1");
PMU_EVENT_ATTR_STRING(io, wait_io, "event=0x2");
PMU_EVENT_ATTR_STRING(sleep, wait_sleep, "event=0x4");
PMU_EVENT_ATTR_STRING(all, wait_all, "event=0x7");

static struct attribute *wait_aliases[] = {
	&wait_runnable.attr.attr, &wait_io.attr.attr, &wait_sleep.attr.attr, &wait_all.attr.attr,
	NULL
};

static const struct attribute_group wait_format_group = {
	.name	= "format",
	.attrs	= wait_formats,
};

static const struct attribute_group wait_events_group = {
	.name	= "events",
	.attrs	= wait_aliases,
};

static const struct attribute_group *wait_groups[] = {
	&wait_format_group, &wait_events_group, NULL
};

static struct pmu wait_pmu = {
	.task_ctx_nr	= perf_sw_context,
	.attr_groups	= wait_groups,
	.event_init	= wait_event_init,
	.add		= wait_add,
	.del		= wait_del,
	.start		= wait_start,
	.stop		= wait_stop,
	.read		= wait_read,
};

static int __init wait_pmu_init(void)
{
	return perf_pmu_register(&wait_pmu, "wait", -1);
}
late_initcall(wait_pmu_init);
