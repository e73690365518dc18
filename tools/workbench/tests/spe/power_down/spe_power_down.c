// SPDX-License-Identifier: GPL-2.0
/*
 * Each write to the parameter "now" takes the writer's CPU through what cpuidle
 * does for a state that loses power. The virt machine has no such state.
 */
#include <linux/cleanup.h>
#include <linux/cpu_pm.h>
#include <linux/irqflags.h>
#include <linux/module.h>

#include <asm/barrier.h>
#include <asm/sysreg.h>

/* The buffer's enable bit resets to 0, and the rest to anything. */
static void lose_registers(void)
{
	write_sysreg_s(0, SYS_PMBLIMITR_EL1);
	write_sysreg_s(0, SYS_PMSCR_EL1);
	write_sysreg_s(0, SYS_PMBPTR_EL1);
	write_sysreg_s(PMSIRR_EL1_INTERVAL_MASK, SYS_PMSIRR_EL1);
	write_sysreg_s(U32_MAX, SYS_PMSICR_EL1);
	write_sysreg_s(PMSFCR_EL1_FT | PMSFCR_EL1_ST, SYS_PMSFCR_EL1);
	isb();
}

static int power_down(const char *value, const struct kernel_param *param)
{
	int err;

	guard(irqsave)();

	err = cpu_pm_enter();
	if (err)
		return err;

	lose_registers();
	return cpu_pm_exit();
}

static const struct kernel_param_ops power_down_ops = { .set = power_down };
module_param_cb(now, &power_down_ops, NULL, 0200);

MODULE_DESCRIPTION("Lose the SPE registers, as deep idle may");
MODULE_LICENSE("GPL");
