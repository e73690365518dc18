// SPDX-License-Identifier: GPL-2.0-only
/*
 * Arm SPE: the spe_sample_N PMU, which delivers records as ordinary samples
 *
 * Each CPU has one small buffer of the kernel's. The hardware is given a window
 * at its end, and interrupts when that is full:
 *
 *   buf              start              PMBPTR_EL1         PMBLIMITR_EL1
 *    |                 | record | record |                      |
 *
 * A record does not say which task it came from, unless the kernel maintains
 * CONTEXTIDR, and never which address space. So the buffer only ever holds
 * records of current: it is drained before each context switch, exec and exit.
 *
 * No record waits longer than SPE_DELAY_NS. The window has room for one, until
 * its interrupt starts a timer. Windows are then as large as the core allows,
 * until the timer finds that no record has come. So a CPU that takes no samples
 * is left alone, and a context switch never touches the timer. A window that is
 * drained empty is followed by one for a single record, which no other CPU has to
 * ask for: so they interrupt this one no more often than twice for each record.
 *
 * Everything runs on the buffer's CPU with interrupts disabled. Only stop()
 * without PERF_EF_UPDATE nests, as throttling calls it from a drain or from a
 * sibling's NMI; it therefore leaves the buffer alone.
 *
 * This file is built in even if the driver is a module, so that the core's
 * sampling interfaces stay unexported.
 */
#define pr_fmt(fmt) "spe_sample: " fmt

#include <linux/bitfield.h>
#include <linux/cleanup.h>
#include <linux/cpu_pm.h>
#include <linux/cpumask.h>
#include <linux/export.h>
#include <linux/hrtimer.h>
#include <linux/irqflags.h>
#include <linux/kasan.h>
#include <linux/math64.h>
#include <linux/mutex.h>
#include <linux/overflow.h>
#include <linux/percpu.h>
#include <linux/perf_buffered.h>
#include <linux/perf_clock.h>
#include <linux/perf_event.h>
#include <linux/perf_simd.h>
#include <linux/printk.h>
#include <linux/sched.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>

#include <asm/barrier.h>
#include <asm/ptrace.h>
#include <asm/sysreg.h>
#include <asm/virt.h>

#include "arm_spe_claim.h"
#include "arm_spe_cpu.h"
#include "arm_spe_freq.h"
#include "arm_spe_record.h"
#include "arm_spe_sample.h"
#include "arm_spe_window.h"

#define SPE_SAMPLE_TYPES						\
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TGID |		\
	 PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_ID |		\
	 PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_STREAM_ID |		\
	 PERF_SAMPLE_PERIOD | PERF_SAMPLE_ADDR |			\
	 PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_DATA_SRC |		\
	 PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_CGROUP |			\
	 PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_TASK_ID |		\
	 PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP)

/* The longest that a record waits for delivery. */
#define SPE_DELAY_NS		(2 * NSEC_PER_MSEC)

struct arm_spe_sampler {
	struct pmu pmu;
	struct arm_spe_hw hw;
	char name[32];
};

/**
 * struct spe_sample_cpu - the state of one CPU
 * @event: the event between add() and del(), or NULL
 * @task: current when the buffer was armed; NULL while it is not armed
 * @buf: one page, from the first event until the device goes away
 * @start: offset of the window in @buf
 * @period: the interval in PMSIRR_EL1. The one that is being counted down may
 *	    be an earlier one, and is in hw.last_period.
 * @timed_until: the end of what hw.freq_time_stamp has summed
 * @timer: drains the buffer every SPE_DELAY_NS
 * @caps: ARM_SPE_CPU_*
 * @encoding: that of its Data Source packets
 * @batching: @timer is running
 * @busy: there have been records since @timer was last set
 * @was_empty: the last window had no record
 * @offline: the driver has given up the registers and the interrupt
 */
