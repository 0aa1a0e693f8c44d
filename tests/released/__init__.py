"""Programs and lessons written against the released commit, 2476007, keep working.

The files beside these tests were taken from that commit, and are never edited to pass a test.
"""
