// The core with all its state in view. It obeys one order a line, and answers each with a line:
//
//   clocks BUS ENGINE         sets the two periods
//   access ADDRESS SEL WORD   a Wishbone write, or a read if SEL is -1; answers the word read
//   pause CYCLES              of the bus
//   settle LIMIT              runs until the core is idle; answers 0 if it never is
//   reset, core_reset         for one cycle
//   flip NAME BIT
//   offer GAP WORD SLOT SIGNS LOCK   queues a word for the side port, GAP cycles after the last
//   offered, refused          answer how many words still wait, and `key_refused`
//   beat WORD KEEP LAST       on a stream: runs until that is taken
//   take                      runs until a word of an answer has left, and answers it
//   names, state              of every register and RAM, in the same order
//   branch, return            what happens between these two is forgotten
//
// Every answer but those to `names` and `state` ends with the bus's cycle and the interrupt line.

#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <map>
#include <string>

#include "Voctacurve.h"
#include "verilated_syms.h"

namespace {

struct Offer {
    uint32_t gap, word, slot, signs, lock, guard;
};

class OpenCore {
  public:
    explicit OpenCore(VerilatedContext &context) : core_(&context) {
        for (const auto &[path, scope] : *context.scopeNameMap()) {
            if (scope->varsp()) {
                for (const auto &[name, variable] : *scope->varsp()) {
                    variables_[std::string(path).substr(sizeof "TOP.octacurve" - 1) + '.' + name] =
                        &variable;
                }
            }
        }
        core_.eval();
    }

    uint64_t obey(const std::string &order) {
        int64_t first = 0, second = 0, third = 0;
        std::string name;
        if (order == "clocks" && std::cin >> bus_period_ >> engine_period_) {
            return 0;
        } else if (order == "pause" && std::cin >> first) {
            while (first--) tick();
#if STREAM
        } else if (order == "beat" && std::cin >> first >> second >> third) {
            send(first, second, third);
        } else if (order == "take") {
            return take();
        } else if (order == "reset") {
            core_.aresetn = 0;
            tick();
            core_.aresetn = 1;
#else
        } else if (order == "access" && std::cin >> first >> second >> third) {
            return access(first, second, third);
        } else if (order == "settle" && std::cin >> first) {
            const uint8_t *idle = bytes(".core.worker.life.idle");
            while (!*idle && first--) tick();
            return *idle;
        } else if (order == "reset") {
            core_.rst = 1;
            tick();
            core_.rst = 0;
#endif
#if OWN_CLOCK
        } else if (order == "core_reset") {
            core_.core_rst = 1;
            while (core_.core_rst) tick();
#endif
#if WITH_HASH
        } else if (Offer offer; order == "offer" && std::cin >> offer.gap >> offer.word >>
                                                       offer.slot >> offer.signs >> offer.lock >>
                                                       offer.guard) {
            offers_.push_back(offer);
        } else if (order == "offered") {
            return offers_.size();
        } else if (order == "refused") {
            return core_.key_refused;
#endif
        } else if (order == "flip" && std::cin >> name >> first) {
            bytes('.' + name)[first / 8] ^= 1 << first % 8;
        } else {
            std::exit(EXIT_FAILURE);
        }
        return 0;
    }

    void print(bool contents) const {
        std::string line;
        for (const auto &[name, variable] : variables_) {
            if (contents) {
                const auto *data = static_cast<const uint8_t *>(variable->datap());
                for (size_t i = 0; i < variable->totalSize(); i++) {
                    line += {kDigits[data[i] >> 4], kDigits[data[i] & 15]};
                }
            } else {
                line += name.substr(1);
            }
            line += ' ';
        }
        std::cout << line << std::endl;
    }

    void answer(uint64_t value) const {
#if STREAM
        const int is_calling = core_.m_axis_tvalid;
#else
        const int is_calling = core_.irq;
#endif
        std::cout << value << ' ' << cycle_ << ' ' << is_calling << std::endl;
    }

  private:
    static constexpr char kDigits[] = "0123456789abcdef";

    uint8_t *bytes(const std::string &name) const {
        return static_cast<uint8_t *>(variables_.at(name)->datap());
    }

    void pulse(uint8_t &clock) {
        for (const uint8_t level : {0, 1}) {
            clock = level;
            core_.eval();
        }
    }

    void tick() {
#if OWN_CLOCK
        for (engine_lag_ += bus_period_; engine_lag_ >= engine_period_;
             engine_lag_ -= engine_period_) {
            pulse(core_.core_clk);
            core_.core_rst = 0;
        }
#endif
        drive_side_port();
        pulse(core_.clk);
        cycle_++;
    }

    void drive_side_port() {
#if WITH_HASH
        const bool is_valid = !core_.rst && !offers_.empty() && offers_.front().gap == 0;
        const Offer offer = is_valid ? offers_.front() : Offer{};
        core_.key_valid = is_valid;
        core_.key_data = offer.word;
        core_.key_slot = offer.slot;
        core_.key_signs = offer.signs;
        core_.key_lock = offer.lock;
        core_.key_guard = offer.guard;
        if (is_valid && core_.key_ready) {  // which follows no input within a cycle
            offers_.pop_front();
        } else if (!offers_.empty() && offers_.front().gap) {
            offers_.front().gap--;
        }
#endif
    }

#if STREAM
    void await(const uint8_t &line) {
        for (int waited = 0; !line; tick()) {
            if (++waited > 3'000'000) std::exit(EXIT_FAILURE);
        }
    }

    void send(uint32_t word, uint8_t keep, bool last) {
        core_.s_axis_tdata = word;
        core_.s_axis_tkeep = keep;
        core_.s_axis_tlast = last;
        core_.s_axis_tvalid = 1;
        await(core_.s_axis_tready);
        tick();
        core_.s_axis_tdata = core_.s_axis_tvalid = 0;
    }

    uint32_t take() {
        await(core_.m_axis_tvalid);
        const uint32_t word = core_.m_axis_tdata;
        core_.m_axis_tready = 1;
        tick();
        core_.m_axis_tready = 0;
        return word;
    }
#else
    uint32_t access(uint16_t address, int select, uint32_t word) {
        core_.wb_adr_i = address;
        core_.wb_we_i = select >= 0;
        core_.wb_sel_i = select & 15;
        core_.wb_dat_i = word;
        core_.wb_cyc_i = core_.wb_stb_i = 1;
        tick();
        const uint32_t read = core_.wb_dat_o;
        tick();
        core_.wb_cyc_i = core_.wb_stb_i = 0;
        core_.wb_dat_i = 0;  // a few flip-flops follow these lines in every cycle
        return read;
    }
#endif

    Voctacurve core_;
    std::map<std::string, const VerilatedVar *> variables_;
    std::deque<Offer> offers_;
    uint64_t cycle_ = 0, bus_period_ = 1, engine_period_ = 1, engine_lag_ = 0;
};

}  // namespace

int main() {
    VerilatedContext context;
    context.threads(1);  // fork copies no others
    OpenCore core(context);
    for (std::string order; std::cin >> order;) {
        if (order == "names" || order == "state") {
            core.print(order == "state");
        } else if (order == "branch") {
            // The child answers `branch`, and the parent answers `return`.
            int status = 0;
            if (fork() && (wait(&status) < 0 || status)) return EXIT_FAILURE;
            core.answer(0);
        } else if (order == "return") {
            _exit(EXIT_SUCCESS);
        } else {
            core.answer(core.obey(order));
        }
    }
}
