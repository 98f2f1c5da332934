// Makes one call of the C library on the probed core, many times, each with one bit flipped.
//
//   injector CALL CURVE PROTECTED MAX_POLLS STOP_EARLY FOCUS FAULT INPUT...      the inputs are in hex
//
// Each line of standard input is a flip: `FRACTION SIGNAL BIT IN_ROM`, in rising order of FRACTION,
// which says how far through the call it comes. The first line of output is `STATUS OUTPUT CYCLES`
// for the call without a fault. Each flip then gets `STATUS OUTPUT NEXT_CALL_IS_RIGHT`, or `hang`.
//
// FOCUS is a signal, or -1. A cycle in which it is set counts kFocusWeight times in FRACTION.
// FAULT is the signal that is set when the core has found a fault.

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "octacurve.h"
#include "octacurve_registers.h"
#include "probe.h"

namespace {

constexpr uint64_t kWaitCycles = 256;
constexpr uint64_t kWipeCycles = 5'000;
constexpr uint64_t kHangCycles = 20'000'000;  // far more than all the driver's time-outs together
constexpr int kHungStatus = 3;
constexpr size_t kFocusWeight = 8;
constexpr unsigned kSlot = 0;  // where the store's idle write port points
constexpr unsigned kSealedSlot = 1;

using Bytes = std::vector<uint8_t>;

struct Answer {
    octa_status status;
    Bytes output;

