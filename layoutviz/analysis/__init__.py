"""Answers about the arrays, expressions and logs that a user brings."""
