"""What a layout costs: a model of the cache, and timings on your own machine."""

from .cache import Cache, Walk, simulate
from .timing import Timing, plot_timings, time_routes

__all__ = ["Cache", "Timing", "Walk", "plot_timings", "simulate", "time_routes"]
