"""Exact facts about a user's arrays. Nothing here guesses."""
