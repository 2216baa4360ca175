"""Learns from people's corrections, on top of the frozen shipped model."""

from .records import Example, Lesson, Report
from .retraining import retrain

__all__ = ["Example", "Lesson", "Report", "retrain"]
