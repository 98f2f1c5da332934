"""The hash option's commands, each in one call."""

from octacurve.sim.core.hash_registers import HashRegisters
from octacurve.spec import regmap
from octacurve.spec.commands import Command


class RegisterUser(HashRegisters):
    def run(self, command, *messages, **operands):
        for name, value in operands.items():
            self.write(getattr(regmap, name.upper()), value)
        self.write(regmap.COMMAND, command)
        self.send(*messages)
        return self.finish()

    def abort(self):
        self.write(regmap.ABORT, 1)
        return self.finish()

    def load(self, slot, key, command=Command.LOAD_SIGNING_KEY):
        self.select(slot)
        return self.run(command, key=key)[0]

    def half_signature(self, command, slot, message, context=b"", prehash=False, **operands):
        if hedge := operands.pop("hedge", None):
            operands["key"] = hedge
        self.select(slot, context_size=len(context), prehash=prehash, hedged=bool(hedge))
        return self.run(command, *filter(None, [context]), message, **operands)
