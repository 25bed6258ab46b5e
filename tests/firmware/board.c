/* A board whose port 0 leads to a neighbour that never leads. It exits once its own LED is lit. */
#include "board.h"

#include <stdio.h>
#include <stdlib.h>

#include "elect.h"

typedef struct {
  uint8_t bytes[4096];
  size_t written, read;
} Cable;

static Cable inward, outward;
static uint32_t now;
static bool lit, neighbour_follows;

static void put(Cable* cable, unsigned port, const uint8_t* bytes, size_t size) {
  while (port == 0 && size-- > 0) cable->bytes[cable->written++ % sizeof cable->bytes] = *bytes++;
}

static size_t get(Cable* cable, uint8_t* bytes, size_t room) {
  size_t size = 0;
  while (size < room && cable->read < cable->written)
    bytes[size++] = cable->bytes[cable->read++ % sizeof cable->bytes];
  return size;
}

void uart_write(unsigned port, const uint8_t* bytes, size_t size) { put(&outward, port, bytes, size); }
size_t uart_read(unsigned port, uint8_t* bytes, size_t room) {
  return port == 0 ? get(&inward, bytes, room) : 0;
}
const uint8_t* serial_number(void) { return (const uint8_t*)"serial-00001"; }
void set_led(bool on) { lit = on; }

uint32_t hardware_random(void) {
  static uint64_t state;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(state >> 32);
}

void log_line(const char* text) {
  puts(text);
  exit(1);
}

static void neighbour_sends(void* context, unsigned port, const uint8_t* bytes, size_t size) {
  put(context, port, bytes, size);
}

static uint32_t neighbour_draws(void* context) {
  (void)context;
  return hardware_random();
}

static void neighbour_learns(void* context, const elect_status* status) {
  (void)context;
  neighbour_follows = status->role == ELECT_FOLLOWER;
}

static void neighbour_fails(void* context, elect_error error, unsigned port) {
  (void)context;
  (void)port;
  log_line(elect_error_text(error));
}

static void run_neighbour(const uint8_t* bytes, size_t size) {
  const elect_callbacks callbacks = {neighbour_sends, neighbour_draws, neighbour_learns,
                                     neighbour_fails, &inward,         NULL};
#ifdef ONE_SHOT
  static elect_once_module module;
  const elect_once_config config = {.callbacks = callbacks, .wiring = {ELECT_WEST}, .never_leads = true};
  if (now == 0) elect_once_init(&module, &config, now);
  elect_once_on_bytes(&module, 0, bytes, size, now);
  elect_once_tick(&module, now);
#else
  static elect_module module;
  const elect_config config = {
      .callbacks = callbacks, .identity = "n", .identity_size = 1, .never_leads = true};
  if (now == 0) elect_init(&module, &config, now);
  elect_on_bytes(&module, 0, bytes, size, now);
  elect_tick(&module, now);
#endif
}

uint32_t millis(void) {
  uint8_t bytes[64];
  run_neighbour(bytes, get(&outward, bytes, sizeof bytes));
  if (lit && neighbour_follows) {
    puts("leads");
    exit(0);
  }
  if (now > 20000) log_line("no leader");
  return ++now;
}
