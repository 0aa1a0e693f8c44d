"""Layouts and the rules about them. Imports NumPy alone."""