struct spe_sample_cpu {
	struct perf_event *event;
	struct task_struct *task;
	u8 *buf;
	size_t start;
	u64 period;
	u64 timed_until;
	struct hrtimer timer;
	unsigned int caps;
	enum arm_spe_encoding encoding;
	bool batching;
	bool busy;
	bool was_empty;
	bool offline;
};

static DEFINE_PER_CPU(struct spe_sample_cpu, spe_sample_cpu);

/* Serializes the allocation of buffers, and protects spe_sample_devices. */
static DEFINE_MUTEX(spe_sample_lock);
static unsigned int spe_sample_devices;

static const struct arm_spe_hw *spe_sample_hw(struct perf_event *event)
{
	return &container_of(event->pmu, struct arm_spe_sampler, pmu)->hw;
}

/*
 * Throttling sees a whole window in one tick, however long it took to fill.
 * Stay well below a tick's allowance, or a slow event would be throttled too.
 */
static size_t spe_sample_begin_window(struct spe_sample_cpu *cpu)
{
	struct perf_event *event = cpu->event;
	const struct arm_spe_hw *hw = spe_sample_hw(event);
	unsigned int records = READ_ONCE(sysctl_perf_event_sample_rate) / HZ / 2;

	if (!cpu->batching || cpu->was_empty)
		records = 1;
	else if (event->attr.freq)
		records = min(records, ARM_SPE_FREQ_RECORDS);

	return arm_spe_window_size(perf_buffered_begin(event, records),
				   hw->max_record_sz, hw->align,
				   event->attr.sample_type & PERF_SAMPLE_TIME);
}

/* Start filling an empty window, if the event is to run. */
static void spe_sample_arm(struct spe_sample_cpu *cpu)
{
	struct perf_event *event = cpu->event;
	u64 base = (u64)kasan_reset_tag(cpu->buf);
	u64 pmscr = 0;

	if (cpu->task || cpu->offline || (event->hw.state & PERF_HES_STOPPED))
		return;

	if (!event->attr.exclude_user)
		pmscr |= PMSCR_EL1_E0SPE;
	if (!event->attr.exclude_kernel)
		pmscr |= PMSCR_EL1_E1SPE;
	if (event->attr.sample_type & PERF_SAMPLE_PHYS_ADDR)
		pmscr |= PMSCR_EL1_PA;
	if (event->attr.sample_type & PERF_SAMPLE_TIME) {
		pmscr |= PMSCR_EL1_TS;
		/*
		 * Such a host reads the physical count. The virtual one has a
		 * guest's offset for as long as its vCPU is loaded.
		 */
		if (is_hyp_nvhe())
			pmscr |= FIELD_PREP(PMSCR_EL1_PCT, PMSCR_EL2_PCT_PHYS);
	}

	cpu->task = current;
	cpu->start = PAGE_SIZE - spe_sample_begin_window(cpu);

	write_sysreg_s(base + cpu->start, SYS_PMBPTR_EL1);
	write_sysreg_s((base + PAGE_SIZE) | PMBLIMITR_EL1_E, SYS_PMBLIMITR_EL1);
	write_sysreg_s(0, SYS_PMBSR_EL1);
	isb();
	write_sysreg_s(pmscr, SYS_PMSCR_EL1);
}

static u64 spe_sample_decode(struct perf_event *event, const struct arm_spe_record *rec, u64 *op)
{
	return perf_simd_decode(event, rec->pc, rec->el ? PERF_SIMD_KERNEL : PERF_SIMD_USER, op);
}

static u64 spe_sample_read_insn(const struct arm_spe_record *rec, void *event)
{
	return spe_sample_decode(event, rec, NULL);
}

static u64 spe_sample_known_insn(const struct arm_spe_record *rec, void *insn)
{
	return *(u64 *)insn;
}

static void spe_sample_save_simd(struct spe_sample_cpu *cpu, const struct arm_spe_record *rec,
				 struct perf_sample_data *data)
{
	struct perf_event *event = cpu->event;