    bool operator==(const Answer &other) const {
        return status == other.status && output == other.output;
    }
};

struct Flip {
    uint64_t cycle;
    uint32_t signal, bit, in_rom;
};

[[noreturn]] void fail(const char *reason) {
    std::fprintf(stderr, "%s\n", reason);
    std::exit(EXIT_FAILURE);
}

void print(const Answer &answer, uint64_t last) {
    std::printf("%d x", answer.status);
    for (const uint8_t byte : answer.output) {
        std::printf("%02x", byte);
    }
    std::printf(" %lu\n", last);
    std::fflush(stdout);
}

// ---- The call ----

octa_device device;
octa_curve curve;
octa_x25519_key x25519_key;
octa_ed25519_key ed25519_key;
octa_x448_key x448_key;
octa_ed448_key ed448_key;
octa_mote_key mote_key;
std::mt19937 randomness;
std::string call_name;
std::vector<Bytes> inputs;

// Of the call under way: its cycles, its waits, and a digest of all that the library has read.
uint64_t cycle, waits, seen;

const uint8_t *input(size_t index) { return inputs.at(index).data(); }

bool signs() { return call_name.find("sign") != std::string::npos; }

// On a core with slots, the key that the call needs is in one.
bool store_key() {
    if (call_name == "store_and_sign") {  // which does it itself
        return true;
    }
    const octa_status stored = signs()
                                   ? octa_ed25519_store_key(&device, &ed25519_key, kSlot, input(0))
                                   : octa_x25519_store_key(&device, &x25519_key, kSlot, input(0));
    return stored == OCTA_OK;
}

bool load_keys() {
    if (octa_key_slots(&device) &&
        (octa_seal_slot(&device, kSealedSlot) != OCTA_OK || !store_key())) {
        return false;
    }
    if (octa_key_slots(&device) && call_name != "sign_held") {
        return true;
    }
    Bytes secret = inputs.at(0);
    secret.resize(OCTA_ED448_SEED_SIZE);  // the longest
    switch (curve) {
    case OCTA_CURVE_25519:
        return octa_x25519_load_key(&device, &x25519_key, secret.data()) == OCTA_OK &&
               octa_ed25519_load_key(&device, &ed25519_key, secret.data()) == OCTA_OK;
    case OCTA_CURVE_448:
        return octa_x448_load_key(&device, &x448_key, secret.data()) == OCTA_OK &&
               octa_ed448_load_key(&device, &ed448_key, secret.data()) == OCTA_OK;
    default:
        return octa_mote_load_key(&device, &mote_key, curve, secret.data()) == OCTA_OK;
    }
}

octa_status prepare_to_sign() {
    if (call_name == "open_and_sign") {
        return octa_ed25519_open_key(&device, &ed25519_key, kSlot);
    }
    if (call_name != "store_and_sign") {
        return OCTA_OK;
    }
    const octa_status status = octa_erase_slot(&device, kSlot);
    return status == OCTA_OK ? octa_ed25519_store_key(&device, &ed25519_key, kSlot, input(0))
                             : status;
}

octa_status call_25519(uint8_t *output) {
    if (call_name == "exchange") {
        return octa_x25519(&device, output, &x25519_key, input(1));
    } else if (call_name == "exchange_public") {
        return octa_x25519_public_key(&device, output, &x25519_key);
    } else if (call_name == "multiply") {
        return octa_ed25519_multiply(&device, output, input(0), input(1));
    } else if (call_name == "load_key") {
        octa_ed25519_key key;
        const octa_status status = octa_ed25519_load_key(&device, &key, input(0));
        octa_ed25519_public_key(&device, output, &key);
        return status;
    } else if (signs()) {
        const octa_status status = prepare_to_sign();
        return status != OCTA_OK ? (std::memset(output, 0, OCTA_ED25519_SIGNATURE_SIZE), status)
                                 : octa_ed25519_sign(&device, output, &ed25519_key, input(1),
                                                     inputs[1].size(), nullptr);
    } else if (call_name == "verify") {
        return octa_ed25519_verify(&device, input(2), input(0), input(1), inputs[1].size(),
                                   nullptr);
    }
    fail("there is no such call");
}

octa_status call_448(uint8_t *output) {
    if (call_name == "exchange") {
        return octa_x448(&device, output, &x448_key, input(1));
    } else if (call_name == "exchange_public") {
        return octa_x448_public_key(&device, output, &x448_key);
    } else if (call_name == "load_key") {
        octa_ed448_key key;
        const octa_status status = octa_ed448_load_key(&device, &key, input(0));
        octa_ed448_public_key(&device, output, &key);
        return status;
    } else if (call_name == "sign") {
        return octa_ed448_sign(&device, output, &ed448_key, input(1), inputs[1].size(), nullptr);
    } else if (call_name == "verify") {
        return octa_ed448_verify(&device, input(2), input(0), input(1), inputs[1].size(), nullptr);
    }
    fail("there is no such call");
}

octa_status call_mote(uint8_t *output) {
    if (call_name == "exchange") {
        return octa_mote(&device, output, &mote_key, input(1));
    } else if (call_name == "exchange_public") {
        return octa_mote_public_key(&device, output, &mote_key);
    }
    fail("there is no such call");
}

Answer call() {
    randomness.seed();
    cycle = waits = seen = 0;
    const size_t keys = signs() ? 2 : call_name == "verify" ? 0 : 1;
    Bytes output(keys * inputs.at(0).size(), 0xA5);  // not zero, so that a failure has to clear it
    const auto make = curve == OCTA_CURVE_25519 ? call_25519
                      : curve == OCTA_CURVE_448 ? call_448
                                                : call_mote;
    const octa_status status = make(output.data());
    return {status, output};
}

// ---- The faults ----

Answer right_answer;
uint32_t right_marks;
std::vector<uint64_t> right_course;  // the digest at each wait of the call without a fault
std::vector<uint64_t> moments;       // its cycles, each as often as it counts
int focus, fault;
std::vector<Flip> flips;
size_t flips_made;
bool is_recording, is_faulty, has_bad_rom, may_stop_early, was_found;

// What the library has read decides its state, so this covers the host as well as the core.
uint64_t digest() { return probe_mix(probe_mix(probe_digest(), seen), cycle); }

[[noreturn]] void end_faulty_run(const Answer &answer, bool next_is_right) {
    print(answer, next_is_right);
    _exit(EXIT_SUCCESS);
}

// Each flip gets a copy of the process, while this one goes on without a fault.
void after_edge() {
    if (++cycle > kHangCycles) {
        _exit(kHungStatus);
    }
    if (is_recording) {
        moments.insert(moments.end(), focus >= 0 && probe_peek(focus, 0) ? kFocusWeight : 1, cycle);
    }
    while (!is_faulty && flips_made < flips.size() && flips[flips_made].cycle == cycle) {
        const Flip &flip = flips[flips_made++];
        const pid_t child = fork();
        int ending = 0;
        if (child == 0) {
            is_faulty = true;
            has_bad_rom = flip.in_rom;
            may_stop_early &= !has_bad_rom;  // which the digest leaves out
            probe_flip(flip.signal, flip.bit);
        } else if (child < 0 || waitpid(child, &ending, 0) < 0 || !WIFEXITED(ending)) {
            fail("a faulty run crashed");
        } else if (WEXITSTATUS(ending) == kHungStatus) {
            std::puts("hang");
            std::fflush(stdout);
        }
    }
    was_found |= is_faulty && probe_peek(fault, 0);
}

void wait_for_core(void *) {
    probe_run(kWaitCycles);
    if (is_recording) {
        right_course.push_back(digest());
    } else if (is_faulty && may_stop_early && waits < right_course.size() &&
               digest() == right_course[waits]) {
        end_faulty_run(right_answer, true);
    }
    waits++;
}

uint32_t read_word(void *, uint32_t offset) {
    const uint32_t word = probe_read(offset);
    seen = probe_mix(seen, uint64_t{offset} << 32 | word);
    return word;
}

void write_word(void *, uint32_t offset, uint32_t word) { probe_write(offset, word); }

bool draw(void *, uint8_t *bytes, size_t size) {
    while (size--) {
        *bytes++ = randomness();
    }
    return true;
}

void set_up(bool is_protected, uint32_t max_polls) {
    probe_power_up();
    octa_config config{};
    config.read_word = read_word;
    config.write_word = write_word;
    config.wait = wait_for_core;
    config.max_polls = max_polls;
    if (octa_init_accelerator(&device, &config) != OCTA_OK || !load_keys() ||
        (is_protected && octa_protect(&device, draw, nullptr) != OCTA_OK)) {
        fail("the library could not be set up");
    }
    probe_after_each_edge(after_edge);
}

// All that one call hands on to the next.
auto legacy() {
    std::array<uint8_t, sizeof device> bytes;
    std::memcpy(bytes.data(), &device, sizeof device);
    return std::pair(probe_digest(), bytes);
}

// Every slot but the call's own is empty, and the sealed one is still locked. A core whose ROM has
// no working wipe left never answers again.
bool other_slots_are_right() {
    for (unsigned slot = 0; slot < octa_key_slots(&device); slot++) {
        octa_slot_state state;
        if (octa_inspect_slot(&device, &state, slot) != OCTA_OK) {
            return has_bad_rom;
        }
        if (slot != kSlot &&
            (state.content != OCTA_SLOT_EMPTY || (slot == kSealedSlot && !state.locked))) {
            return false;
        }
    }
    return true;
}

uint32_t marks() { return octa_key_slots(&device) ? probe_read(OCTA_REG_KEY_STATUS) : 0; }

// A fault empties the slots, so there the next call may fail until its key is stored again. If the
// fault was a lock that came by itself, which it reports, the slot takes no key until a reset.
// A flip in a ROM lasts, so every later call may fail.
bool next_call_is_right(const Answer &answer) {
    probe_run(kWipeCycles);  // a late flip can start a wipe that outlasts its call
    if (answer == right_answer && !was_found && marks() != right_marks) {
        return false;
    }
    const Answer next = call();
    if (has_bad_rom && next.status != OCTA_OK) {
        return other_slots_are_right();
    }
    if (next == right_answer || next.status == OCTA_OK || !octa_key_slots(&device)) {
        return next == right_answer && other_slots_are_right();
    }
    octa_slot_state state;
    if (!other_slots_are_right() || octa_inspect_slot(&device, &state, kSlot) != OCTA_OK) {
        return false;
    }
    return (state.locked && state.content == OCTA_SLOT_EMPTY) ||
           (octa_erase_slot(&device, kSlot) == OCTA_OK && store_key() && call() == right_answer);
}

Bytes from_hex(const std::string &text) {
    Bytes bytes;
    for (size_t at = 0; at < text.size(); at += 2) {
        bytes.push_back(std::stoi(text.substr(at, 2), nullptr, 16));
    }
    return bytes;
}

}  // namespace

