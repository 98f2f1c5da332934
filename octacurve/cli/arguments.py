"""argparse, with errors of one sentence and an example for each command."""

import argparse
import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, NoReturn

from octacurve.errors import UserError
from octacurve.spec.build import DIGITS, ENGINES, PROFILES, SUBSETS, Build
from octacurve.spec.curves import CURVE25519, CURVES

from .failures import without_secrets

PROTECT_HELP = "switch on the countermeasures against power analysis and faults"
_STRAY = "unrecognized arguments: "


class Parser(argparse.ArgumentParser):
    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Like `parse_args`, but a stray argument points to the help of its own command."""
        options, stray = self.parse_known_args(arguments)
        if stray:
            options.parser.error(_STRAY + " ".join(stray))
        return options

    def error(self, message: str) -> NoReturn:
        """A key or a passphrase in the wrong place must not reach a log."""
        if message.startswith(_STRAY):
            words = message.removeprefix(_STRAY).split()
            flags = (re.match(r"--?[a-z][a-z-]*(?==|$)", word) for word in words)
            message = _STRAY + " ".join(dict.fromkeys(flag[0] if flag else "…" for flag in flags))
        raise UserError(f"{without_secrets(message)}; see `{self.prog} --help`")

    def _print_message(self, message: str, file: Any = None) -> None:
        """argparse would hide a failure to write its help."""
        print(message, end="", file=file, flush=True)

    def add_command(
        self, name: str, run: Callable[[argparse.Namespace], int], summary: str, example: str
    ) -> "Parser":
        """`run` returns the exit status."""
        command: Parser = self._commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n  {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.set_defaults(run=run, parser=command)
        return command

    def add_choice(self, flag: str, choices: Collection[str], meaning: str) -> None:
        """Add an option whose first choice is its default."""
        self.add_argument(
            flag,
            choices=list(choices),
            default=next(iter(choices)),
            help=f"{meaning} (default: %(default)s)",
        )

    def add_profile(self) -> None:
        self.add_choice("--profile", PROFILES, "the core's trade of speed for area")
        add_digits(self)

    def add_curve(self) -> None:
        self.add_choice(
            "--curve",
            CURVES,
            "the core's curve; the mote curves are not X25519, and those under 255 bits are below"
            " today's security levels",
        )

    def add_hash(self) -> None:
        self.add_argument(
            "--hash", action="store_true", help="give the 25519 core SHA-512 and key slots"
        )
        self.add_argument(
            "--masked",
            action="store_true",
            help="with --hash, store and hash the slots' keys as shares, against power analysis",
        )

    def add_subset(self) -> None:
        self.add_choice("--commands", SUBSETS, "what the core can do; with less, it is smaller")

    def add_engines(self, meaning: str) -> None:
        limits = f"{ENGINES[0]} to {ENGINES[-1]}"
        self.add_argument("--engines", type=int, metavar="N", help=f"{meaning}, {limits}")

    @cached_property
    def _commands(self) -> Any:
        return self.add_subparsers(title="commands", metavar="COMMAND", required=True)


def add_digits(command: Any) -> None:
    command.add_argument(
        "--digits",
        type=int,
        choices=DIGITS,
        metavar="N",
        help=f"radix-8 digits a clock, {DIGITS[0]} to {DIGITS[-1]}, or fewer for some curves; this"
        " overrides --profile",
    )


def chosen_build(options: argparse.Namespace) -> Build:
    """Return the build that the options name. A command may lack --curve and --commands."""
    curve, commands = (
        getattr(options, "curve", CURVE25519.name),
        getattr(options, "commands", "all"),
    )
    build = Build.named(
        options.profile, curve, digits=options.digits, with_hash=options.hash, commands=commands
    )
    return build.but(masked=options.masked)
