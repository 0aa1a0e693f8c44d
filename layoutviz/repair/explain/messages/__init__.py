"""Every message that `explain` knows: its wording, and its answer.

To add one, add an entry. A wording is a regular expression in which case and spaces are ignored
and quotes are left out. An answer that depends on the numbers is a function of the match, and
gives None if they show that layout is not the trouble.
"""

from .compiled import COMPILED
from .numpy import NUMPY
from .torch import TORCH

MESSAGES = TORCH | NUMPY | COMPILED
