"""What goes into an ECP5 bitstream: the ports, their pins, and the ROM."""

import re
import struct
import subprocess
from contextlib import closing
from math import ceil
from unittest.mock import patch

import curve_cases as cases
import pytest
from litex_boards.platforms import colorlight_i5, radiona_ulx3s

from octacurve import constraints
from octacurve.boards.bitstream import write_design
from octacurve.boards.catalogue import BOARDS
from octacurve.protocol import wire
from octacurve.protocol.frames import DELIMITER
from octacurve.protocol.requests import Exchange, Sign
from octacurve.sim import reference
from octacurve.sim.cpu.soc_model import build_demo_soc
from octacurve.sim.cpu.vexriscv import VexRiscvTarget
from octacurve.soc.ecp5 import CORE_CLOCKS_MHZ, CPU_MHZ, Ecp5SoC
from octacurve.soc.simulated import ROM_FILE
from octacurve.spec.build import PLAIN_BUILDS, Build

FAST = PLAIN_BUILDS["fast"]
PLATFORMS = {"ulx3s": radiona_ulx3s.Platform, "colorlight-i5": colorlight_i5.Platform}
# From the maker's ulx3s_v20.lpf, in emard/ulx3s. LiteX-Boards has these for v3.1.6 and later only.
ESP32 = {"wifi_en": "F1", "wifi_gpio0": "L2"}


@pytest.fixture(scope="module")
def designs(tmp_path_factory):
    """Without the core, which takes seconds to generate and which nothing here reads."""
    folders = {name: tmp_path_factory.mktemp(name) for name in PLATFORMS}
    with patch("octacurve.soc.files.generate_verilog", return_value=""):
        for name, folder in folders.items():
            write_design(BOARDS[name], FAST, 125, folder)
    return folders


def sites(board):
    text = (constraints.ROOT / board.constraints).read_text()
    return dict(re.findall(r'LOCATE COMP "(\w+)" SITE "(\w+)"', text))


@pytest.mark.parametrize("name", PLATFORMS)
def test_every_port_has_its_pin(designs, name):
    ports = re.findall(r"(?m)^ +(?:in|out)put +\w+ +(\w+)", (designs[name] / "soc.v").read_text())

    platform = PLATFORMS[name]()
    for resource in {port.removesuffix("_tx").removesuffix("_rx") for port in ports} - {*ESP32}:
        platform.request(resource)
    pins = {
        "_".join(filter(None, (resource, part))): pin
        for _, (pin,), _, (resource, _, part) in platform.constraint_manager.get_sig_constraints()
    }
    pins |= ESP32 if name == "ulx3s" else {}
    assert sites(BOARDS[name]) == pins
    assert set(ports) == set(pins)


def test_the_esp32s_pins_are_pulled_up_and_not_driven(designs):
    """What each is for differs between revisions of the board."""
    for port in ESP32:
        assert re.search(rf"input +wire +{port}\b", (designs["ulx3s"] / "soc.v").read_text())
        assert re.search(rf'"{port}".* PULLMODE=UP', (constraints.ROOT / "ulx3s.lpf").read_text())


def test_the_rom_leaves_a_25f_room_for_the_core(designs):
    """The rest takes 30 of its 56 block RAMs, and Yosys fills each with 512 times 36 bits."""
    words = len((designs["colorlight-i5"] / ROM_FILE).read_text().split())
    assert ceil(words / 512) * 32 <= 26 * 36


def test_the_pll_can_make_the_clocks_on_offer():
    for mhz in (min(CORE_CLOCKS_MHZ), 650 / 7, max(CORE_CLOCKS_MHZ)):
        config = Ecp5SoC(FAST, mhz, "rst").pll.compute_config()
        assert (config["clko0_freq"], config["clko1_freq"]) == pytest.approx((50e6, mhz * 1e6))


def boot(folder, sent=b"", build=FAST):
    """Run a board's ROM on the simulated SoC, which has the same addresses."""
    command = [build_demo_soc(build).program, "50000000"]
    done = subprocess.run(command, cwd=folder, input=sent, capture_output=True, check=False)
    return done.returncode, done.stdout


