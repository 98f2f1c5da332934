#include "probe.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "Voctacurve.h"
#include "verilated_syms.h"

// The pinned Verilator's own first evaluation of all combinational logic. To declare the flip-flops
// writable instead would have that done at every step of the clock.
bool Voctacurve___024root___eval_stl(Voctacurve___024root *, CData first_iteration);

namespace {

constexpr int kResetCycles = 4;

struct Signal {
    const char *scope;
    const char *name;
    bool is_state;
    uint32_t width;
    uint32_t words;
    uint64_t address_bits;
};

const Signal kSignals[] = {
#include "signals.inc"
};

[[noreturn]] void fail(const Signal &signal, const char *reason) {
    std::fprintf(stderr, "%s.%s %s\n", signal.scope, signal.name, reason);
    std::abort();
}

// Scattered bits of the model, gathered by the cache lines that they lie in, for vector code.
class Bits {
  public:
    void add(uint8_t *bytes, uint32_t bit) {
        const auto byte = reinterpret_cast<uintptr_t>(bytes + bit / 8);
        const auto [entry, is_new] = index_.try_emplace(byte / kLineBytes, lines_.size());
        if (is_new) {
            lines_.push_back({{}, {}, reinterpret_cast<Word *>(byte - byte % kLineBytes)});
        }
        lines_[entry->second].mask[byte % kLineBytes / 8] |= Word{1} << (byte % 8 * 8 + bit % 8);
    }

    // Returns how many differ from those kept before.
    int keep() {
        int changes = 0;
        for (Line &line : lines_) {
            uint64_t changed[kLineWords], any = 0;
            for (size_t i = 0; i < kLineWords; i++) {
                any |= changed[i] = (line.at[i] & line.mask[i]) ^ line.kept[i];
            }
            for (size_t i = 0; any && i < kLineWords; i++) {  // most of a RAM stands still
                changes += __builtin_popcountll(changed[i]);
                line.kept[i] ^= changed[i];
            }
        }
        return changes;
    }

    void put_back() const {
        for (const Line &line : lines_) {
            for (size_t i = 0; i < kLineWords; i++) {
                line.at[i] = (line.at[i] & ~line.mask[i]) | line.kept[i];
            }
        }
    }

    uint64_t digest() const {
        uint64_t digest = 0;
        for (const Line &line : lines_) {
            for (size_t i = 0; i < kLineWords; i++) {
                digest = probe_mix(digest, line.at[i] & line.mask[i]);
            }
        }
        return digest;
    }

  private:
    static constexpr size_t kLineWords = 8, kLineBytes = 8 * kLineWords;
    using Word [[gnu::may_alias]] = uint64_t;
    struct alignas(kLineBytes) Line {
        uint64_t mask[kLineWords], kept[kLineWords];
        Word *at;
    };

    std::vector<Line> lines_;
    std::map<uintptr_t, size_t> index_;
};

struct Probe {
    Probe() {
        for (const Signal &signal : kSignals) {
            const VerilatedScope *scope = context.scopeFind(signal.scope);
            const VerilatedVar *variable = scope ? scope->varFind(signal.name) : nullptr;
            if (!variable) {
                fail(signal, "is not in the model");
            }
            variables.push_back(variable);
            watch(variables.size() - 1);
        }
        saved = state;
    }

    void watch(uint32_t index) {
        const Signal &signal = kSignals[index];
        for (uint32_t word = 0; word < signal.words; word++) {
            for (uint32_t bit = 0; bit < signal.width; bit++) {
                if (signal.is_state) {
                    state.add(locate(index, word), bit);
                }
                if (bit < 64 && signal.address_bits >> bit & 1) {
                    address_lines.add(locate(index, word), bit);
                }
            }
        }
    }

    uint8_t *locate(uint32_t signal, uint32_t word) const {
        return static_cast<uint8_t *>(variables[signal]->datap()) + word * word_size(signal);
    }

    size_t word_size(uint32_t signal) const { return variables[signal]->entSize(); }

    void settle() {
        for (bool first = true; Voctacurve___024root___eval_stl(core.rootp, first); first = false) {
        }
    }

    void tick() {
        core.clk = 0;
        core.eval();
        core.clk = 1;
        core.eval();
        if (trace.all) {
            const int lines = trace.addresses[trace.cycles] = address_lines.keep();
            trace.all[trace.cycles++] = state.keep() + lines;
        }
        if (hook) {
            hook();
        }
    }

    uint32_t transfer(uint32_t offset, bool is_write, uint32_t word) {
        core.wb_adr_i = offset / sizeof word;
        core.wb_dat_i = word;
        core.wb_we_i = is_write;
        core.wb_sel_i = 0xF;
        core.wb_cyc_i = core.wb_stb_i = 1;
        while (!core.wb_ack_o) {
            tick();
        }
        word = core.wb_dat_o;
        tick();  // the edge on which a master sees the acknowledgement
        core.wb_cyc_i = core.wb_stb_i = core.wb_adr_i = core.wb_dat_i = 0;
        core.eval();  // or the model would not see the next request as a change
        return word;
    }

    VerilatedContext context;
    Voctacurve core{(context.threads(1), &context)};  // a pool of threads would not survive a fork
    std::vector<const VerilatedVar *> variables;
    Bits state, saved, address_lines;
    void (*hook)() = nullptr;
    struct {
        int16_t *all, *addresses;
        uint64_t cycles;
    } trace = {};
};

std::unique_ptr<Probe> probe;

}  // namespace

void probe_power_up() {
    probe.reset();
    probe = std::make_unique<Probe>();
    probe->core.rst = 1;
    probe_run(kResetCycles);
    probe->core.rst = 0;
}

void probe_run(uint64_t cycles) {
    while (cycles--) {
        probe->tick();
    }
}

uint32_t probe_read(uint32_t offset) { return probe->transfer(offset, false, 0); }

void probe_write(uint32_t offset, uint32_t word) { probe->transfer(offset, true, word); }

void probe_after_each_edge(void (*hook)()) { probe->hook = hook; }

uint64_t probe_peek(uint32_t signal, uint32_t word) {
    uint64_t value = 0;
    std::memcpy(&value, probe->locate(signal, word), probe->word_size(signal));
    return value;
}

void probe_poke(uint32_t signal, uint32_t word, uint64_t value) {
    std::memcpy(probe->locate(signal, word), &value, probe->word_size(signal));
    probe->settle();
}

void probe_flip(uint32_t signal, uint32_t bit) {
    const uint32_t width = kSignals[signal].width;
    uint8_t &byte = probe->locate(signal, bit / width)[bit % width / 8];
    const uint8_t flipped = byte ^= 1 << bit % width % 8;
    probe->settle();
    if (byte != flipped) {
        fail(kSignals[signal], "is only a copy in the model");
    }
}

void probe_save() { probe->saved.keep(); }

void probe_restore() {
    probe->saved.put_back();
    probe->settle();
}

uint64_t probe_digest() { return probe->state.digest(); }

void probe_record(int16_t *all, int16_t *addresses) {
    probe->state.keep();
    probe->address_lines.keep();
    probe->trace = {all, addresses, 0};
}

uint64_t probe_stop_recording() { return std::exchange(probe->trace, {}).cycles; }
