/*
 * The virt board: cores of two kinds, and cores that power down when idle
 *
 * All vCPUs share their translations, so the two kinds have the same features.
 * They differ in MIDR and frequency, and in what the device tree says of them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include <libfdt.h>
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "hw/arm/fdt.h"
#include "system/device_tree.h"
#include "system/tcg.h"
#include "target/arm/cpu.h"
#include "virt-cores.h"

static const struct {
    uint64_t midr;
    const char *pmu;
} kinds[] = {
    { 0x410fd850, "arm,cortex-x925-pmu" },
    { 0x410fd870, "arm,cortex-a725-pmu" },
};

#define PSCI_POWER_DOWN     0x10000
/* A row of a PCI interrupt-map, up to the end of its interrupt specifier */
#define PCI_MAP_CELLS       10
#define GIC_CELLS           3

static bool is_little(VirtMachineState *vms, int n)
{
    return n < 64 && (vms->little_cpus & BIT_ULL(n));
}

void virt_cores_configure(VirtMachineState *vms, Object *cpu, int n)
{
    if (!vms->little_cpus) {
        return;
    }
    if (!tcg_enabled() || vms->gic_version == VIRT_GIC_VERSION_2 ||
        is_little(vms, 0) || !object_property_find(cpu, "core-frequency")) {
        error_report("little-cpus needs TCG, a PMU, a GICv3 and a big CPU 0");
        exit(1);
    }

    object_property_set_uint(cpu, "midr", kinds[is_little(vms, n)].midr,
                             &error_abort);
    if (is_little(vms, n)) {
        uint64_t hz = object_property_get_uint(cpu, "core-frequency",
                                               &error_abort);

        object_property_set_uint(cpu, "core-frequency", hz / 2, &error_fatal);
    }
}

/* Add a cell of 0 after each @stride cells of a property. */
static void widen(void *fdt, int node, const char *name, int stride)
{
    g_autoptr(GArray) cells = g_array_new(false, true, sizeof(fdt32_t));
    int length;
    const fdt32_t *old = fdt_getprop(fdt, node, name, &length);

    if (!old) {
        return;
    }
    for (int i = 0; i < length / sizeof(*old); i += stride) {
        g_array_append_vals(cells, old + i, stride);
        g_array_set_size(cells, cells->len + 1);
    }
    if (fdt_setprop(fdt, node, name, cells->data, cells->len * sizeof(*old))) {
        error_report("No room in the device tree for little-cpus");
        exit(1);
    }
}

/* Returns the phandle of a partition with the big CPUs, or the little ones. */
static uint32_t add_partition(VirtMachineState *vms, const char *gic,
                              bool little)
{
    MachineState *ms = MACHINE(vms);
    g_autofree char *path =
        g_strdup_printf("%s/ppi-partitions/interrupt-partition-%d", gic, little);
    g_autofree fdt32_t *cpus = g_new(fdt32_t, ms->smp.cpus);
    uint32_t phandle = qemu_fdt_alloc_phandle(ms->fdt);
    int count = 0;

    for (int n = 0; n < ms->smp.cpus; n++) {
        g_autofree char *cpu = g_strdup_printf("/cpus/cpu@%d", n);

        if (is_little(vms, n) == little) {
            cpus[count++] = cpu_to_fdt32(qemu_fdt_get_phandle(ms->fdt, cpu));
        }
    }
    if (!count) {
        return 0;
    }
    qemu_fdt_add_path(ms->fdt, path);
    qemu_fdt_setprop(ms->fdt, path, "affinity", cpus, count * sizeof(*cpus));
    qemu_fdt_setprop_cell(ms->fdt, path, "phandle", phandle);
    return phandle;
}

static void set_ppi(void *fdt, const char *path, int intid, uint32_t partition)
{
    qemu_fdt_setprop_cells(fdt, path, "interrupts", GIC_FDT_IRQ_TYPE_PPI,
                           INTID_TO_PPI(intid), GIC_FDT_IRQ_FLAGS_LEVEL_HI,
                           partition);
}

/* The PMUs share a PPI, which takes a fourth cell in every specifier. */
static void describe_kinds(VirtMachineState *vms)
{
    g_autofree char *gic = g_strdup_printf("/intc@%" PRIx64,
                                           vms->memmap[VIRT_GIC_DIST].base);
    void *fdt = MACHINE(vms)->fdt;

    for (int node = 0; node >= 0; node = fdt_next_node(fdt, node, NULL)) {
        widen(fdt, node, "interrupts", GIC_CELLS);
        widen(fdt, node, "interrupt-map", PCI_MAP_CELLS);
    }
    qemu_fdt_setprop_cell(fdt, gic, "#interrupt-cells", GIC_CELLS + 1);
    qemu_fdt_nop_node(fdt, "/pmu");

    /* Nodes are added at the front, and the big cores' PMU is to come first. */
    for (int little = 1; little >= 0; little--) {
        const char *path = little ? "/pmu-little" : "/pmu-big";
        uint32_t partition = add_partition(vms, gic, little);

        if (!partition) {
            continue;
        }
        qemu_fdt_add_subnode(fdt, path);
        qemu_fdt_setprop_string(fdt, path, "compatible", kinds[little].pmu);
        set_ppi(fdt, path, VIRTUAL_PMU_IRQ, partition);
        if (!little && ARM_CPU(first_cpu)->spe) {
            set_ppi(fdt, "/spe-pmu", ARCH_SPE_IRQ, partition);
        }
    }
}

static void describe_idle_state(VirtMachineState *vms)
{
    const char *state = "/cpus/idle-states/cpu-sleep";
    MachineState *ms = MACHINE(vms);
    uint32_t phandle = qemu_fdt_alloc_phandle(ms->fdt);

    qemu_fdt_add_path(ms->fdt, state);
    qemu_fdt_setprop_string(ms->fdt, "/cpus/idle-states", "entry-method",
                            "psci");
    qemu_fdt_setprop_string(ms->fdt, state, "compatible", "arm,idle-state");
    qemu_fdt_setprop_cell(ms->fdt, state, "arm,psci-suspend-param",
                          PSCI_POWER_DOWN);
    qemu_fdt_setprop_cell(ms->fdt, state, "entry-latency-us", 50);
    qemu_fdt_setprop_cell(ms->fdt, state, "exit-latency-us", 50);
    qemu_fdt_setprop_cell(ms->fdt, state, "min-residency-us", 500);
    qemu_fdt_setprop_cell(ms->fdt, state, "phandle", phandle);

    for (int n = 0; n < ms->smp.cpus; n++) {
        g_autofree char *cpu = g_strdup_printf("/cpus/cpu@%d", n);

        qemu_fdt_setprop_string(ms->fdt, cpu, "enable-method", "psci");
        qemu_fdt_setprop_cell(ms->fdt, cpu, "cpu-idle-states", phandle);
    }
}

void virt_cores_describe(VirtMachineState *vms)
{
    if (vms->little_cpus) {
        describe_kinds(vms);
    }
    if (ARM_CPU(first_cpu)->prop_power_down &&
        vms->psci_conduit != QEMU_PSCI_CONDUIT_DISABLED) {
        describe_idle_state(vms);
    }
}