def test_the_rom_passes_its_self_test_prints_the_table_and_serves(designs):
    request = Sign(bytes(range(32)), bytes(range(256)) * 12, b"c" * 255)  # the longest
    encoded = wire.encode_request(request, len(request.message), in_software=False)
    sent = wire.frame_request(wire.DESCRIBE, 1) + wire.frame_request(encoded, 2)
    status, output = boot(designs["colorlight-i5"], sent)
    text, limit, signature = filter(None, output.split(DELIMITER))
    assert status == 0
    assert wire.decode_message_limit(wire.reply_in(limit, 1)) == len(request.message)
    assert wire.reply_in(signature, 2).output == reference.ed25519_sign(
        request.seed, request.message, request.context
    )

    text = text.decode().replace("\r", "")
    assert "Accelerator: passed\nSoftware: passed" in text
    rows = re.findall(r"(?m)^(\w+25519 [a-z ]+?) +([\d.]+) +([\d.]+) +([\d.]+)x$", text)
    table = {title: list(map(float, figures)) for title, *figures in rows}
    assert len(table) == 5
    for software, accelerator, speed_up in table.values():
        assert speed_up == pytest.approx(software / accelerator, abs=0.2)
    with closing(VexRiscvTarget(FAST, "accel")) as target:
        cycles = target.run(Exchange(bytes(32), bytes([9]) * 32)).cycles
    assert table["X25519 shared secret"][1] == pytest.approx(cycles / CPU_MHZ, rel=0.05)


@pytest.mark.full
def test_the_rom_of_a_mote_curve_passes_its_self_test_and_serves(tmp_path):
    build, (request,) = Build.named("fast", "mote159"), cases.random_requests(0, "mote159")
    with patch("octacurve.soc.files.generate_verilog", return_value=""):
        write_design(BOARDS["ulx3s"], build, 100, tmp_path)
    encoded = wire.encode_request(request, 3072, in_software=False, protect=True)
    status, output = boot(tmp_path, wire.frame_request(encoded, 1), build)
    text, reply = filter(None, output.split(DELIMITER))
    assert status == 0
    assert b"Accelerator: passed\r\nSoftware: passed" in text
    answer = wire.decode_answer(request, wire.reply_in(reply, 1))
    assert answer.result == cases.expected(request)


@pytest.mark.full
@pytest.mark.parametrize(("board", "has_software"), [("ulx3s", True), ("colorlight-i5", False)])
def test_the_rom_passes_its_self_test_and_serves_with_the_hash_option(
    board, has_software, tmp_path
):
    build, request = Build(with_hash=True), Sign(bytes(range(32)), bytes(3072))
    with patch("octacurve.soc.files.generate_verilog", return_value=""):
        write_design(BOARDS[board], build, 100, tmp_path)
    encoded = wire.encode_request(request, 3072, in_software=False, protect=True)
    status, output = boot(tmp_path, wire.frame_request(encoded, 1), build)
    text, reply = filter(None, output.split(DELIMITER))
    assert status == 0
    after = b"Software: passed" if has_software else b"\r\nMicroseconds"
    assert b"Accelerator: passed\r\n" + after in text
    assert wire.reply_in(reply, 1).output == cases.expected(request)


@pytest.mark.full
def test_the_448_rom_passes_on_the_accelerator(tmp_path):
    """The watchdog ends the run in the software's turn, which would take many minutes."""
    build = Build.named("fast", "448")
    with patch("octacurve.soc.files.generate_verilog", return_value=""):
        write_design(BOARDS["ulx3s"], build, 100, tmp_path)
    command = [build_demo_soc(build).program, "3000000"]
    done = subprocess.run(command, cwd=tmp_path, input=b"", capture_output=True, check=False)
    assert b"Accelerator: passed" in done.stdout


@pytest.mark.parametrize(
    ("digits", "complaint"),
    [
        (b"1e161742", "X25519 shared secret: wrong answer"),
        (b"12bb0c00", "Ed25519 signing: wrong answer"),
    ],
)
def test_the_self_test_notices_a_wrong_last_byte(designs, tmp_path, digits, complaint):
    words = (designs["ulx3s"] / ROM_FILE).read_text().split()
    image = b"".join(bytes.fromhex(word)[::-1] for word in words)
    image = image.replace(digits, digits[:-1] + b"f")
    lines = (f"{word:08x}\n" for (word,) in struct.iter_unpack("<I", image))
    (tmp_path / ROM_FILE).write_text("".join(lines))

    status, output = boot(tmp_path, wire.frame_request(wire.DESCRIBE, 1))
    assert output.endswith(f"Accelerator: FAILED in {complaint}\r\n".encode())
    assert status == 1
