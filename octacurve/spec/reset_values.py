"""What each register reads as a reset ends, for the descriptions that debuggers load."""

from . import regmap
from .build import Build
from .regmap import Register


def reset_fields(build: Build, register: Register) -> dict[str, int]:
    """By the name of each of the register's fields."""
    values: dict[str, dict[str, int]] = {
        regmap.VERSION.name: {"major": regmap.VERSION_MAJOR, "minor": regmap.VERSION_MINOR},
        regmap.CAPABILITIES.name: {
            "curve": build.curve.code,
            "digits": build.profile.digits,
            "hash": 1,
            "masked": build.masked,
            "commands": build.subset,
            "key_slots": regmap.KEY_SLOTS * any(each.uses_slot for each in build.commands),
        },
        regmap.STATUS.name: {"busy": 1},  # it wipes itself
    }
    own = values.get(register.name, {})
    return {field.name: own.get(field.name, 0) for field in register.fields}


def reset_value(build: Build, register: Register) -> int:
    """Of each of its words. `register` is from the profile's own map."""
    if register.name == regmap.ID.name:
        return regmap.IDENTITY
    fields = reset_fields(build, register)
    return sum(fields[field.name] << field.offset for field in register.fields)