	if (event->attr.sample_type & PERF_SAMPLE_SIMD_OP) {
		u64 op = 0, insn = spe_sample_decode(event, rec, &op);

		data->simd_flags = arm_spe_record_simd_flags(rec, cpu->caps,
							     spe_sample_known_insn, &insn);
		data->simd_op = arm_spe_record_simd_op(data->simd_flags, cpu->caps, insn, op);
	} else {
		data->simd_flags = arm_spe_record_simd_flags(rec, cpu->caps,
							     spe_sample_read_insn, event);
	}

	data->sample_flags |= PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP;
}

static void spe_sample_output(struct spe_sample_cpu *cpu, const struct arm_spe_record *rec,
			      struct pt_regs *regs)
{
	struct perf_event *event = cpu->event;
	u64 type = event->attr.sample_type;
	/* An access from user space to a kernel address is recorded before it faults. */
	bool hidden = event->attr.exclude_kernel && (s64)rec->addr < 0;
	DEFINE_RAW_FLEX(struct perf_branch_stack, stack, entries, 1);
	struct perf_sample_data data __uninitialized;

	perf_sample_data_init(&data, hidden ? 0 : rec->addr, event->hw.last_period);

	/* The core takes the sample's ip and mode from here. */
	regs->pc = rec->pc;
	regs->pstate = rec->el ? PSR_MODE_EL1h : PSR_MODE_EL0t;

	if ((type & PERF_SAMPLE_TIME) && (rec->has & ARM_SPE_HAS_TIMESTAMP))
		perf_sample_save_instant(&data, event, rec->timestamp);

	if (type & PERF_SAMPLE_WEIGHT_TYPE) {
		data.weight.full = rec->latency;
		data.sample_flags |= PERF_SAMPLE_WEIGHT_TYPE;
	}

	if (type & PERF_SAMPLE_DATA_SRC) {
		data.data_src.val = arm_spe_record_data_src(rec, cpu->encoding);
		data.sample_flags |= PERF_SAMPLE_DATA_SRC;
	}

	if (type & PERF_SAMPLE_PHYS_ADDR) {
		data.phys_addr = hidden ? 0 : rec->phys_addr;
		data.sample_flags |= PERF_SAMPLE_PHYS_ADDR;
	}

	if (type & PERF_SAMPLE_BRANCH_STACK) {
		stack->nr = arm_spe_record_branch(rec, event->attr.branch_sample_type,
						  stack->entries);
		stack->hw_idx = -1ULL;
		perf_sample_save_brstack(&data, event, stack, NULL);
	}

	if (type & (PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP))
		spe_sample_save_simd(cpu, rec, &data);

	if (perf_event_overflow(event, &data, regs))
		event->hw.state |= PERF_HES_STOPPED;
}

static bool spe_sample_deliverable(struct spe_sample_cpu *cpu, const struct arm_spe_record *rec)
{
	struct perf_event *event = cpu->event;

	/* Throttled, or at the end of PERF_EVENT_IOC_REFRESH's count. */
	if (event->hw.state & PERF_HES_STOPPED)
		return false;

	/* A cgroup's event is added in mid-switch: either task may have run this. */
	if (cpu->task != current)
		return false;

	return (rec->has & ARM_SPE_HAS_PC) && !(rec->el && event->attr.exclude_kernel);
}

/*
 * The core counts samples from one tick to the next, and with the tick stopped
 * it throttles any event in the end. Begin a new count after a tick's time.
 * hw.prev_count has the time of the first sample in the present one.
 */
static void spe_sample_renew_allowance(struct hw_perf_event *hwc, u64 now)
{
	if (!(hwc->state & PERF_HES_STOPPED) && now - local64_read(&hwc->prev_count) >= TICK_NSEC)
		hwc->interrupts = 0;
}

/* A record ends an interval. Return: The length of that. */
static u64 spe_sample_next_interval(struct spe_sample_cpu *cpu)
{
	u64 ended = cpu->event->hw.last_period;

	cpu->event->hw.last_period = cpu->period;
	return ended;
}

