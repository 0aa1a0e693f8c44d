"""The exercises of lesson 14."""

ALL: tuple = ()
