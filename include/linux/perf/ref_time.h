/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sysfs event ref-time: reference cycles, which tools scale to time.
 */
#ifndef _LINUX_PERF_REF_TIME_H
#define _LINUX_PERF_REF_TIME_H

#include <linux/device.h>
#include <linux/math64.h>
#include <linux/sysfs.h>
#include <linux/time64.h>

#define PERF_REF_TIME_UNIT	"msec"

/* Define dev_attr_@_name for the file @_file, shown by @_name_show(). */
#define PERF_REF_TIME_ATTR(_name, _file)				\
	struct device_attribute dev_attr_##_name = {			\
		.attr	= { .name = _file, .mode = 0444 },		\
		.show	= _name##_show,					\
	}

/* Emit the milliseconds per count at @hz, to nine digits up to 10 GHz. */
static inline ssize_t perf_ref_time_emit_scale(char *buf, u64 hz)
{
	return sysfs_emit(buf, "%llue-15\n",
			  DIV64_U64_ROUND_CLOSEST((u64)MSEC_PER_SEC * FSEC_PER_SEC, hz));
}

#endif /* _LINUX_PERF_REF_TIME_H */
