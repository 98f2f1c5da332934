// Runs the simulated SoC with its UART on standard input and output.
//
// Time stands still while the firmware waits for input, so a run is the same cycle for cycle
// however the input is paced. It ends when the firmware halts, with the firmware's exit status,
// or when it asks for input after the last byte.

#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "Vsoc.h"
#include "verilated.h"

namespace {

constexpr int kCannotRun = 2;

// Offers the words of side_port.txt, if there is such a file, from the first cycle on.
class SidePort {
  public:
    explicit SidePort(Vsoc &soc) : soc_(soc) { offer_next(); }

    // Call this before a rising edge, and `after_edge` after it.
    void before_edge() { passes_ = soc_.key_valid && soc_.key_ready; }

    void after_edge() {
        if (passes_) {
            offer_next();
        }
    }

  private:
    void offer_next() {
        unsigned slot = 0, signs = 0;
        uint32_t word = 0;
        soc_.key_valid = static_cast<bool>(words_ >> slot >> signs >> word);
        soc_.key_slot = slot;
        soc_.key_signs = signs;
        soc_.key_data = word;
    }

    Vsoc &soc_;
    std::ifstream words_{"side_port.txt"};
    bool passes_ = false;
};

int simulate(uint64_t watchdog_cycles) {
    VerilatedContext context;
    Vsoc soc{&context};
    soc.serial_source_ready = 1;
    SidePort side_port{soc};

    uint64_t last_traffic = 0;
    for (uint64_t cycle = 0; cycle - last_traffic < watchdog_cycles; cycle++) {
        soc.clk = 0;
        soc.eval();
        side_port.before_edge();
        soc.clk = 1;
        soc.eval();
        side_port.after_edge();

        soc.serial_sink_valid = 0;
        if (soc.wants_input) {
            std::fflush(stdout);
            const int byte = std::getchar();
            if (byte == EOF) {
                return EXIT_SUCCESS;
            }
            soc.serial_sink_valid = 1;
            soc.serial_sink_data = static_cast<uint8_t>(byte);
            last_traffic = cycle;
        }
        if (soc.serial_source_valid) {
            if (std::putchar(soc.serial_source_data) == EOF) {
                return kCannotRun;
            }
            last_traffic = cycle;
        }
        if (soc.halted) {
            return soc.exit_status;
        }
    }
    std::fprintf(stderr, "the firmware was silent for %" PRIu64 " cycles\n", watchdog_cycles);
    return EXIT_FAILURE;
}

}  // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s WATCHDOG_CYCLES\n", argv[0]);
        return kCannotRun;
    }
    const int status = simulate(std::strtoull(argv[1], nullptr, 10));
    std::fflush(stdout);
    if (std::ferror(stdin) || std::ferror(stdout)) {
        const char *stream = std::ferror(stdin) ? "read standard input" : "write standard output";
        std::fprintf(stderr, "octacurve: cannot %s\n", stream);
        return kCannotRun;
    }
    return status;
}