/* Turn the window, up to @end, into samples. @cut: the hardware lost a record. */
static void spe_sample_deliver(struct spe_sample_cpu *cpu, size_t end, bool cut)
{
	struct perf_event *event = cpu->event;
	u64 delivered = 0, lost = 0, ops = 0;
	struct arm_spe_record rec;
	struct pt_regs regs = {};
	u64 began = sched_clock();
	size_t pos = cpu->start;
	int err;

	cpu->busy = true;
	spe_sample_renew_allowance(&event->hw, began);

	while (!(err = arm_spe_record_decode(cpu->buf, end, &pos, &rec))) {
		if (spe_sample_deliverable(cpu, &rec)) {
			spe_sample_output(cpu, &rec, &regs);
			if (event->hw.interrupts == 1)
				local64_set(&event->hw.prev_count, began);
			delivered++;
		} else {
			lost++;
		}
		ops += spe_sample_next_interval(cpu);
	}

	if (cut || err == -EBADMSG) {
		lost++;
		ops += spe_sample_next_interval(cpu);
	}

	local64_add(ops, &event->count);
	event->hw.freq_count_stamp += ops;
	if (lost)
		perf_log_lost_samples(event, lost);

	/* Each record is one interrupt to throttling, so report the time of one. */
	if (delivered)
		perf_sample_event_took(div64_u64(sched_clock() - began, delivered));
}

static bool spe_sample_faulted(u64 pmbsr)
{
	if (!(pmbsr & PMBSR_EL1_S))
		return false;

	return (pmbsr & PMBSR_EL1_EA) ||
	       FIELD_GET(PMBSR_EL1_EC, pmbsr) != PMBSR_EL1_EC_BUF ||
	       FIELD_GET(PMBSR_EL1_BUF_BSC_MASK, pmbsr) != PMBSR_EL1_BUF_BSC_FULL;
}

/* The two stamps hold the operations and the running time since the last estimate. */
static void spe_sample_adjust_period(struct spe_sample_cpu *cpu)
{
	struct perf_event *event = cpu->event;
	struct hw_perf_event *hwc = &event->hw;
	u64 now = sched_clock(), period;

	hwc->freq_time_stamp += now - cpu->timed_until;
	cpu->timed_until = now;

	period = arm_spe_freq_period(event->attr.sample_freq, cpu->period,
				     spe_sample_hw(event)->min_period,
				     hwc->freq_count_stamp, hwc->freq_time_stamp);
	if (!period)
		return;

	hwc->freq_count_stamp = 0;
	hwc->freq_time_stamp = 0;
	hwc->sample_period = period;
	cpu->period = period;
	sysreg_clear_set_s(SYS_PMSIRR_EL1, PMSIRR_EL1_INTERVAL_MASK, period);
}

/* Stop the hardware and empty the window, if it is armed. */
static void spe_sample_drain(struct spe_sample_cpu *cpu)
{
	struct perf_event *event = cpu->event;
	u64 pmbsr, end;
	bool stray;

	if (!cpu->task)
		return;

	spe_sample_hw(event)->halt();

	pmbsr = read_sysreg_s(SYS_PMBSR_EL1);
	end = read_sysreg_s(SYS_PMBPTR_EL1) - (u64)kasan_reset_tag(cpu->buf);
	write_sysreg_s(0, SYS_PMBSR_EL1);
	isb();

	stray = end < cpu->start || end > PAGE_SIZE;
	if (unlikely(stray || spe_sample_faulted(pmbsr))) {
		/* A context switch holds the runqueue's lock. */
		printk_deferred_enter();
		pr_err_ratelimited("buffer fault on CPU %d [PMBSR=%#llx]\n",
				   smp_processor_id(), pmbsr);
		printk_deferred_exit();
		/* Count what is there as lost, and rest until the next add(). */
		event->hw.state |= PERF_HES_STOPPED;
		spe_sample_deliver(cpu, stray ? cpu->start : end, true);
	} else if (end != cpu->start) {
		spe_sample_deliver(cpu, end, pmbsr & PMBSR_EL1_DL);
	}

	if (event->attr.freq)
		spe_sample_adjust_period(cpu);

	cpu->was_empty = end == cpu->start;
	cpu->task = NULL;
	perf_buffered_end();
}

