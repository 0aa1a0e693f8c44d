"""Where the exercises of lesson 00 find the reader of typed code."""

from ..expressions import evaluate

__all__ = ["evaluate"]
