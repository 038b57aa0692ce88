"""Experiments, which import every model and the plots."""

from perenos.experiments.run import experiment

__all__ = ["experiment"]
