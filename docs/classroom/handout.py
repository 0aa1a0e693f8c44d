"""A whole lesson as one page to read or print. Whatever would spoil a question stays folded."""

import re

from . import page
from .lesson import Answer, Block, Exercise, Exhibit

_STATES = re.compile(r' data-states="[^"]*"')
_ABOUT_STATES = re.compile(r'<p class="lv-note">.*?</p>')
_STILL = '<p class="lv-note">A still picture. The notebook has working controls.</p>'


def handout(title: str, blocks: list[Block]) -> str:
    """On paper nothing unfolds, so the predictions' answers are printed on a last page."""
    parts, answers = [], []
    for block in blocks:
        if isinstance(block, Answer):
            answers.append(f"<li>{block.html}</li>")
            parts.append(_folded("Answer", block.html))
            parts.append(f'<p class="on-paper lv-note">See answer {len(answers)}, at the end.</p>')
        elif isinstance(block, Exercise):
            help_ = _folded("Hint", block.hint) + _folded("Solution", block.solution)
            parts.append(f'<div class="exercise">{block.given}{help_}</div>')
        elif isinstance(block, Exhibit):
            parts += [block.code, _still(block.output) if block.is_explorer else block.output]
        else:
            parts.append(block.html)
    if answers:
        key = f"<h2>Answers to the predictions</h2><ol>{''.join(answers)}</ol>"
        parts.append(f'<section class="on-paper">{key}</section>')
    return page.document(title, "".join(parts), "handout.css")


def _folded(summary: str, html: str) -> str:
    return f"<details><summary>{summary}</summary>{html}</details>" if html else ""


def _still(explorer: str) -> str:
    """An explorer without its other states. Its controls stay, to show the settings."""
    html = _ABOUT_STATES.sub(_STILL, _STATES.sub("", explorer), count=1)
    return html.replace('class="lv-controls"', 'class="lv-controls" inert')
