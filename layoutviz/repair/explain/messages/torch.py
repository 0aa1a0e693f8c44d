"""Torch's messages."""

from .. import axes, sizes, strides
from ..answer import BROADCASTING, COST, HIDDEN, STRIDES, TO_C, VIEWS, Answer, Messages
from ..text import LAST_NUMBER, NUMBER, NUMBERS, SHAPE

_CLAUSE = rf"expected size {NUMBER}=={NUMBER}, stride {NUMBER}=={NUMBER} at dim={LAST_NUMBER}"

TORCH: Messages = {
    r"view size is not compatible with (the)? input tensors size and stride"
    r"| Cannot view a tensor with shape .{1,200}? and strides": Answer(
        VIEWS,
        "`view` never copies, and no strides can give this shape: it merges axes that do not "
        "follow each other in memory, as after a transpose, a slice or channels-last.",
        "If the axes are already in the order that you want, use `reshape`, which copies.",
        "x.reshape(shape)",
        (HIDDEN,),
    ),
    rf"shape \[{SHAPE}\] is invalid for input of size (?P<size>{LAST_NUMBER})": (
        sizes.torch_reshape
    ),
    r"stride in the given numpy array is negative"
    r"| strides of a given numpy array are negative": Answer(
        STRIDES,
        "The NumPy array runs backwards through memory, as after `[::-1]` or `np.flip`. "
        "Torch has no negative strides, so it cannot share that memory.",
        "Copy it. `np.ascontiguousarray` is not enough if the reversed axis has length 1.",
        "torch.from_numpy(x.copy())",
    ),
    r"as_strided: Negative strides are not supported"
    r"| (^|ValueError:) step must be greater than zero": Answer(
        STRIDES,
        "Torch has no negative strides, so no view of a tensor can run backwards.",
        "To reverse an axis use `flip`, which copies.",
        "x.flip(axis)",
    ),
    r"numpy array strides not a multiple of the element byte size"
    r"| DLPack only supports strides which are a multiple of itemsize": Answer(
        STRIDES,
        "NumPy counts strides in bytes, and the receiver counts whole elements. These strides are "
        "not whole elements, probably because the array is one field of a packed record.",
        "Copy the array before you hand it over.",
        "x.copy()",
    ),
    r"more than one element of the written-to tensor refers to a single memory location": Answer(
        BROADCASTING,
        "You wrote to a tensor in which several elements share one slot. It has a stride of 0, "
        "as after `expand`, so one write would change them all.",
        "Give each element its own slot, and write to that copy.",
        "x.clone()",
    ),
    r"elements of the input tensor and the written-to tensor refer to a single memory": Answer(
        VIEWS,
        "The source and the destination are overlapping views of one buffer, as in "
        "`a[1:] = a[:-1]` or `a += a.T`. Values could be overwritten before they are read.",
        "Clone the source, here `x`, and not the destination.",
        "x.clone()",
    ),
    rf"sizes \[(?P<shape>{NUMBERS})\], strides \[(?P<strides>{NUMBERS})\], storage offset"
    rf"(?P<offset>{NUMBER}), and itemsize (?P<item>{NUMBER}) requiring a storage size of {NUMBER}"
    rf"are out of bounds for storage of size (?P<bytes>{LAST_NUMBER})": strides.out_of_bounds,
    r"self\.stride\(-1\) must be 1 to view | must have a last dimension with stride 1": Answer(
        VIEWS,
        "A view as a type of another size splits or joins neighbours along the last axis. "
        "Here they are not neighbours in memory: the last stride is not 1.",
        "Take the view of a packed copy. To convert the values instead, use `x.to(dtype)`.",
        "x.clone(memory_format=torch.contiguous_format)",
    ),
    r"self\.(stride\(\d{1,2}\)|storage_offset\(\)) must be divisible by \d{1,2} to view"
    r"| Tensor must have a (stride|storage_offset) divisible by 2": Answer(
        VIEWS,
        "Strides and the offset count whole elements. In the wider type, this tensor or one of "
        "its rows would start part-way through an element.",
        "Take the view of a packed copy. `contiguous()` is not enough if only the offset is odd.",
        "x.clone(memory_format=torch.contiguous_format)",
    ),
    r"self\.size\(-1\) must be divisible by \d{1,2} to view"
    r"| When changing to a larger dtype, its size must be a divisor": Answer(
        VIEWS,
        "A view as a wider type joins neighbours along the last axis, and that axis does not hold "
        "a whole number of the wider elements. A view reads the same bytes, and converts nothing.",
        "To convert the values, use `x.astype(dtype)` in NumPy or `x.to(dtype)` in torch. "
        "To reread the bytes, flatten the array first, or trim its last axis.",
    ),
    r"(grad and param do not obey the gradient layout contract"
    r"| (?P<ddp>Grad strides do not match bucket view strides))"
    rf"(.{{0,400}}? grad\.sizes\(\) = \[(?P<shape>{NUMBERS})\], strides\(\) = "
    rf"\[(?P<strides>{NUMBERS})\] .{{0,200}}? strides\(\) = \[(?P<wanted>{NUMBERS})\])?": (
        strides.gradient
    ),
    rf"{_CLAUSE} (;{_CLAUSE}){{0,31}}": strides.size_and_stride,
    rf"stride mismatch at index (?P<axis>{NUMBER})\. expected (?P<expected>{NUMBER}),"
    rf"actual (?P<actual>{LAST_NUMBER})": strides.guard,
    r"required rank [45] tensor to use channels_last": Answer(
        STRIDES,
        "`channels_last` is an order for the four axes N, C, H and W, and `channels_last_3d` for "
        "five. This tensor has another number of axes.",
        "If it is one image, add a batch axis first. Leave tensors that are not images alone.",
        "x.unsqueeze(0)",
    ),
    r"(^|RuntimeError:) (invalid argument \d:)? input is not contiguous"
    r"| Tensors must be contiguous"
    r"| trying to save a non contiguous tensor": Answer(
        VIEWS,
        "The operation needs a tensor that is packed in row-major order. This one is in another "
        "order or has gaps, as after a transpose, a slice or channels-last.",
        TO_C,
        "x.contiguous()",
    ),
    r"tensor is non-contiguous, this will lower the performance": Answer(
        COST,
        "The operation needs packed memory, so it copies this tensor at every call.",
        "The results are right. If you use the tensor again, pack it once yourself.",
        "x.contiguous()",
    ),
    rf"expected input \[(?P<shape>{NUMBERS})\] to have (?P<channels>{NUMBER}) channels": (
        axes.convolution
    ),
    rf"target size \(torch\.Size\(\[(?P<target>{NUMBERS})\]\)\) that is different to the input"
    rf"size \(torch\.Size\(\[(?P<input>{NUMBERS})\]\)\)": axes.loss,
    rf"copying a param with shape torch\.Size\(\[(?P<held>{NUMBERS})\]\) from checkpoint, the shape"
    rf"in current model is torch\.Size\(\[(?P<wanted>{NUMBERS})\]\)": axes.permuted,
}
