"""Text as any editor or shell saves it, and bytes spelt in hex or base64."""

import base64
import codecs
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from octacurve.sim.errors import UserError

from .names import BareFormat, either

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # it starts like UTF-16's
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ARMOUR = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----(.*?)(-----END \1-----|\Z)", re.DOTALL)


class Block(NamedTuple):
    """What stands between a BEGIN line and its END line."""

    label: str
    body: str


def wide_encoding(data: bytes) -> str | None:
    """UTF-16, which Windows PowerShell writes, or UTF-32, if `data` starts with its mark."""
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)


def clean_text(data: bytes) -> str:
    """Decode anything. The lines have no invisible characters, and only single spaces inside."""
    text = data.decode(wide_encoding(data) or "utf-8", errors="replace")
    visible = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return "\n".join(" ".join(line.split()) for line in visible.splitlines()).strip()


def armoured_blocks(text: str, name: str) -> list[Block]:
    blocks = []
    for label, body, end in _ARMOUR.findall(text):
        if not end:
            raise UserError(f"{name} is cut short: its {label} has no END line")
        blocks.append(Block(label, body))
    return blocks


def armour(label: str, content: bytes) -> bytes:
    """In lines of the width that OpenSSH writes."""
    lines = re.findall(".{1,70}", base64.b64encode(content).decode())
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()


def from_base64(text: str, name: str) -> bytes:
    """Either alphabet, with or without padding."""
    digits = "".join(text.split()).rstrip("=")
    try:
        return base64.b64decode(digits + "=" * (-len(digits) % 4), altchars=b"-_", validate=True)
    except ValueError:
        raise UserError(f"{name} is damaged: its base64 does not decode") from None


def decode_bare(data: bytes, name: str, raw_size: int) -> tuple[bytes, BareFormat]:
    """Return the bytes that `data` spells. Anything but printable text is raw, and left whole."""
    text = clean_text(data)
    if not re.fullmatch(r"[ -~\n]*", text):
        return data, "raw"
    if len(data) == raw_size:
        raise UserError(
            f"{name} is ambiguous: it is text, too short for {raw_size} bytes in hex or base64,"
            f" but just {raw_size} bytes long; if those are meant as raw bytes, give them in hex"
        )
    if not text:
        raise UserError(f"{name} is empty")
    if re.fullmatch(r"0[xX][0-9a-fA-F]{3,}", text):
        raise UserError(
            f"{name} is a number, whose byte order is ambiguous:"
            " if its bytes are in the order of the RFCs, remove the 0x"
        )
    digits = re.sub(r"\b0[xX](?=[0-9a-fA-F]{2}\b)|[\s:,]", "", text)  # as in C and `openssl -text`
    if re.fullmatch(r"[0-9a-fA-F]+", digits):
        if len(digits) % 2:
            raise UserError(f"{name} has an odd number of hex digits ({len(digits)})")
        return bytes.fromhex(digits), "hex"
    with suppress(UserError):  # then it is more likely some other file than damaged base64
        return from_base64(text, name), "base64"
    raise UserError(f"{name} is text, but not one value in PEM, OpenSSH's format, hex or base64")


def encode_bare(content: bytes, form: BareFormat) -> bytes:
    if form == "raw":
        return content
    return (content.hex().encode() if form == "hex" else base64.b64encode(content)) + b"\n"


def wrong_size(content: bytes, form: BareFormat, name: str, thing: str, *sizes: int) -> UserError:
    sentence = f"{name} holds {len(content):,} bytes ({form}), but {thing} has {either(sizes)}"
    if form == "raw" and any(content[size:].isspace() for size in sizes):
        sentence += "; raw bytes are never trimmed, so remove the white space at the end"
    return UserError(sentence)
