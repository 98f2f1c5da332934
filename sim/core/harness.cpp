// A Wishbone master for the core. It obeys one order a line on standard input, in decimal:
//
//   write ADDRESS WORD
//   read ADDRESS        prints the word
//   wait LIMIT          prints the cycles from the last write to the interrupt
//   poll ADDRESS MASK   prints the cycles from the last write until those bits read as zero
//   serve ADDRESS MASK ROOM_ADDRESS ROOM
//                       polls likewise, but also stops at that much room; prints its own cycles
//   clock               prints the cycles so far
//   irq                 prints the interrupt line
//   reset
//   offer SLOT SIGNS WORD
//                       passes a word of a locked key through the hash option's side port
//
// A model that is compiled for tracing writes a VCD to the file that its argument names.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

#include "Voctacurve.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

namespace {

constexpr int kResetCycles = 4;
constexpr int kAcknowledgeLimit = 16;
constexpr uint64_t kPollLimit = 20'000'000;

[[noreturn]] void fail(const std::string &reason) {
    std::cerr << reason << '\n';
    std::exit(EXIT_FAILURE);
}

#if VM_TRACE
class Waveform {
  public:
    Waveform(Voctacurve &core, const char *file) {
        core.contextp()->traceEverOn(true);
        core.trace(&vcd_, kAllLevels);
        vcd_.open(file);
        if (!vcd_.isOpen()) {
            fail("cannot open the waveform's file");
        }
    }

    void record_half_cycle() { vcd_.dump(kHalfCycleNs * half_cycles_++); }

  private:
    static constexpr int kAllLevels = 99;
    static constexpr uint64_t kHalfCycleNs = 5;

    VerilatedVcdC vcd_;
    uint64_t half_cycles_ = 0;
};
#else
struct Waveform {
    Waveform(Voctacurve &, const char *) {}
    void record_half_cycle() {}
};
#endif

class Master {
  public:
    explicit Master(const char *waveform_file) : waveform_(core_, waveform_file) { reset(); }

    void reset() {
        core_.rst = 1;
        for (int i = 0; i < kResetCycles; i++) {
            tick();
        }
        core_.rst = 0;
    }

    void offer(uint8_t slot, bool signs, uint32_t word) { offer(core_, slot, signs, word); }

    void write(uint16_t address, uint32_t word) {
        core_.wb_dat_i = word;
        written_at_ = cycle_ + 1;  // the core takes a write on the first edge that shows it
        transfer(address, true);
    }

    uint32_t read(uint16_t address) { return transfer(address, false); }

    uint64_t wait_for_interrupt(uint64_t limit) {
        while (!core_.irq) {
            if (cycle_ - written_at_ > limit) {
                fail("the core did not finish in " + std::to_string(limit) + " cycles");
            }
            tick();
        }
        return cycle_ - written_at_;
    }

    uint64_t poll_until_clear(uint16_t address, uint32_t mask) {
        while (read(address) & mask) {
            check_patience();
        }
        return cycle_ - written_at_;
    }

    uint64_t poll_until_clear_or_room(uint16_t address, uint32_t mask, uint16_t room_address,
                                      uint32_t room) {
        const uint64_t began = cycle_;
        while (read(address) & mask && read(room_address) != room) {
            check_patience();
        }
        return cycle_ - began;
    }

    bool irq() const { return core_.irq; }

    uint64_t cycle() const { return cycle_; }

  private:
    template <typename Core>
    auto offer(Core &core, uint8_t slot, bool signs, uint32_t word)
        -> decltype(void(core.key_valid)) {
        core.key_slot = slot;
        core.key_signs = signs;
        core.key_data = word;
        core.key_valid = core.key_lock = 1;
        for (core.eval(); !core.key_ready; tick()) {
            check_patience();
        }
        tick();
        core.key_valid = core.key_lock = 0;
    }

    template <typename... Any>
    void offer(const Voctacurve &, Any...) {
        fail("this core has no side port");
    }

    void check_patience() const {
        if (cycle_ - written_at_ > kPollLimit) {
            fail("the core stayed busy for " + std::to_string(kPollLimit) + " cycles");
        }
    }

    void tick() {
        core_.clk = 0;
        core_.eval();
        waveform_.record_half_cycle();
        core_.clk = 1;
        core_.eval();
        waveform_.record_half_cycle();
        cycle_++;
    }

    uint32_t transfer(uint16_t address, bool is_write) {
        core_.wb_adr_i = address;
        core_.wb_we_i = is_write;
        core_.wb_sel_i = 0xF;
        core_.wb_cyc_i = core_.wb_stb_i = 1;
        core_.eval();
        for (int waited = 0; !core_.wb_ack_o; waited++) {
            if (waited == kAcknowledgeLimit) {
                fail("the core did not acknowledge a bus access");
            }
            tick();
        }
        const uint32_t word = core_.wb_dat_o;
        tick();  // the edge on which a master sees the acknowledgement
        core_.wb_cyc_i = core_.wb_stb_i = 0;
        return word;
    }

    Voctacurve core_;
    Waveform waveform_;
    uint64_t cycle_ = 0;
    uint64_t written_at_ = 0;
};

}  // namespace

int main(int argc, char **argv) {
    Master master(argc > 1 ? argv[1] : "");
    std::string order;
    uint64_t argument = 0;
    uint32_t word = 0;
    uint32_t room_address = 0;
    uint32_t room = 0;
    bool signs = false;
    while (std::cin >> order) {
        if (order == "write" && std::cin >> argument >> word) {
            master.write(argument, word);
        } else if (order == "read" && std::cin >> argument) {
            std::cout << master.read(argument) << std::endl;
        } else if (order == "wait" && std::cin >> argument) {
            std::cout << master.wait_for_interrupt(argument) << std::endl;
        } else if (order == "poll" && std::cin >> argument >> word) {
            std::cout << master.poll_until_clear(argument, word) << std::endl;
        } else if (order == "serve" && std::cin >> argument >> word >> room_address >> room) {
            std::cout << master.poll_until_clear_or_room(argument, word, room_address, room)
                      << std::endl;
        } else if (order == "reset") {
            master.reset();
        } else if (order == "offer" && std::cin >> argument >> signs >> word) {
            master.offer(argument, signs, word);
        } else if (order == "irq") {
            std::cout << master.irq() << std::endl;
        } else if (order == "clock") {
            std::cout << master.cycle() << std::endl;
        } else {
            fail("the harness got an order that it does not know");
        }
    }
    return EXIT_SUCCESS;
}
