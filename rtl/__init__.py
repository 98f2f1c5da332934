"""The accelerator, in Amaranth."""

from .component import Octacurve, OctacurveStream

__all__ = ["Octacurve", "OctacurveStream"]
