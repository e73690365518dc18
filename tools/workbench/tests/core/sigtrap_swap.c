// SPDX-License-Identifier: GPL-2.0
/*
 * Each access to a watched word has its SIGTRAP, wherever the thread before was preempted.
 * A real-time thread wakes again and again on the CPU of one that does nothing but trap.
 */
#include "../kselftest.h"
#include "perf_test.h"

#include <linux/hw_breakpoint.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>

#define WAKEUPS		40000
#define SLEEP_US	150

static int watched;
static bool done;
static __thread unsigned int signals;

static void on_trap(int signum)
{
	__atomic_fetch_add(&signals, 1, __ATOMIC_RELAXED);
}

static void touch(void)
{
	__atomic_store_n(&watched, 1, __ATOMIC_SEQ_CST);
}

static void *trap_until_done(void *unused)
{
	while (!__atomic_load_n(&done, __ATOMIC_RELAXED))
		touch();
	return NULL;
}

static void *wake_and_trap(void *result)
{
	struct sched_param param = { .sched_priority = 1 };

	if (sched_setscheduler(0, SCHED_FIFO, &param))
		ksft_exit_fail_perror("sched_setscheduler");
	for (int i = 0; i < WAKEUPS; i++) {
		usleep(SLEEP_US);
		touch();
	}
	*(unsigned int *)result = __atomic_load_n(&signals, __ATOMIC_RELAXED);
	__atomic_store_n(&done, true, __ATOMIC_RELAXED);
	return NULL;
}

int main(void)
{
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_BREAKPOINT,
		.size		= sizeof(attr),
		.sample_period	= 1,
		.bp_addr	= (unsigned long)&watched,
		.bp_type	= HW_BREAKPOINT_W,
		.bp_len		= HW_BREAKPOINT_LEN_4,
		.inherit	= 1,
		.inherit_thread	= 1,
		.remove_on_exec	= 1,
		.sigtrap	= 1,
		.exclude_kernel	= 1,
	};
	pthread_t busy, waker;
	unsigned int got;

	ksft_print_header();
	ksft_set_plan(1);
	signal(SIGTRAP, on_trap);
	if (pin_to_cpu(0) || event_open(&attr, 0, -1, -1) < 0)
		ksft_exit_fail_perror("set-up");
	if (pthread_create(&busy, NULL, trap_until_done, NULL) ||
	    pthread_create(&waker, NULL, wake_and_trap, &got))
		ksft_exit_fail_msg("no threads\n");
	pthread_join(waker, NULL);
	pthread_join(busy, NULL);
	ksft_print_msg("%u signals for %d accesses\n", got, WAKEUPS);
	ksft_test_result(got == WAKEUPS, "no_signal_is_lost\n");
	ksft_finished();
}
