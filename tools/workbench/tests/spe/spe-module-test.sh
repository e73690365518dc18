#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# spe_sample_0 comes and goes with the driver, and obeys the limits of the whole system.
# shellcheck source=/dev/null
. /lib/tap.sh
pmu=/sys/bus/event_source/devices/spe_sample_0

ktap_set_plan 4

[ -d $pmu ] && spe_cost hold sh -c '! rmmod arm_spe_pmu 2>/dev/null'
report $? "an open event keeps the driver loaded"

[ -d $pmu ] && rmmod arm_spe_pmu && [ ! -d $pmu ]
report $? "the PMU goes with the driver"

insmod /lib/modules/arm_spe_pmu.ko && spe_cost sample 500 262144
report $? "the PMU samples again after a reload"

# No emulated record is delivered in 1% of the 10 us that the default rate allows for it.
cd /proc/sys/kernel || exit
rate=$(cat perf_event_max_sample_rate)
echo 1 >perf_cpu_time_max_percent
spe_cost sample 500 16384
[ "$(cat perf_event_max_sample_rate)" -lt "$rate" ]
report $? "slow delivery lowers the sampling limit"
echo "$rate" >perf_event_max_sample_rate
echo 0 >perf_cpu_time_max_percent
