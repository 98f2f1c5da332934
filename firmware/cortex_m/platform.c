/* platform.h for a Cortex-M3 or Cortex-M4. */

#include "platform.h"

#include "board.h"

#define UART_DATA (BOARD_UART_ADDRESS + 0x00U)
#define UART_STATE (BOARD_UART_ADDRESS + 0x04U)
#define UART_STATE_TX_FULL (1U << 0)
#define UART_STATE_RX_FULL (1U << 1)
#define UART_CTRL (BOARD_UART_ADDRESS + 0x08U)
#define UART_CTRL_TX_AND_RX 3U
#define UART_BAUDDIV (BOARD_UART_ADDRESS + 0x10U)

#define GPIO_INTENSET (BOARD_GPIO_ADDRESS + 0x20U)
#define GPIO_INTPOLSET (BOARD_GPIO_ADDRESS + 0x30U)
#define GPIO_INTCLEAR (BOARD_GPIO_ADDRESS + 0x38U)
#define GPIO_CORE_PIN (1U << 0)

/* The same on every ARMv7-M chip */
#define DWT_CTRL 0xE0001000U
#define DWT_CTRL_CYCCNTENA (1U << 0)
#define DWT_CYCCNT 0xE0001004U
#define NVIC_ISER 0xE000E100U
#define DEMCR 0xE000EDFCU
#define DEMCR_TRCENA (1U << 24)

static void (*core_handler)(void);

static volatile uint32_t *reg(uintptr_t address)
{
    return (volatile uint32_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

void board_init(void)
{
    *reg(UART_BAUDDIV) = BOARD_UART_DIVIDER;
    *reg(UART_CTRL) = UART_CTRL_TX_AND_RX;
    *reg(DEMCR) |= DEMCR_TRCENA;
    *reg(DWT_CTRL) |= DWT_CTRL_CYCCNTENA;
}

void board_core_handler(void)
{
    core_handler();
#ifdef BOARD_GPIO_ADDRESS
    *reg(GPIO_INTCLEAR) = GPIO_CORE_PIN;
#endif
}

void platform_read(void *bytes, size_t length)
{
    uint8_t *next = bytes;
    while (length-- > 0) {
        while (!(*reg(UART_STATE) & UART_STATE_RX_FULL)) {
        }
        *next++ = (uint8_t)*reg(UART_DATA);
    }
}

void platform_write(const void *bytes, size_t length)
{
    const uint8_t *next = bytes;
    while (length-- > 0) {
        *reg(UART_DATA) = *next++;
        while (*reg(UART_STATE) & UART_STATE_TX_FULL) {
        }
    }
}

uint32_t platform_ticks(void)
{
    return *reg(DWT_CYCCNT);
}

uintptr_t platform_core_address(void)
{
    return BOARD_CORE_ADDRESS;
}

void platform_on_core_interrupt(void (*handler)(void))
{
    core_handler = handler;
    __asm__ volatile("" : : : "memory"); /* the handler is in place before it can be called */
#ifdef BOARD_GPIO_ADDRESS
    *reg(GPIO_INTPOLSET) = GPIO_CORE_PIN; /* a high level */
    *reg(GPIO_INTENSET) = GPIO_CORE_PIN;
#endif
    reg(NVIC_ISER)[BOARD_CORE_IRQ / 32] = 1U << BOARD_CORE_IRQ % 32;
}

/* A debugger or the emulator finds the status in r0. Without one, the CPU locks up here. */
void platform_halt(int status)
{
    for (;;) {
        __asm__ volatile("mov r0, %0\n\tbkpt #0" : : "r"(status) : "r0");
    }
}
