"""Reads the manual's recipes, so that what is tested is what an operator copies."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, heading):
    """The code blocks between that heading and the next."""
    text = (DOCS / page).read_text()
    [section] = re.findall(rf"^#+ {heading}\n(.*?)(?=^##+ |\Z)", text, re.MULTILINE | re.DOTALL)
    return re.findall(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


def adapted(recipe, replacements):
    """The recipe with this machine's ports and paths. Each thing to replace must be there."""
    assert all(old in recipe for old in replacements), recipe
    pattern = "|".join(map(re.escape, replacements))
    return re.sub(pattern, lambda match: str(replacements[match[0]]), recipe)
