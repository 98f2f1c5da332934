// A board, seen through the pins of its serial port. Usage: board CYCLES_PER_BIT MOST_CYCLES
//
// Each line of standard input is an order: `send` and bytes in hex; `until` and the bytes, in hex,
// with which the output must end; `count` and how many more bytes must come; or `press`.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

#include "Vboard.h"

namespace {

constexpr int kFrameBits = 10;

class Board {
  public:
    Board(double cycles_per_bit, uint64_t most_cycles)
        : cycles_per_bit_(cycles_per_bit), most_cycles_(most_cycles) {
        pins_.serial_rx = pins_.reset_n = 1;
    }

    std::string output;

    void tick() {
        for (int level : {0, 1}) {
            pins_.clk = level;
            pins_.eval();
        }
        listen();
        if (++cycle_ > most_cycles_) {
            std::cout << output;
            std::exit(EXIT_FAILURE);
        }
    }

    void press() {
        pins_.reset_n = 0;
        wait_bits(1);
        pins_.reset_n = 1;
    }

    // With no gap between bytes, as a host sends them.
    void send(uint8_t byte) {
        for (int bit = 0; bit < kFrameBits; bit++) {
            pins_.serial_rx = (0x200 | byte << 1) >> bit & 1;
            wait_bits(1);
        }
    }

  private:
    void wait_bits(int bits) {
        for (const uint64_t began = cycle_; cycle_ - began < bits * cycles_per_bit_;) {
            tick();
        }
    }

    void listen() {
        if (bit_ == kFrameBits && was_high_ && !pins_.serial_tx) {
            began_ = cycle_;
            bit_ = frame_ = 0;
        }
        was_high_ = pins_.serial_tx;
        if (bit_ < kFrameBits && cycle_ - began_ >= (bit_ + 0.5) * cycles_per_bit_) {
            frame_ |= pins_.serial_tx << bit_++;
            if (bit_ == kFrameBits) {
                output += frame_ >> 9 ? std::string(1, frame_ >> 1) : "[no stop bit]";
            }
        }
    }

    Vboard pins_;
    double cycles_per_bit_;
    uint64_t most_cycles_, cycle_ = 0, began_ = 0;
    int bit_ = kFrameBits, frame_ = 0;
    bool was_high_ = false;
};

std::string read_hex() {
    std::string hex, bytes;
    std::cin >> hex;
    for (size_t at = 0; at < hex.size(); at += 2) {
        bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
    }
    return bytes;
}

}  // namespace

int main(int, char **argv) {
    Board board(std::stod(argv[1]), std::stoull(argv[2]));
    std::string &output = board.output;
    for (std::string order; std::cin >> order;) {
        const size_t before = output.size();
        if (order == "press") {
            board.press();
        } else if (order == "send") {
            for (char byte : read_hex()) {
                board.send(byte);
            }
        } else if (order == "until") {
            const std::string end = read_hex();
            while (output.size() < before + end.size() ||
                   output.compare(output.size() - end.size(), end.size(), end) != 0) {
                board.tick();
            }
        } else if (size_t count = 0; order == "count" && std::cin >> count) {
            while (output.size() < before + count) {
                board.tick();
            }
        } else {
            return EXIT_FAILURE;
        }
    }
    std::cout << output;
}
