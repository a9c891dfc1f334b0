"""Mending the SVG that Qt writes, for readers who have neither Qt nor our font."""

import html
import re

from gtodesk.drawing.text import text_width

# Qt's own reader would take a list of fonts for one name, but it skips what is inside @media.
_FONTS = "<style>@media all { text { font-family: Inter, Helvetica, Arial, sans-serif } }</style>"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EMPTY_GROUP = re.compile(r"<g [^>]*>\s*</g>\s*")
_TEXT = re.compile(r'(<text [^>]*font-size="([\d.]+)" font-weight="(\d+)"[^>]*?)\s*>([^<]*)')
_FALLBACK_FONTS = re.compile(r'(font-family="[^",<>]*),[^"<>]*')
_NORMAL_WEIGHT = 400


def for_browsers(svg: str, width: int, height: int) -> str:
    """Qt has escaped users' text, but passes on control characters, which XML forbids."""
    svg = _TEXT.sub(_with_length, _EMPTY_GROUP.sub("", _NOT_XML.sub("", svg)))
    svg = _FALLBACK_FONTS.sub(r"\1", svg)
    svg = re.sub(
        r'<svg width="[^"]*" height="[^"]*"', f'<svg width="{width}" height="{height}"', svg, count=1
    )
    return svg.replace("<defs>", f"<defs>{_FONTS}", 1)


def _with_length(found: re.Match[str]) -> str:
    """Whatever font stands in for ours then takes the same room."""
    tag, pixels, weight, text = found.groups()
    length = text_width(html.unescape(text), float(pixels), int(weight) > _NORMAL_WEIGHT)
    return f'{tag} textLength="{length:.1f}" lengthAdjust="spacingAndGlyphs">{text}'
