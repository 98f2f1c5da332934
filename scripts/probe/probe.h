// One simulated core, with a Wishbone master and a way into each of its flip-flops and memories.
// A `signal` is a position in the list of netlist.py.
#pragma once

#include <cstdint>

#pragma GCC visibility push(default)
extern "C" {

// Starts a new core, and takes it out of reset.
void probe_power_up();

void probe_run(uint64_t cycles);
uint32_t probe_read(uint32_t offset);
void probe_write(uint32_t offset, uint32_t word);

// Has `hook` called after each clock edge, those of bus accesses included.
void probe_after_each_edge(void (*hook)());

// For words of up to 64 bits.
uint64_t probe_peek(uint32_t signal, uint32_t word);
void probe_poke(uint32_t signal, uint32_t word, uint64_t value);

// A memory's bits are numbered through its words.
void probe_flip(uint32_t signal, uint32_t bit);

// These three cover every flip-flop and RAM word, and nothing else.
void probe_save();
void probe_restore();
uint64_t probe_digest();

// From now on, counts for each cycle the flip-flops, RAM bits and address lines that change.
// `all` gets the sum of the three, and `addresses` the last alone.
void probe_record(int16_t *all, int16_t *addresses);

// Returns the number of cycles.
uint64_t probe_stop_recording();
}
#pragma GCC visibility pop

// One step of a digest. It is one-to-one in each argument, so a lone difference never cancels.
inline uint64_t probe_mix(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9E37'79B9'7F4A'7C15;
    return digest ^ digest >> 29;
}
