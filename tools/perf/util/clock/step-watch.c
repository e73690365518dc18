// SPDX-License-Identifier: GPL-2.0
/* Whether one pair of readings still relates the events' clock to the date. */
#include "step-watch.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <sys/timerfd.h>

#include "now.h"

static int timer = -1;
static clockid_t watched;
static s64 first_offset;

static s64 offset(void)
{
	return clock__offset(CLOCK_REALTIME, watched);
}

/* Begin, or begin again. Returns 0 or -errno. */
int step_watch__start(clockid_t clock)
{
	struct itimerspec never = { .it_value.tv_sec = LONG_MAX };

	if (timer >= 0)
		close(timer);

	timer = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
	if (timer < 0 ||
	    timerfd_settime(timer, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL))
		return -errno;

	watched = clock;
	first_offset = offset();
	return 0;
}

bool step_watch__has_stepped(void)
{
	u64 expiries;

	if (timer < 0 || watched == CLOCK_REALTIME)
		return false;

	/* It is stepped along with the date, from which it is whole seconds away. */
	if (watched == CLOCK_TAI)
		return llabs(offset() - first_offset) > NSEC_PER_SEC / 2;

	return read(timer, &expiries, sizeof(expiries)) < 0 && errno == ECANCELED;
}
