/* The drivers that the programs in docs/firmware.md assume. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void uart_write(unsigned port, const uint8_t* bytes, size_t size);
size_t uart_read(unsigned port, uint8_t* bytes, size_t room);
uint32_t hardware_random(void);
uint32_t millis(void);
const uint8_t* serial_number(void);
void set_led(bool on);
void log_line(const char* text);

#endif