static enum hrtimer_restart spe_sample_timeout(struct hrtimer *timer)
{
	struct spe_sample_cpu *cpu = container_of(timer, struct spe_sample_cpu, timer);

	spe_sample_drain(cpu);
	cpu->batching = cpu->busy;
	cpu->busy = false;
	if (cpu->event)
		spe_sample_arm(cpu);

	if (!cpu->batching)
		return HRTIMER_NORESTART;

	hrtimer_forward_now(timer, SPE_DELAY_NS);
	return HRTIMER_RESTART;
}

/**
 * arm_spe_sample_handle_irq - serve the profiling buffer's interrupt
 *
 * Return: true if it was raised for spe_sample_N.
 */
bool arm_spe_sample_handle_irq(void)
{
	struct spe_sample_cpu *cpu = this_cpu_ptr(&spe_sample_cpu);

	if (!cpu->task || !(read_sysreg_s(SYS_PMBSR_EL1) & PMBSR_EL1_S))
		return false;

	spe_sample_drain(cpu);
	if (!cpu->batching) {
		cpu->batching = true;
		cpu->busy = false;
		hrtimer_start(&cpu->timer, SPE_DELAY_NS, HRTIMER_MODE_REL_PINNED_HARD);
	}
	spe_sample_arm(cpu);

	return true;
}
EXPORT_SYMBOL_GPL(arm_spe_sample_handle_irq);

/**
 * arm_spe_sample_set_online - follow the driver's CPU hotplug callbacks
 * @online: true after it has set this CPU up, false before it resets it
 *
 * The core removes a dying CPU's events only later, and not at all if the
 * attempt is rolled back first.
 */