int main(int argc, char **argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    call_name = arguments.at(0);
    curve = static_cast<octa_curve>(std::stoi(arguments.at(1)));
    may_stop_early = std::stoi(arguments.at(4));
    focus = std::stoi(arguments.at(5));
    fault = std::stoi(arguments.at(6));
    for (size_t index = 7; index < arguments.size(); index++) {
        inputs.push_back(from_hex(arguments[index]));
    }
    set_up(std::stoi(arguments.at(2)), std::stoul(arguments.at(3)));

    is_recording = true;
    right_answer = call();
    is_recording = false;
    const auto at_rest = legacy();  // the next call, below, shows that this is a good start
    print(right_answer, cycle);
    right_marks = marks();

    double fraction;
    Flip flip;
    while (std::scanf("%lf %u %u %u", &fraction, &flip.signal, &flip.bit, &flip.in_rom) == 4) {
        flip.cycle = moments.at(static_cast<size_t>(fraction * moments.size()));
        flips.push_back(flip);
    }
    const Answer answer = call();
    if (is_faulty) {
        const bool is_at_rest = may_stop_early && legacy() == at_rest;
        may_stop_early = false;
        end_faulty_run(answer, is_at_rest || next_call_is_right(answer));
    }
    return flips_made == flips.size() && answer == right_answer ? EXIT_SUCCESS : EXIT_FAILURE;
}
