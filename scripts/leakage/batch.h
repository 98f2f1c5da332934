// LANES copies of a circuit run at once: a row, v[n], has one net's bit from each.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#define PART [[gnu::noinline]] static void

using Lanes [[gnu::vector_size(LANES / 8)]] = uint64_t;
using Toggles = std::vector<Lanes>;
using Rows = std::initializer_list<int>;

struct Memory {
    Lanes *v;
    int first, width, depth;

    void read(Rows address, int data) const;
    void write(Rows address, Rows enables, Rows data, Toggles &toggles) const;
};

// After the flip-flops' rows come as many that say which of them the next edge changes.
struct Circuit {
    int flip_flops, first;
    std::vector<int> address_lines;
    int first_kept;  // of rows with those lines as the last edge left them
};

// gates.py writes these three.
extern const Circuit kCircuit;
void settle(Lanes *v);
void write_memories(Lanes *v, Toggles &toggles);