void arm_spe_sample_set_online(bool online)
{
	struct spe_sample_cpu *cpu;

	guard(irqsave)();

	cpu = this_cpu_ptr(&spe_sample_cpu);
	cpu->offline = !online;

	if (online) {
		cpu->caps = arm_spe_cpu_caps();
		cpu->encoding = arm_spe_cpu_encoding();
		hrtimer_setup(&cpu->timer, spe_sample_timeout, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
	} else if (cpu->batching) {
		hrtimer_cancel(&cpu->timer);
		cpu->batching = false;
	}

	if (cpu->event) {
		spe_sample_drain(cpu);
		spe_sample_arm(cpu);
	}
}
EXPORT_SYMBOL_GPL(arm_spe_sample_set_online);

/* A CPU-wide event stays on an idle CPU, whose registers may lose power. */
static int spe_sample_pm_notify(struct notifier_block *nb, unsigned long action, void *unused)
{
	struct spe_sample_cpu *cpu = this_cpu_ptr(&spe_sample_cpu);
	struct perf_event *event = cpu->event;

	if (!event || cpu->offline)
		return NOTIFY_DONE;

	switch (action) {
	case CPU_PM_ENTER:
		spe_sample_drain(cpu);
		if (!(event->hw.state & PERF_HES_UPTODATE))
			local64_set(&event->hw.period_left, read_sysreg_s(SYS_PMSICR_EL1));
		return NOTIFY_OK;
	case CPU_PM_ENTER_FAILED:
	case CPU_PM_EXIT:
		/* For a throttled event too: its start() does not reload. */
		write_sysreg_s(0, SYS_PMBSR_EL1);
		spe_sample_hw(event)->program(event, PERF_EF_RELOAD);
		spe_sample_arm(cpu);
		return NOTIFY_OK;
	default:
		return NOTIFY_DONE;
	}
}

static struct notifier_block spe_sample_pm_notifier = {
	.notifier_call = spe_sample_pm_notify,
};

/*
 * Neither a CPU-wide event nor one of two cloned contexts sees del() on a
 * context switch. Profiling rests from here until the next task is current.
 */
static void spe_sample_sched_task(struct perf_event_pmu_context *pmu_ctx,
				  struct task_struct *task, bool sched_in)
{
	struct spe_sample_cpu *cpu = this_cpu_ptr(&spe_sample_cpu);

	if (!sched_in || cpu->task != current)
		spe_sample_drain(cpu);
	if (sched_in)
		spe_sample_arm(cpu);
}

static void spe_sample_start(struct perf_event *event, int flags)
{
	struct spe_sample_cpu *cpu = this_cpu_ptr(&spe_sample_cpu);

	/* A sibling's throttling leaves records behind. */
	spe_sample_drain(cpu);

	/* This rounds sample_period to what the hardware can do. */
	spe_sample_hw(event)->program(event, flags);
	if (flags & PERF_EF_RELOAD) {
		cpu->period = event->hw.sample_period;
		if (!local64_read(&event->hw.period_left))
			event->hw.last_period = cpu->period;
	}
	if (event->attr.freq)
		cpu->timed_until = sched_clock();
	event->hw.state = 0;

	spe_sample_arm(cpu);
}

static void spe_sample_stop(struct perf_event *event, int flags)
{
	struct hw_perf_event *hwc = &event->hw;

	if (!(flags & PERF_EF_UPDATE)) {
		spe_sample_hw(event)->halt();
	} else if (!(hwc->state & PERF_HES_UPTODATE)) {
		spe_sample_drain(this_cpu_ptr(&spe_sample_cpu));
		local64_set(&hwc->period_left, read_sysreg_s(SYS_PMSICR_EL1));
		hwc->state |= PERF_HES_UPTODATE;
	}

	hwc->state |= PERF_HES_STOPPED;
}

static int spe_sample_add(struct perf_event *event, int flags)
{
	struct spe_sample_cpu *cpu = this_cpu_ptr(&spe_sample_cpu);

	if (!cpumask_test_cpu(smp_processor_id(), spe_sample_hw(event)->cpus))
		return -ENOENT;

	if (cpu->event || arm_spe_claim_cpu(event))
		return -EAGAIN;

	cpu->event = event;
	event->hw.state = PERF_HES_UPTODATE | PERF_HES_STOPPED;
	perf_sched_cb_inc(event->pmu);

	if (flags & PERF_EF_START)
		spe_sample_start(event, PERF_EF_RELOAD);

	return 0;
}

static void spe_sample_del(struct perf_event *event, int flags)
{
	spe_sample_stop(event, PERF_EF_UPDATE);
	perf_sched_cb_dec(event->pmu);
	__this_cpu_write(spe_sample_cpu.event, NULL);
	arm_spe_release_cpu();
}

/* This may be called from an NMI. For read(2), the core has had the buffer drained. */
static void spe_sample_read(struct perf_event *event)
{
}

static int spe_sample_alloc_buffers(const struct cpumask *cpus)
{
	int i;

	guard(mutex)(&spe_sample_lock);

	for_each_cpu_and(i, cpus, cpu_possible_mask) {
		struct spe_sample_cpu *cpu = per_cpu_ptr(&spe_sample_cpu, i);

		/* Being a power of two in size, it is aligned as PMBLIMITR_EL1 needs. */
		if (!cpu->buf)
			cpu->buf = kzalloc_node(PAGE_SIZE, GFP_KERNEL, cpu_to_node(i));
		if (!cpu->buf)
			return -ENOMEM;
	}

	return 0;
}

static int spe_sample_event_init(struct perf_event *event)
{
	const struct arm_spe_hw *hw = spe_sample_hw(event);
	struct perf_event_attr *attr = &event->attr;
	int err;

	if (attr->type != event->pmu->type)
		return -ENOENT;

	if (!is_sampling_event(event))
		return -EINVAL;

	if ((attr->sample_type & ~(u64)SPE_SAMPLE_TYPES) || attr->sigtrap || attr->exclude_host)
		return -EOPNOTSUPP;

	if (attr->branch_sample_type & ~(u64)ARM_SPE_BRANCH_FILTERS)
		return -EOPNOTSUPP;

	err = hw->validate(event);
	if (!err && !event->parent)
		err = spe_sample_alloc_buffers(hw->cpus);
	if (err)
		return err;

	/*
	 * Guests are not profiled. Saying so keeps the core from labelling the
	 * host's records as a guest's whenever a vCPU is loaded.
	 */
	attr->exclude_guest = 1;

	event->attach_state |= PERF_ATTACH_SCHED_CB;

	if (attr->sample_type & PERF_SAMPLE_TIME)
		perf_clock_follow();

	if (attr->freq)
		event->hw.sample_period = arm_spe_freq_first_period(attr->sample_freq,
								    hw->min_period);

	/* From 0, the hardware loads the interval itself. */
	local64_set(&event->hw.period_left, 0);

	return arm_spe_reserve(event);
}

/**
 * arm_spe_sample_register - add spe_sample_N beside arm_spe_N
 * @hw: the device; copied
 *
 * Return: The handle for arm_spe_sample_unregister(), or an ERR_PTR().
 */
struct arm_spe_sampler *arm_spe_sample_register(const struct arm_spe_hw *hw)
{
	struct arm_spe_sampler *sampler;
	int err;

	sampler = kzalloc_obj(*sampler);
	if (!sampler)
		return ERR_PTR(-ENOMEM);

	sampler->hw = *hw;
	sampler->pmu = (struct pmu) {
		.module		= hw->aux_pmu->module,
		.parent		= hw->aux_pmu->parent,
		.attr_groups	= hw->aux_pmu->attr_groups,
		.capabilities	= PERF_PMU_CAP_EXCLUSIVE | PERF_PMU_CAP_BUFFERED,
		.task_ctx_nr	= perf_hw_context,
		.event_init	= spe_sample_event_init,
		.add		= spe_sample_add,
		.del		= spe_sample_del,
		.start		= spe_sample_start,
		.stop		= spe_sample_stop,
		.read		= spe_sample_read,
		.sched_task	= spe_sample_sched_task,
	};

	/* The perf tool takes every PMU named arm_spe_* for an AUX trace. */
	snprintf(sampler->name, sizeof(sampler->name), "spe_sample_%d", hw->index);

	err = perf_pmu_register(&sampler->pmu, sampler->name, -1);
	if (err) {
		kfree(sampler);
		return ERR_PTR(err);
	}

	guard(mutex)(&spe_sample_lock);
	if (!spe_sample_devices++)
		cpu_pm_register_notifier(&spe_sample_pm_notifier);

	return sampler;
}
EXPORT_SYMBOL_GPL(arm_spe_sample_register);

/**
 * arm_spe_sample_unregister - remove spe_sample_N and free its buffers
 * @sampler: from arm_spe_sample_register()
 */
void arm_spe_sample_unregister(struct arm_spe_sampler *sampler)
{
	int i;

	perf_pmu_unregister(&sampler->pmu);

	guard(mutex)(&spe_sample_lock);
	if (!--spe_sample_devices)
		cpu_pm_unregister_notifier(&spe_sample_pm_notifier);

	for_each_cpu_and(i, sampler->hw.cpus, cpu_possible_mask) {
		kfree(per_cpu(spe_sample_cpu, i).buf);
		per_cpu(spe_sample_cpu, i).buf = NULL;
	}

	kfree(sampler);
}
EXPORT_SYMBOL_GPL(arm_spe_sample_unregister);
