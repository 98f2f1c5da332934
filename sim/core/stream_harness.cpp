// A source and a sink for the stream port, neither of which ever stalls. One order a line:
//
//   send HEX   queues a packet
//   receive    runs until an answer has left; prints the cycle, the cycles since its request began
//              to enter, and the answer in hex
//
// Cycles count from the first in which the port is ready.

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "Voctacurve.h"

namespace {

constexpr uint64_t kPatience = 40'000'000;  // cycles without a word

class Link {
  public:
    Link() {
        core_.aresetn = 0;
        tick();
        core_.aresetn = core_.m_axis_tready = 1;
        while (!core_.s_axis_tready) {
            tick();
        }
        cycle_ = moved_at_ = 0;
    }

    void send(const std::string &hex) {
        auto &packet = requests_.emplace_back();
        for (size_t at = 0; at < hex.size(); at += 2) {
            packet.push_back(std::stoi(hex.substr(at, 2), nullptr, 16));
        }
    }

    void receive() {
        std::vector<uint32_t> words;
        for (bool is_whole = false; !is_whole; tick()) {
            offer();
            if (core_.m_axis_tvalid) {
                words.push_back(core_.m_axis_tdata);
                is_whole = core_.m_axis_tlast;
                moved_at_ = cycle_;
            }
        }
        std::cout << std::dec << cycle_ << ' ' << cycle_ - began_at_[words[0]] << ' ' << std::hex;
        began_at_.erase(words[0]);
        for (const uint32_t word : words) {
            std::cout << std::setw(8) << std::setfill('0') << __builtin_bswap32(word);
        }
        std::cout << std::endl;
    }

  private:
    void offer() {
        core_.s_axis_tvalid = !requests_.empty();
        if (requests_.empty()) {
            return;
        }
        const auto &packet = requests_.front();
        const size_t left = packet.size() - sent_, size = left < 4 ? left : 4;
        core_.s_axis_tdata = 0;
        std::memcpy(&core_.s_axis_tdata, packet.data() + sent_, size);
        core_.s_axis_tkeep = (1 << size) - 1;
        core_.s_axis_tlast = size == left;
        if (core_.s_axis_tready) {
            if (sent_ == 0) {
                began_at_[core_.s_axis_tdata] = cycle_;
            }
            sent_ = size == left ? 0 : sent_ + size;
            moved_at_ = cycle_;
            if (size == left) {
                requests_.pop_front();
            }
        }
    }

    void tick() {
        core_.clk = 0;
        core_.eval();
        core_.clk = 1;
        core_.eval();
        if (++cycle_ - moved_at_ > kPatience) {
            std::cerr << "the port stood still for " << kPatience << " cycles\n";
            std::exit(EXIT_FAILURE);
        }
    }

    Voctacurve core_;
    std::deque<std::vector<uint8_t>> requests_;
    std::map<uint32_t, uint64_t> began_at_;  // by tag
    size_t sent_ = 0;
    uint64_t cycle_ = 0;
    uint64_t moved_at_ = 0;
};

}  // namespace

int main() {
    Link link;
    for (std::string order, hex; std::cin >> order;) {
        if (order == "send" && std::cin >> hex) {
            link.send(hex);
        } else {
            link.receive();
        }
    }
    return EXIT_SUCCESS;
}
