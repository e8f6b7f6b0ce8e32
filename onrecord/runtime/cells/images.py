"""An image that a cell displayed, as a figure that holds nothing but what is seen."""

import base64
import io
import re
from xml.etree import ElementTree

from onrecord.results import checksum
from onrecord.results.model import FigureResult
from onrecord.results.plot import Part, Plot
from onrecord.support import limits

SVG = "{http://www.w3.org/2000/svg}"
PIXELS = {"": 1.0, "px": 1.0, "pt": 4 / 3, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4}
UNSEEN = ("metadata", "title", "desc")  # in a drawing that is shown as an image
MOVING = ("script", "animate", "animateTransform", "animateMotion", "set")


def of_pixels(data: bytes | str) -> FigureResult:
    """A PNG, a JPEG or the like. It is saved again, without what its camera or its program noted."""
    from PIL import Image, ImageOps

    raw = base64.b64decode(data) if isinstance(data, str) else data
    try:
        opened = Image.open(io.BytesIO(raw))
        is_animated, is_photo = getattr(opened, "is_animated", False), opened.format == "JPEG"
        image = ImageOps.exif_transpose(opened).convert("RGB" if is_photo else "RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError(f"The image cannot be read: {type(error).__name__}.") from None
    if is_animated:
        raise ValueError("It is an animation, which a page cannot show. Show one frame of it.")
    image.info.clear()
    image.save(out := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=92)
    # Two machines may encode the same pixels in two ways, and decode one JPEG in two ways.
    content = checksum.digest(raw if is_photo else b"%d " % image.width + image.tobytes())
    return _figure("jpeg" if is_photo else "png", out.getvalue(), image.size, content, ())


def of_svg(data: bytes | str) -> FigureResult:
    """A drawing. It is shown as an image, in which nothing can run or be fetched."""
    try:
        root = ElementTree.fromstring(data.strip())
    except ElementTree.ParseError as error:
        raise ValueError(f"The SVG cannot be read: {error}.") from None
    if not root.tag.startswith(SVG):  # as in a page, where it needs no namespace
        root.set("xmlns", SVG[1:-1])
    for element in list(root.iter()):
        if (tag := _name(element.tag)) in MOVING:
            raise ValueError(f"The SVG has <{tag}>, which a page cannot show. Show a still one.")
        for name, value in element.attrib.items():
            if _name(name) == "href" and tag != "a" and not value.startswith(("#", "data:")):
                raise ValueError("The SVG loads another file. Put that inside it.")
        element[:] = [child for child in element if _name(child.tag) not in UNSEEN]
    texts = (element for element in root.iter() if _name(element.tag) in ("text", "foreignObject"))
    words = tuple(" ".join("".join(element.itertext()).split()) for element in texts)
    drawing = ElementTree.tostring(root, encoding="unicode")
    content = checksum.digest(_with_counted_ids(drawing, root).encode())
    return _figure("svg+xml", drawing.encode(), _size(root), content, words)


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _with_counted_ids(drawing: str, root: ElementTree.Element) -> str:
    """A drawing's text with its ids numbered in order, since some programs make them at random."""
    ids = {
        name: f"id-{count}" for count, node in enumerate(root.iter()) if (name := node.get("id"))
    }
    return re.sub(
        r'(?:(?<=id=")|(?<=#))[^\s"\')]+', lambda found: ids.get(found[0], found[0]), drawing
    )


def _size(root: ElementTree.Element) -> tuple[float, float]:
    stated = [
        re.fullmatch(r"([\d.]+)\s*(px|pt|in|cm|mm|)", root.get(side, ""))
        for side in ("width", "height")
    ]
    if stated[0] and stated[1]:
        return float(stated[0][1]) * PIXELS[stated[0][2]], float(stated[1][1]) * PIXELS[
            stated[1][2]
        ]
    box = root.get("viewBox", "0 0 300 150").replace(",", " ").split()
    return float(box[-2]), float(box[-1])


def _figure(
    kind: str, data: bytes, size: tuple[float, float], content: str, words: tuple[str, ...]
) -> FigureResult:
    address = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    if len(address) > limits.FIGURE_BYTES:
        raise ValueError(f"The image is over the limit of {limits.FIGURE_BYTES / 1e6:.0f} MB.")
    width, height = (f"{side * 0.75:.6g}" for side in size)  # in points, as other figures are
    svg = (
        f'<svg xmlns="{SVG[1:-1]}" viewBox="0 0 {width} {height}" '
        f'style="max-width:{size[0]:.0f}px;min-width:0;background:#fff">'
        f'<image href="{address}" width="{width}" height="{height}"/></svg>'
    )
    plot = Plot(words, (), (Part("", "file", content),))
    return FigureResult(svg, plot.encode(), is_image=True)
