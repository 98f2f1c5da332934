#include "batch.h"

#include <algorithm>

namespace {

using Counts [[gnu::vector_size(32), gnu::aligned(2)]] = uint16_t;  // of sixteen lanes
constexpr int kWords = LANES / 64, kGroups = LANES / 16;
const Counts kPlaces = 1 << Counts{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

bool any(const Lanes &lanes) {
    uint64_t all = 0;
    for (int i = 0; i < kWords; i++) {
        all |= lanes[i];
    }
    return all != 0;
}

// Calls `visit` with each word that some of `lanes` address, and with those lanes.
template <typename Visit>
void visit_words(const Memory &memory, Rows address, Visit visit, Lanes lanes, size_t bit = 0,
                 int word = 0) {
    for (; bit < address.size(); bit++) {
        const Lanes high = lanes & memory.v[address.begin()[bit]];
        if (!any(lanes ^ high)) {
            word |= 1 << bit;
        } else if (any(high)) {
            visit_words(memory, address, visit, high, bit + 1, word | 1 << bit);
            lanes ^= high;
        }
    }
    if (word < memory.depth) {
        visit(memory.v + memory.first + word * memory.width, lanes);
    }
}

// Adds to each lane's count its set bits in the rows, which carry-save adders use up.
void count(Lanes *rows, size_t size, Counts *counts) {
    for (uint16_t weight = 1; size; weight *= 2, size /= 2) {
        Lanes sum = size % 2 ? rows[size - 1] : Lanes{};
        for (size_t i = 0; i < size / 2; i++) {
            const Lanes a = rows[2 * i], half = a ^ rows[2 * i + 1];
            rows[i] = a ^ (half & (a ^ sum));
            sum ^= half;
        }
        for (int group = 0; group < kGroups; group++) {
            const auto bits = static_cast<uint16_t>(sum[group / 4] >> group % 4 * 16);
            counts[group] += (kPlaces & bits) ? weight : uint16_t{};
        }
    }
}

}  // namespace

void Memory::read(Rows address, int data) const {
    Lanes *read = v + data;
    std::fill_n(read, width, Lanes{});
    const auto gather = [&](const Lanes *word, Lanes lanes) {
        for (int bit = 0; bit < width; bit++) {
            read[bit] |= word[bit] & lanes;
        }
    };
    visit_words(*this, address, gather, ~Lanes{});
}

void Memory::write(Rows address, Rows enables, Rows data, Toggles &toggles) const {
    Lanes writing{};
    for (int enable : enables) {
        writing |= v[enable];
    }
    const auto change = [&](Lanes *word, Lanes lanes) {
        for (int bit = 0; bit < width; bit++) {
            const Lanes differs = word[bit] ^ v[data.begin()[bit]];
            word[bit] ^= toggles.emplace_back(differs & v[enables.begin()[bit]] & lanes);
        }
    };
    if (any(writing)) {
        visit_words(*this, address, change, writing);
    }
}

// For each cycle, `counts` gains every lane's toggles in all, and then those of its address lines.
extern "C" void run(Lanes *v, int cycles, Counts *counts) {
    const auto &[flip_flops, first, lines, first_kept] = kCircuit;
    Lanes *stored = v + first, *changing = stored + flip_flops, *kept = v + first_kept;
    Toggles toggles;
    settle(v);
    for (; cycles--; counts += 2 * kGroups) {
        toggles.clear();
        write_memories(v, toggles);
        count(toggles.data(), toggles.size(), counts);
        for (int i = 0; i < flip_flops; i++) {
            stored[i] ^= changing[i];
        }
        count(changing, flip_flops, counts);
        settle(v);
        toggles.clear();
        for (size_t i = 0; i < lines.size(); i++) {
            kept[i] ^= toggles.emplace_back(kept[i] ^ v[lines[i]]);
        }
        count(toggles.data(), toggles.size(), counts + kGroups);
        for (int group = 0; group < kGroups; group++) {
            counts[group] += counts[kGroups + group];
        }
    }
}
