"""The exercises of lesson 13."""

ALL: tuple = ()
