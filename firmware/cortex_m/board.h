/* What differs between boards. The UART is that of Arm's MPS2 and DesignStart systems. */

#ifndef BOARD_H
#define BOARD_H

#define BOARD_UART_ADDRESS 0x40004000U

#ifdef BOARD_GW1NS_4C
#define BOARD_UART_DIVIDER 234U /* 115,200 baud at 27 MHz */
#define BOARD_CORE_ADDRESS 0xA0000000U
#define BOARD_GPIO_ADDRESS 0x40010000U /* its pin 0 has the core's interrupt line */
#define BOARD_CORE_IRQ 6U              /* that of the whole port */
#else
#define BOARD_UART_DIVIDER 217U /* 115,200 baud at 25 MHz */
#define BOARD_CORE_ADDRESS 0x41000000U
#define BOARD_CORE_IRQ 31U
#endif

/* Start-up calls the first before main, and puts the second in the vector table. */
void board_init(void);
void board_core_handler(void);

#endif
