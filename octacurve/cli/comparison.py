"""The demo: the same work on the accelerator, in software and in OpenSSL."""

import secrets
import sys
from contextlib import closing
from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from octacurve.protocol.requests import (
    KEY_BYTES,
    Answer,
    Exchange,
    ExchangePublic,
    Public,
    Request,
    Sign,
    Target,
    Verify,
)
from octacurve.sim.cpu.targets import cpu_target
from octacurve.spec.build import Build
from octacurve.tools.cache import progress

_MESSAGE_BYTES = 32


@dataclass(frozen=True)
class _Step:
    title: str
    request: Request
    openssl: bytes | bool


def run_demo(on: str, build: Build, tables: str = "large", *, protect: bool = False) -> int:
    """Run the demo on the CPU called `on`, and return the exit status."""
    with (
        closing(cpu_target(on, build, "accel", tables, protect=protect)) as accelerator,
        closing(cpu_target(on, build, "software", tables, protect=protect)) as software,
    ):
        progress(f"Octacurve `{build.label}` on a simulated {on} SoC, with fresh random keys")
        return compare_paths(accelerator, software)


def compare_paths(accelerator: Target, software: Target) -> int:
    """Print the table and return 0, or report the first disagreement and return 1."""
    rows = []
    for step in _steps():
        accelerated = accelerator.run(step.request)
        progress(f"{step.title}: done on the accelerator; now in software ...")
        unaided = software.run(step.request)
        if not accelerated.result == unaided.result == step.openssl:
            _report_mismatch(step, accelerated, unaided)
            return 1
        heading, figures = _compare_costs(accelerated, unaided)
        rows.append((step.title, *figures))

    print()
    for title, *figures in [heading, *rows]:
        print(f"{title:<26}" + "".join(f"{figure:>14}" for figure in figures))
    print("\nThe accelerator, the software path and OpenSSL agree on every result.")
    return 0


def _compare_costs(accelerated: Answer, unaided: Answer) -> tuple[list[str], list[str]]:
    """Return the table's heading, and a row's figures."""
    if unaided.instructions is None:
        speed_up = unaided.cycles / accelerated.cycles
        return (
            ["Cycles, whole C call", "Software", "Accelerator", "Speed-up"],
            [f"{unaided.cycles:,}", f"{accelerated.cycles:,}", f"{speed_up:.1f}x"],
        )
    # The CPU's instructions and the core's cycles have no common unit, and so no ratio.
    counts = unaided.instructions, accelerated.instructions, accelerated.cycles
    return (
        ["Instructions, whole C call", "Software", "Accelerator", "+ core cycles"],
        [f"{count:,}" for count in counts],
    )


def _steps() -> list[_Step]:
    secret, seed = secrets.token_bytes(KEY_BYTES), secrets.token_bytes(KEY_BYTES)
    message = secrets.token_bytes(_MESSAGE_BYTES)

    # OpenSSL plays the other party of the exchange.
    ours = X25519PrivateKey.from_private_bytes(secret).public_key()
    peer = X25519PrivateKey.generate()

    signer = Ed25519PrivateKey.from_private_bytes(seed)
    public = signer.public_key().public_bytes_raw()
    signature = signer.sign(message)

    return [
        _Step("X25519 public key", ExchangePublic(secret), ours.public_bytes_raw()),
        _Step(
            "X25519 shared secret",
            Exchange(secret, peer.public_key().public_bytes_raw()),
            peer.exchange(ours),
        ),
        _Step("Ed25519 key generation", Public(seed), public),
        _Step("Ed25519 signing", Sign(seed, message), signature),
        _Step("Ed25519 verification", Verify(public, message, signature), True),
    ]


def _report_mismatch(step: _Step, accelerated: Answer, unaided: Answer) -> None:
    """The keys are throw-aways, so show all that it takes to repeat the failure."""
    results = {
        "accelerator": accelerated.result,
        "software": unaided.result,
        "OpenSSL": step.openssl,
    }
    print(f"\nMISMATCH in {step.title}", file=sys.stderr)
    for name, value in (step.request.operands | results).items():
        print(f"  {name:<12}{value.hex() if isinstance(value, bytes) else value}", file=sys.stderr)
