"""The iCEBreaker, the Tang Nanos and the Arty A7: their pins, and each image at its serial port."""

import re
import subprocess
from contextlib import closing
from pathlib import Path

import curve_cases as cases
import pytest
import tang_nano_4k
from litex_boards.platforms import (
    digilent_arty,
    icebreaker,
    sipeed_tang_nano_4k,
    sipeed_tang_nano_9k,
)

from octacurve import constraints
from octacurve.boards import small
from octacurve.boards.catalogue import BOARDS
from octacurve.boards.programs import design_files
from octacurve.cli.main import run_command
from octacurve.errors import RequestError
from octacurve.protocol import wire
from octacurve.protocol.frames import DELIMITER
from octacurve.protocol.requests import Exchange, Sign, Verify
from octacurve.sim import reference
from octacurve.soc.flash_rom import FLASH_OFFSET
from octacurve.spec.build import Build
from octacurve.spec.curves import CURVE25519
from octacurve.tools.toolchain import tool
from octacurve.tools.verilator import verilate

full = pytest.mark.full
HERE = Path(__file__).parent
SEED = bytes(range(32))
EXCHANGE = Exchange(SEED, bytes([9]) * 32)
VERIFY = Verify(reference.ed25519_public(SEED), b"m", reference.ed25519_sign(SEED, b"m"))
READY = b"Interrupt: passed\r\n"

# The resource of LiteX-Boards that each port is. It puts the 4K's serial port on the HDMI's pins.
SERIAL = {"serial_tx": ("serial", 0, "tx"), "serial_rx": ("serial", 0, "rx")}
FLASH = {f"flash_{p}": ("spiflash", 0, p) for p in ("cs_n", "clk", "mosi", "miso", "wp", "hold")}
PINS = {
    "icebreaker": (
        icebreaker,
        {"clk": ("clk12", 0), "reset_n": ("user_btn_n", 0)} | SERIAL | FLASH,
    ),
    "tang-nano-9k": (
        sipeed_tang_nano_9k,
        {"clk": ("clk27", 0), "reset_n": ("user_btn", 0)} | SERIAL,
    ),
    "tang-nano-4k": (sipeed_tang_nano_4k, {"clk": ("clk27", 0), "reset_n": ("user_btn", 1)}),
    "arty-a7": (digilent_arty, {"clk100": ("clk100", 0), "cpu_reset_n": ("cpu_reset", 0)} | SERIAL),
}


@pytest.mark.parametrize("name", PINS)
def test_the_pins_are_those_of_litex_boards(name):
    text = (constraints.ROOT / BOARDS[name].constraints).read_text()
    ours = dict(re.findall(r'(?m)^(?:set_io |IO_LOC ")(\w+)"? (\w+)', text))
    ours |= {port: pin for pin, port in re.findall(r"PACKAGE_PIN (\w+) .*get_ports (\w+)", text)}
    module, resources = PINS[name]
    platform = module.Platform()
    for resource in {each[:2] for each in resources.values()}:
        platform.request(*resource)
    theirs = {
        tuple(part for part in resource if part is not None): pin
        for _, (pin,), _, resource in platform.constraint_manager.get_sig_constraints()
    }
    assert {port: ours[port] for port in resources} == {p: theirs[r] for p, r in resources.items()}


def frame(request, limit, sequence=1):
    encoded = wire.encode_request(request, limit, in_software=False, protect=True)
    return wire.frame_request(encoded, sequence)


def answer(request, reply):
    return wire.decode_answer(request, wire.reply_in(reply.strip(DELIMITER), 1)).result


def times(text):
    rows = re.findall(r"(?m)^(\w+25519 [a-z ]+?) +([\d.]+) \r$", text.decode())
    return {title: float(microseconds) for title, microseconds in rows}


def cell_models(family, *names):
    cells = (tool("yosys").parents[1] / "share" / "yosys" / family / "cells_sim.v").read_text()
    return "\n".join(
        re.search(rf"(?ms)^module {name} ?\(.*?^endmodule", cells)[0] for name in names
    )


