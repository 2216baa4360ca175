"""Learns from people's corrections, on top of the frozen shipped model."""

from .records import Example, Report, SharedRow
from .retraining import retrain

__all__ = ["Example", "Report", "SharedRow", "retrain"]
