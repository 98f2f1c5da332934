"""The ports of the worker, which runs commands and knows no bus."""

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from octacurve.spec import regmap
from octacurve.spec.build import Build
from octacurve.spec.commands import Command
from octacurve.spec.regmap import WORD_BITS, Outcome


def command_port(build: Build) -> wiring.Signature:
    return wiring.Signature(
        {
            "start": Out(1),  # only while not `busy`, and with a `code` that the build has
            "code": Out(range(max(build.entries) + 1)),
            "is_odd": Out(1),  # the code's parity, from before the register that holds it
            "abort": Out(1),
            "busy": In(1),
            "done": In(1),
            "outcome": In(range(max(build.outcomes) + 1)),  # once it is `done`
            "stops": In(1),  # an abort, a fault or a refusal is about to lower `done`
            "completes": In(1),  # `done` is about to rise
        }
    )


def operand_port(build: Build) -> wiring.Signature:
    return wiring.Signature(
        {
            "address": Out(range(build.mailbox_words)),
            "word": Out(WORD_BITS),
            "write": Out(1),  # only while not busy
            "upper_scalar": Out(1),  # after a write past `scalar`'s first word, even while busy
        }
    )


# What commands need of the hash option's own registers.
TALLIED_BY_SIGNER = regmap.KEY, regmap.KEY_OPTIONS, regmap.HASH_STATE

# The hash option works before and after the engine's run.
SignerPort = wiring.Signature(
    {
        "starts": Out(1),
        "code": Out(range(max(Command) + 1)),  # with `starts`
        "stops": Out(1),
        "fault": Out(1),  # with `stops`
        "busy": Out(1),
        "awaiting": Out(1),  # the engine's outcome
        "succeeded": Out(1),  # once it is not awaited
        "active": In(1),  # from the cycle after `starts` or `stops`; the command lasts as long
        "refuses": In(1),  # stops the command
        "refusal": In(range(max(Outcome) + 1)),  # with this outcome
        "faulty": In(1),
    }
)


def signer_data_port(build: Build) -> wiring.Signature:
    return wiring.Signature(
        {
            "holding": In(1),  # the engine, until its operands are in the mailbox
            "operand_address": In(range(build.mailbox_words)),
            "operand": In(WORD_BITS),
            "operand_valid": In(1),
            "result_address": In(range(regmap.OPERAND_WORDS)),
            "result": Out(WORD_BITS),
        }
        | {f"has_{which.name}": In(1) for which in TALLIED_BY_SIGNER}
    )
