"""A model of oneDNN 3.13's memory formats, and of the reorder that moves data between them."""

from .formats import Format, from_tag, permute_axes, transpose_strides
from .moving import reorder, show_reorder

__all__ = ["Format", "from_tag", "permute_axes", "reorder", "show_reorder", "transpose_strides"]