def through_the_pins(name, folder, mhz, request, limit, cells=""):
    """Boot it, have it serve, and press its button. Return its report, and its answer."""
    (folder / "cells.v").write_text(cells)
    verilog = [file for file in design_files(folder) if file.suffix == ".v"]
    sources = [*verilog, HERE / "stand_ins" / f"{name}.v", HERE / "serial_pins.cpp"]
    flags = ["-Wno-COMBDLY", "-Wno-INITIALDLY", "-Wno-PINMISSING", "--timescale", "1ns/1ps"]
    flags += ["--no-timing", "-Wno-SPECIFYIGN", "-Wno-LATCH", "-Wno-MULTIDRIVEN"]
    program = verilate("board", "board", sources, flags)
    size = wire.reply_frame_bytes(CURVE25519)
    orders = f"until {READY.hex()} send {frame(request, limit).hex()} count {size}"
    orders += f" press until {b'self-test'.hex()}"
    done = subprocess.run(
        [program, str(mhz * 1e6 / 115_200), "60000000"],
        input=orders.encode(),
        cwd=folder,
        capture_output=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    report, _, rest = done.stdout.partition(READY)
    return report, answer(request, rest[:size])


@full
@pytest.mark.parametrize(("name", "cycles"), [("icebreaker", 1_002_000), ("tang-nano-9k", 229_000)])
def test_a_risc_v_board_tests_itself_and_serves_its_longest_request(tmp_path, name, cycles):
    board = BOARDS[name]
    image = small.write_design(board, Build.named(board.default_profile), tmp_path)
    (tmp_path / "flash.hex").write_text(f"@{FLASH_OFFSET:x}\n" + image.hex("\n"))
    request = Sign(SEED, bytes(range(256)) * (board.max_message_bytes // 256), b"c" * 255)
    cells = cell_models("ice40", "SB_SPRAM256KA")
    report, signature = through_the_pins(
        name, tmp_path, board.mhz, request, board.max_message_bytes, cells
    )
    assert b"Accelerator: passed" in report
    assert times(report)["X25519 shared secret"] == pytest.approx(cycles / board.mhz, rel=0.1)
    assert signature == cases.expected(request)


@full
def test_the_arty_a7_tests_itself_and_serves(tmp_path):
    assert run_command(["build", "--board", "arty-a7", "-o", str(tmp_path)]) == 0
    cells = cell_models("xilinx", "BUFG", "FDCE", "FDPE")
    report, shared = through_the_pins("arty-a7", tmp_path, 50, EXCHANGE, 3072, cells)
    assert b"Accelerator: passed\r\nSoftware: passed" in report
    assert shared == cases.expected(EXCHANGE)


@pytest.fixture(scope="module")
def fabric(tmp_path_factory):
    with closing(tang_nano_4k.Fabric(Build.named("tiny"), tmp_path_factory.mktemp("4k"))) as fabric:
        yield fabric


def test_the_cortex_m3_tests_itself_and_serves_its_longest_request(fabric):
    machine, limit = tang_nano_4k.Machine(Build.named("tiny"), fabric), 1024
    report = machine.exchange()
    assert b"Accelerator: passed" in report
    assert report.endswith(READY)
    assert machine.interrupts == 6
    assert times(report)["X25519 shared secret"] == pytest.approx(1_002_000 / 27, rel=0.02)
    request = Sign(SEED, bytes(range(256)) * 4, b"c" * 255)
    assert answer(request, machine.exchange(frame(request, limit))) == cases.expected(request)


def test_the_cortex_m3_has_its_flash_and_its_ram(fabric):
    def choose(port, page, strobes=0b1111):
        fabric.write_word(4 * 511, strobes << 6 | page << 2 | port)

    for page in range(16):
        choose(1, page)
        assert [fabric.read_word(4 * n) for n in (0, 65, 510)] == [
            512 * page + n for n in (0, 65, 510)
        ]
    for page in range(4):
        choose(2, page)
        fabric.write_word(4 * 300, 0x11223344)
        choose(2, page, 1 << page)
        fabric.write_word(4 * 300, 0xAAAAAAAA)
    for page, word in enumerate([0x112233AA, 0x1122AA44, 0x11AA3344, 0xAA223344]):
        choose(2, page)
        assert fabric.read_word(4 * 300) == word
    choose(0, 0)


@full
@pytest.mark.parametrize(
    ("commands", "served", "refused", "rows"),
    [("exchange", EXCHANGE, VERIFY, 2), ("verify", VERIFY, EXCHANGE, 1)],
)
def test_the_cortex_m3_with_some_of_the_commands(tmp_path, commands, served, refused, rows):
    build = Build.named("tiny", commands=commands)
    with closing(tang_nano_4k.Fabric(build, tmp_path)) as fabric:
        machine = tang_nano_4k.Machine(build, fabric)
        report = machine.exchange()
        assert (report.endswith(READY), len(times(report))) == (True, rows)
        assert answer(served, machine.exchange(frame(served, 1024))) == cases.expected(served)
        with pytest.raises(RequestError, match="the core was built without this"):
            answer(refused, machine.exchange(frame(refused, 1024)))


@full
@pytest.mark.parametrize(
    ("name", "image", "sign"),
    [
        ("icebreaker", "octacurve.bin", bytes.fromhex("7eaa997e")),
        ("tang-nano-9k", "octacurve.fs", b"1010010111000011"),
        ("tang-nano-4k", "octacurve.fs", b"1010010111000011"),
    ],
)
def test_a_real_bitstream_meets_timing(tmp_path, capsys, name, image, sign):
    """Each image has its family's word of synchronisation."""
    assert run_command(["build", "--board", name, "-o", str(tmp_path)]) == 0
    assert f"The {BOARDS[name].mhz}.0 MHz clock may run at up to" in capsys.readouterr().err
    assert sign in (tmp_path / image).read_bytes()[:1000]
    board = BOARDS[name]
    (tmp_path / "again").mkdir()
    program = small.write_design(board, Build.named(board.default_profile), tmp_path / "again")
    if name == "icebreaker":
        assert (tmp_path / image).read_bytes()[FLASH_OFFSET:] == program
    if name == "tang-nano-4k":
        assert (tmp_path / "firmware.bin").read_bytes() == program


@full
@pytest.mark.parametrize(
    ("options", "shortage", "remedy"),
    [
        ("icebreaker --profile compact", "logic cells of 5,280", "try --profile tiny"),
        ("tang-nano-4k --hash", "LUT4 of 4,608", "try no --hash"),
    ],
)
def test_a_design_too_large_names_the_resource_and_the_options(
    tmp_path, capsys, options, shortage, remedy
):
    assert run_command(["build", "--board", *options.split(), "-o", str(tmp_path)]) == 2
    message = capsys.readouterr().err.splitlines()[-1]
    assert shortage in message
    assert remedy in message
