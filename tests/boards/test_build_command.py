"""`octacurve build` for ECP5 boards: its refusals on a scripted flow, then the real thing."""

import signal
import sys
from itertools import count
from types import SimpleNamespace

import pytest
from mishaps import NOT_REACHED, run_with_mishap

from octacurve.boards import bitstream
from octacurve.boards.advice import what_would_fit
from octacurve.boards.clocks import choose_clock
from octacurve.cli.main import run_command
from octacurve.fpga import ecp5, nextpnr
from octacurve.soc import zynq
from octacurve.soc.ecp5 import CORE_CLOCKS_MHZ
from octacurve.spec.build import Build


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda arguments: (run_command(["build", *arguments.split()]), capsys.readouterr().err)


@pytest.fixture
def flow(tmp_path, monkeypatch):
    """Replaces the tools. `clocks` maps each target to the frequency achieved."""
    script = SimpleNamespace(
        clocks={50: 60, 100: 120}, failure=None, product=b"first", rating=211.9, crossings=[5, 6]
    )
    product = tmp_path / "product"

    def place_and_route(*_, **__):
        if script.failure:
            raise script.failure
        product.write_bytes(script.product)
        clocks = {
            str(target): nextpnr.Clock(
                achieved, script.rating, target, f"start_{target}", f"end_{target}"
            )
            for target, achieved in script.clocks.items()
        }
        usage = dict.fromkeys(("LUT4", "DP16KD"), nextpnr.Usage(1, 2))
        crossings = [
            nextpnr.Crossing(*way, delay, "launcher", "catcher")
            for way, delay in zip(("ab", "ba"), script.crossings, strict=False)
        ]
        return nextpnr.Report(usage, clocks, crossings, product, product)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(nextpnr, "find_spec", bool)
    monkeypatch.setattr(bitstream, "write_design", lambda *_: [])
    monkeypatch.setattr(ecp5, "synthesise", lambda *_: None)
    monkeypatch.setattr(ecp5, "place_and_route", place_and_route)
    monkeypatch.setattr(ecp5, "pack", lambda config: config)
    return script


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "required: --board"),
        ("--board icestick", "colorlight-i5"),
        ("--board ulx3s --load", "--load needs openFPGALoader"),
        ("--board pynq-z2 --load", "comes from Vivado"),
        ("--board ulx3s --core-mhz 0", "from 25 to 211.9"),
        ("--board ulx3s --core-mhz nan", "from 25 to 211.9"),
        ("--board ulx3s --core-mhz 216.7", "211.9 on this board, whose block RAMs are rated"),
        ("--board icebreaker --core-mhz 24", "must be 12 on this board"),
        ("--board tang-nano-4k --curve mote159", "mote159 has no tiny core"),
        ("--board arty-z7 --core-mhz 125e6", "from 25 to 250"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(run, flow, tmp_path, arguments, cause):
    status, message = run(arguments)
    assert (status, message.count("\n")) == (2, 1)
    assert cause in message
    assert not (tmp_path / "build").exists()


@pytest.mark.parametrize(
    ("board", "extra"), [("ulx3s", "ecp5"), ("icebreaker", "ice40"), ("tang-nano-9k", "gowin")]
)
def test_a_missing_nextpnr_names_the_extra(run, monkeypatch, board, extra):
    for architecture in ("ecp5", "ice40", "himbaechel_gowin"):
        monkeypatch.setitem(sys.modules, f"yowasp_nextpnr_{architecture}", None)
    assert f"`{extra}` extra" in run(f"--board {board}")[1]


@pytest.mark.parametrize(
    ("clocks", "wanted", "chosen"),
    [
        (CORE_CLOCKS_MHZ, 150, 150),
        (CORE_CLOCKS_MHZ, 149, 140),
        (CORE_CLOCKS_MHZ, 133.3, 400 / 3),
        (zynq.CORE_CLOCKS_MHZ, 150, 1000 / 7),
    ],
)
def test_the_clock_is_rounded_down(clocks, wanted, chosen):
    assert choose_clock(clocks, wanted) == pytest.approx(chosen)


@pytest.mark.parametrize(
    ("outcome", "causes"),
    [
        (
            {"clocks": {50: 60, 100: 99.5}},
            ["99.5 MHz", "from start_100 to end_100", "lower --core-mhz"],
        ),
        ({"clocks": {50: 49, 100: 120}}, ["49.0 MHz", "from start_50 to end_50"]),
        ({"clocks": {50: 60, 12: 120}}, ["did not time the 100.0 MHz clock"]),
        ({"rating": 90}, ["90.0 MHz, the rating of its block RAMs"]),
        ({"crossings": [5, 20.1]}, ["20.1 ns of 20.0", "from launcher to catcher"]),
        ({"crossings": [5]}, ["did not time both ways"]),
    ],
)
def test_missed_timing_keeps_the_last_bitstream(run, flow, tmp_path, outcome, causes):
    file = tmp_path / "build" / "ulx3s" / "octacurve.bit"
    assert run("--board ulx3s --core-mhz 100")[0] == 0

    good = {name: getattr(flow, name) for name in outcome}
    vars(flow).update(outcome, product=b"second")
    status, message = run("--board ulx3s --core-mhz 100")
    assert status == 2
    assert all(cause in message.splitlines()[-1] for cause in causes)
    assert (file.read_bytes(), file.with_name("nextpnr.log").read_bytes()) == (b"first", b"second")

    vars(flow).update(good)
    assert run("--board ulx3s --core-mhz 100")[0] == 0
    assert file.read_bytes() == b"second"


def test_no_reported_clock_passes_the_rams_rating(run, flow):
    flow.clocks = {50: 60, 100: 230}
    assert "100.0 MHz clock may run at up to 211.9 MHz" in run("--board ulx3s --core-mhz 100")[1]


def test_a_kill_at_any_step_leaves_a_bitstream(run, flow, tmp_path):
    folder = tmp_path / "out"
    for step in count():
        flow.product = b"first"
        assert run("--board ulx3s --core-mhz 100 -o out")[0] == 0
        flow.product = b"second"
        status = run_with_mishap(
            lambda: run("--board ulx3s --core-mhz 100 -o out")[0], folder, step
        )
        if status == NOT_REACHED:
            break
        assert status == -signal.SIGKILL
        assert (folder / "octacurve.bit").read_bytes() in (b"first", b"second")
    assert step > 8


@pytest.mark.parametrize("name", ["octacurve.bit", "nextpnr.log"])
def test_the_users_file_is_refused_before_any_work(run, flow, tmp_path, name):
    (tmp_path / name).write_text("mine")
    flow.failure = AssertionError("it began to route")
    status, message = run("--board ulx3s --core-mhz 100 -o .")
    assert (status, f"would replace {name}" in message) == (2, True)
    assert (tmp_path / name).read_text() == "mine"

    flow.failure = None
    assert run("--board ulx3s --core-mhz 100 -o . --force")[0] == 0
    assert (tmp_path / name).read_bytes() == b"first"


@pytest.mark.parametrize("profile", ["fast", "compact"])
def test_a_design_too_large_gets_advice(run, flow, profile):
    flow.failure = nextpnr.DoesNotFitError("57 DP16KD of 56")
    status, message = run(f"--board colorlight-i5 --profile {profile}")
    assert status == 2
    assert "57 DP16KD of 56" in message
    assert "larger chip" in message
    assert ("--profile compact" in message) == (profile == "fast")


@pytest.mark.parametrize("loader_status", [0, 1])
def test_load_hands_the_bitstream_to_the_loader(run, flow, tmp_path, loader_status):
    loader = tmp_path / "openFPGALoader"
    loader.write_text(f'#!/bin/sh\necho "$@" > arguments\nexit {loader_status}\n')
    loader.chmod(0o755)
    status, message = run("--board ulx3s-45f --core-mhz 100 --load -o out")
    assert (tmp_path / "arguments").read_text() == f"--board ulx3s {tmp_path}/out/octacurve.bit\n"
    assert (status, "check the cable" in message) == ((2, True) if loader_status else (0, False))


@pytest.mark.full
@pytest.mark.parametrize(
    ("board", "chip", "options"),
    [("ulx3s", "85F", ""), ("colorlight-i5", "25F", ""), ("colorlight-i5", "25F", "--hash")],
)
def test_a_real_bitstream_meets_timing(run, tmp_path, board, chip, options):
    status, message = run(f"--board {board} {options}")
    assert status == 0, message
    content = (tmp_path / "build" / board / "octacurve.bit").read_bytes()
    assert f"Part: LFE5U-{chip}-6CABGA381".encode() in content[:100]
    assert len(content) > 100_000
    assert "The crossing between the clocks takes" in message


def test_a_mote_curve_is_never_sent_to_a_profile_that_lacks_it():
    mote = Build.named("compact", "mote159")
    assert what_would_fit(mote, "tiny").startswith("--profile tiny and --curve 25519")
    assert "tiny" not in what_would_fit(mote, "fast")
