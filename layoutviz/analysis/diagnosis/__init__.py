"""The parts of `diagnose`."""
