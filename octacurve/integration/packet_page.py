"""The reference of the stream port's packets, in Markdown."""

from collections.abc import Iterable

from octacurve.spec.build import Build
from octacurve.spec.packets import COMMAND_FIELDS, OUTCOME_MEANINGS, Job
from octacurve.spec.regmap import VERDICT_VALID, Feature
from octacurve.tools.markdown import table

_LAYOUT = """\
With `--bus axi4-stream` the core has packets in place of registers. They are 32-bit words, \
whose first byte is the lowest. `octacurve_packets.h` has the codes as macros.

| Word | Request | Answer |
| --- | --- | --- |
| 0 | Any tag | That tag |
| 1 | The command | The outcome |
| From 2 | The operands | The result, which is zero unless the outcome is `OK` |

Each operand and the result has {size}; pad a shorter string with zeros. Every request gets one \
answer. Answers may overtake each other, and all have one length."""

_VERDICT = f"""\
**Accept a signature only if the outcome is `OK` and the result is the integer \
{VERDICT_VALID:#010x}.**"""

_MESSAGE = """\
`VERIFY_MESSAGE` alone has options. Its context comes first, padded to whole words. Its message \
ends the packet, and `tkeep` says which bytes of each word count."""


def packet_section(builds: Iterable[Build], heading: str) -> str:
    builds = list(builds)
    jobs = sorted({job for build in builds for job in build.jobs})
    words, *others = {build.operand_words for build in builds}
    size = "[a register's length](#curves), 8 words for 25519" if others else f"{words} words"
    commands = table(
        ("Code", "Command", "Operands", "Result"),
        ((job.value, _name(job), _operands(job), job.description) for job in jobs),
        text=True,
    )
    options = table(
        ("Bits of the command", "Field", "Meaning"),
        ((f"{f.width} from {f.offset}", f"`{f.name}`", f.description) for f in COMMAND_FIELDS),
        text=True,
    )
    outcomes = table(
        ("Outcome", "Name", "Meaning"),
        ((each.value, f"`{each.name}`", meaning) for each, meaning in OUTCOME_MEANINGS.items()),
        text=True,
    )
    blocks = [heading, _LAYOUT.format(size=size), commands]
    blocks += [_VERDICT] * (Job.VERIFY in jobs) + [_MESSAGE, options] * (Job.VERIFY_MESSAGE in jobs)
    return "\n\n".join([*blocks, outcomes]) + "\n"


def _name(job: Job) -> str:
    return f"`{job.name}`" + ", with `--hash`" * (job.feature is Feature.HASH)


def _operands(job: Job) -> str:
    names = [operand.name for operand in job.operands]
    return ", ".join(["context", *names, "message"] if job.takes_message else names)
