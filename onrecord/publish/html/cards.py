"""The picture that a link preview shows, with the page's computed title."""

import io
import zlib
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, MARGIN = 1200, 630, 84
PAPER, INK, HIGHLIGHT = (255, 255, 248), (31, 31, 31), (184, 74, 0)
SERIF, SANS = "assets/fonts/serif-600.woff2", "assets/fonts/sans-400.woff2"
MOST_LINES = 4
MOST_REMEMBERED = 1000
# From paper to ink, and last the highlight.
PALETTE = bytes(
    paper + (ink - paper) * level // 254
    for level in range(255)
    for paper, ink in zip(PAPER, INK, strict=True)
) + bytes(HIGHLIGHT)


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def _face(templates: dict[str, Path], name: str, text: str) -> Path:
    """Choose a font that can draw a text.

    The site's fonts cover Western European text. matplotlib's covers much more.
    """
    if name in templates and all(
        ord(character) < 256 or character in "–—‘’“”…−€" for character in text
    ):
        return templates[name]
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return Path(matplotlib.origin).with_name("mpl-data") / "fonts/ttf/DejaVuSans.ttf"


def _wrap(text: str, font: ImageFont.FreeTypeFont) -> list[str]:
    lines: list[str] = []
    for word in text[:400].split():
        if lines and font.getlength(f"{lines[-1]} {word}") <= WIDTH - 2 * MARGIN:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def card(templates: dict[str, Path], title: str, series: str, author: str) -> bytes:
    """The PNG for a page with this title."""
    lines = (SERIF, title), (SANS, series), (SANS, author)
    return _drawn(*((text, _face(templates, name, text)) for name, text in lines))


@lru_cache(MOST_REMEMBERED)
def _drawn(heading: tuple[str, Path], series: tuple[str, Path], author: tuple[str, Path]) -> bytes:
    """Draw a card as a PNG. Each argument is some words and their font.

    It is cached, since a build draws many ahead of need.
    """
    title, face = heading
    # Drawn in shades of one ink and given a palette: a quarter of the time that RGB takes to save.
    image = Image.new("L", (WIDTH, HEIGHT))
    draw = ImageDraw.Draw(image)
    for size in (76, 60, 48):
        font = _font(face, size)
        if len(lines := _wrap(title, font)) < MOST_LINES:
            break
    if len(lines) > MOST_LINES + 1:
        lines[MOST_LINES:] = ["…"]
    for number, line in enumerate(lines):
        draw.text((MARGIN, 170 + number * size * 1.2), line, fill=254, font=font)
    for top, (text, face) in ((MARGIN, series), (HEIGHT - MARGIN - 30, author)):
        draw.text((MARGIN, top), text[:70], fill=180, font=_font(face, 34))
    draw.rectangle((0, 0, WIDTH, 12), fill=255)
    image.putpalette(PALETTE)
    image.save(out := io.BytesIO(), "PNG", compress_level=1, compress_type=zlib.Z_RLE)
    return out.getvalue()
