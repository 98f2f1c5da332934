/* platform.h for a LiteX SoC with a VexRiscv. */

#include "platform.h"

#include <generated/csr.h>
#include <generated/soc.h>

#define MSTATUS_INTERRUPTS (1U << 3)
#define MIE_EXTERNAL (1U << 11)
#define MCAUSE_INTERRUPT (1U << 31)
#define IRQ_MASK "0xbc0" /* VexRiscv's own register: one bit for each LiteX interrupt */

#define STATUS_CRASHED 70

static void (*core_handler)(void);

static volatile uint32_t *csr(uintptr_t address)
{
    return (volatile uint32_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

void platform_read(void *bytes, size_t length)
{
    uint8_t *next = bytes;
    while (length-- > 0) {
        while (*csr(CSR_UART_RXEMPTY_ADDR)) {
        }
        *next++ = (uint8_t)*csr(CSR_UART_RXTX_ADDR);
        *csr(CSR_UART_EV_PENDING_ADDR) = 1U << CSR_UART_EV_PENDING_RX_OFFSET; /* pops the byte */
    }
}

void platform_write(const void *bytes, size_t length)
{
    const uint8_t *next = bytes;
    while (length-- > 0) {
        while (*csr(CSR_UART_TXFULL_ADDR)) {
        }
        *csr(CSR_UART_RXTX_ADDR) = *next++;
    }
}

uint32_t platform_ticks(void)
{
#ifdef CSR_CYCLES_COUNT_ADDR /* for a CPU that has no counter of its own */
    return *csr(CSR_CYCLES_COUNT_ADDR);
#else
    uint32_t cycles = 0;
    __asm__ volatile("csrr %0, mcycle" : "=r"(cycles) : : "memory");
    return cycles;
#endif
}

uintptr_t platform_core_address(void)
{
    return CSR_OCTACURVE_BASE;
}

void platform_on_core_interrupt(void (*handler)(void))
{
    core_handler = handler;
    __asm__ volatile("csrs " IRQ_MASK ", %0" : : "r"(1U << OCTACURVE_INTERRUPT) : "memory");
    __asm__ volatile("csrs mie, %0" : : "r"(MIE_EXTERNAL));
    __asm__ volatile("csrs mstatus, %0" : : "r"(MSTATUS_INTERRUPTS));
}

void platform_halt(int status)
{
    while (!*csr(CSR_UART_TXEMPTY_ADDR)) {
    }
    *csr(CSR_CTRL_SCRATCH_ADDR) = (uint32_t)status; /* where a debugger or the simulator finds it */
    for (;;) {
    }
}

static void write_hex(uint32_t word)
{
    for (int shift = 28; shift >= 0; shift -= 4) {
        platform_write(&"0123456789abcdef"[(word >> (unsigned)shift) & 0xFU], 1);
    }
}

#define WRITE_TEXT(literal) platform_write(literal, sizeof(literal) - 1)

/* start.S points mtvec here. */
__attribute__((interrupt, aligned(4))) void platform_trap(void);

void platform_trap(void)
{
    uint32_t cause = 0;
    uint32_t address = 0;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause & MCAUSE_INTERRUPT) {
        core_handler();
        return;
    }
    __asm__ volatile("csrr %0, mepc" : "=r"(address));
    WRITE_TEXT("exception 0x");
    write_hex(cause);
    WRITE_TEXT(" at 0x");
    write_hex(address);
    WRITE_TEXT("\n");
    platform_halt(STATUS_CRASHED);
}
