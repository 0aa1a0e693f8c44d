"""The exercises of lesson 12."""

import numpy as np

from ...core.layout import Layout
from ..array_forms import array
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import address


def interleave_slot(dice: Dice) -> Exercise:
    rows, columns = dice.several((2, 4), (2, 4, 5, 6))
    index = i, j, c = (
        dice.number(1, 1, rows - 1),
        dice.number(2, 1, columns - 1),
        dice.number(1, 1, 2),
    )
    shape = rows, columns, 3
    kinds = [
        ("interleaved, as RGBRGB…", Layout.row_major(shape)),
        ("planar, as RR…GG…BB…", Layout(shape, (columns, 1, rows * columns))),
    ]
    (kind, layout), (other_kind, other) = dice.order(*kinds)
    slot = layout[index].offset
    terms = " + ".join(f"{n}×{stride}" for n, stride in zip(index, layout.strides))
    return ask(
        f"A picture has {rows} rows of {columns} pixels, stored row after row. Its colours are "
        f"{kind} Which slot holds `a{list(index)}`, the {('red', 'green', 'blue')[c]} of row {i}, "
        f"column {j}? All count from 0.",
        address(layout),
        slot,
        hint="How far is it to the next colour of a pixel, to the next pixel, and to the next row?",
        why=f"The strides of (row, column, colour) are {layout.strides}, and {terms} = {slot}.",
        mistakes=[
            (other[index].offset, f"That would be right if the colours were {other_kind}"),
            (layout[i, j, 0].offset, "That is the red of that pixel. Now step to its colour."),
            (i * columns + j + c, "That steps by 1 both to the next pixel and to the next colour."),
        ],
    )


def interleave_sound(dice: Dice) -> Exercise:
    channels, frames = dice.number(2, 2, 4), dice.number(5, 5, 9)
    channel, frame = np.indices((channels, frames))
    tracks = 100 * (channel + 1) + frame
    return ask(
        f"`samples` holds sound with {channels} channels, interleaved: one sample of each channel, "
        "and then the next of each. The hundreds of a value tell its channel. "
        "Make the array of shape (channel, time).",
        array("samples"),
        tracks,
        spelt=f"samples.reshape({frames}, {channels}).T",
        given={"samples": tracks.T.ravel()},
        hint="The channel changes fastest, so split the axis with the channel last. Then move it.",
        why="First reshape to the shape that the memory has, and then transpose to the one that "
        'you want. In einops: `rearrange(samples, "(time channel) -> channel time", '
        f"channel={channels})`.",
        mistakes=[
            (
                f"samples.reshape({channels}, -1)",
                "The shape is right, but that cuts the recording into pieces, each of which "
                "still mixes the channels.",
            ),
            (tracks.T, "The split is right, and gives (time, channel). Now swap the axes."),
            (
                f"samples.reshape({channels}, -1).T",
                "That splits with the channel slowest. Here it is fastest, so it goes last.",
            ),
        ],
    )


def interleave_rotary(dice: Dice) -> Exercise:
    tokens, pairs = dice.number(2, 2, 4), dice.number(4, 3, 6)
    x = np.arange(tokens * pairs * 2).reshape(tokens, -1)
    styles = [
        ("neighbours: features 0 and 1, 2 and 3, and so on", (pairs, 2)),
        (f"halves: features 0 and {pairs}, 1 and {pairs + 1}, and so on", (2, pairs)),
    ]
    (has, split), (wants, other) = dice.order(*styles)
    names = ["pair", "member"] if split == (pairs, 2) else ["member", "pair"]
    parts, swapped_parts = " ".join(names), " ".join(reversed(names))
    swapped = f"x.reshape{tokens, *split}.swapaxes(1, 2)"
    return ask(
        f"Rotary embeddings turn features in pairs. `x` has {tokens} tokens of {2 * pairs} "
        f"features, from a model that pairs {has}. Your model pairs {wants}. Reorder the features "
        "for your model. Keep the shape, the order of the pairs, and the order within each pair.",
        array("x"),
        x[:, np.arange(2 * pairs).reshape(split).T.ravel()],
        spelt=f"{swapped}.reshape{x.shape}",
        given={"x": x},
        hint="Split the features into (pair, member) or (member, pair), as `x` has them. "
        "Swap those two axes, and merge them again.",
        why=f"The features of `x` split as {split}. Swapping the two parts changes which of them "
        f'is fastest. In einops: `rearrange(x, "token ({parts}) -> token ({swapped_parts})", '
        "member=2)`.",
        mistakes=[
            (x, "That changes nothing. A split and a merge need a swap between them."),
            (swapped, "The swap is right. Now merge the last two axes again."),
            (
                f"x.reshape{tokens, *other}.swapaxes(1, 2).reshape{x.shape}",
                f"That converts the other way. `x` splits as {split}, not {other}.",
            ),
        ],
    )


def interleave_qkv(dice: Dice) -> Exercise:
    tokens, heads, width = dice.number(2, 2, 3), *dice.several((4, 2), (2, 4, 5))
    part = dice.number(1, 0, 2)
    fused = np.arange(tokens * heads * 3 * width).reshape(tokens, -1)
    split, shape = (tokens, heads, 3, width), (tokens, heads, width)
    third, name = heads * width, "qkv"[part]
    bug = f"fused[:, {part * third}:{(part + 1) * third}].reshape{shape}"
    return ask(
        f"One layer computes q, k and v together, for {tokens} tokens and {heads} heads of {width} "
        "features. Each row of `fused` holds the first head's q, k and v, then the second head's, "
        f"and so on. A port of the model takes {name} as `{bug}`. It runs, and writes nonsense. "
        f"Give the right {name}, as (token, head, feature).",
        array("fused"),
        np.stack([np.split(head, 3, 1)[part] for head in np.split(fused, heads, 1)], axis=1),
        spelt=f"fused.reshape{split}[:, :, {part}]",
        given={"fused": fused},
        hint="A row has three axes in it. List them from the slowest to the fastest.",
        why="A row splits as (head, q/k/v, feature), but the port assumed (q/k/v, head, feature). "
        'In einops: `rearrange(fused, "token (head part feature) -> part token head feature", '
        f"head={heads}, part=3)[{part}]`.",
        mistakes=[
            (bug, "That is the bug. It assumes that the q of every head comes before any k."),
            (
                f"fused.reshape{*shape, 3}[..., {part}]",
                "That takes every third value, as if q, k and v alternated feature by feature.",
            ),
            (
                f"fused.reshape{split}",
                f"The split is right. Now pick {name} from the axis of size 3.",
            ),
            *(
                (
                    f"fused.reshape{split}[:, :, {other}]",
                    f"The split is right, but that is {'qkv'[other]}.",
                )
                for other in range(3)
                if other != part
            ),
        ],
    )


ALL = [interleave_slot, interleave_sound, interleave_rotary, interleave_qkv]
