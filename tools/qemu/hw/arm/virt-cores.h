/*
 * The virt board: cores of two kinds, and cores that power down when idle
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_ARM_VIRT_CORES_H
#define HW_ARM_VIRT_CORES_H

#include "hw/arm/virt.h"

/* Make CPU @n big or little, before it is realized. */
void virt_cores_configure(VirtMachineState *vms, Object *cpu, int n);

/* Call when the device tree has all its interrupts. */
void virt_cores_describe(VirtMachineState *vms);

#endif /* HW_ARM_VIRT_CORES_H */
