/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reference cycles in a PMU's sysfs directory: their rate, and the event
 * ref-time, which tools scale to time. @_hz() returns the rate.
 */
#ifndef _LINUX_PERF_REF_TIME_H
#define _LINUX_PERF_REF_TIME_H

#include <linux/device.h>
#include <linux/math64.h>
#include <linux/sysfs.h>
#include <linux/time64.h>

/* Emit the milliseconds per count at @hz, to nine digits up to 10 GHz. */
static inline ssize_t perf_ref_time_emit_scale(char *buf, u64 hz)
{
	return sysfs_emit(buf, "%llue-15\n",
			  DIV64_U64_ROUND_CLOSEST((u64)MSEC_PER_SEC * FSEC_PER_SEC, hz));
}

/* Define the attribute @_var for @_file, which the expression @_emit writes to buf. */
#define __PERF_REF_ATTR(_var, _file, _emit)						\
	static ssize_t _var##_show(struct device *dev, struct device_attribute *attr,	\
				   char *buf)						\
	{										\
		return _emit;								\
	}										\
	static struct device_attribute _var = {						\
		.attr	= { .name = _file, .mode = 0444 },				\
		.show	= _var##_show,							\
	}

/* Define @_group, with caps/ref_cycles_hz. */
#define PERF_REF_CYCLES_CAPS_GROUP(_group, _is_visible, _hz)				\
	__PERF_REF_ATTR(_group##_hz, "ref_cycles_hz",					\
			sysfs_emit(buf, "%llu\n", (u64)_hz()));				\
	static struct attribute *_group##_attrs[] = { &_group##_hz.attr, NULL };	\
	const struct attribute_group _group = {						\
		.name		= "caps",						\
		.attrs		= _group##_attrs,					\
		.is_visible	= _is_visible,						\
	}

/* Define @_group, with events/ref-time. @_emit_event(buf) writes its encoding. */
#define PERF_REF_TIME_EVENTS_GROUP(_group, _is_visible, _hz, _emit_event)		\
	__PERF_REF_ATTR(_group##_event, "ref-time", _emit_event(buf));			\
	__PERF_REF_ATTR(_group##_scale, "ref-time.scale",				\
			perf_ref_time_emit_scale(buf, _hz()));				\
	__PERF_REF_ATTR(_group##_unit, "ref-time.unit", sysfs_emit(buf, "msec\n"));	\
	static struct attribute *_group##_attrs[] = {					\
		&_group##_event.attr, &_group##_scale.attr, &_group##_unit.attr, NULL	\
	};										\
	const struct attribute_group _group = {						\
		.name		= "events",						\
		.attrs		= _group##_attrs,					\
		.is_visible	= _is_visible,						\
	}

#endif /* _LINUX_PERF_REF_TIME_H */
