"""A figure's SVG as part of a page."""

from onrecord.support import tree

COLUMN_POINTS = 500


def inline(drawing: str, prefix: str, description: str) -> str:
    """Write a drawing for a page, with a prefix to its ids, which no two figures may share."""
    svg = tree.parse(drawing).find("svg")[0]
    for element in svg.find():
        for name, value in element.attributes.items():
            if name == "id":
                element.attributes[name] = f"{prefix}-{value}"
            elif value.startswith("#" if name.endswith("href") else "url(#"):
                element.attributes[name] = value.replace("#", f"#{prefix}-", 1)
    svg.attributes |= {"role": "img", "aria-label": description}
    return tree.to_html(svg)


def width(drawing: str) -> float:
    """A drawing's width, in the units of its viewBox."""
    return float(drawing.partition('viewBox="')[2].split()[2])


def is_wide(drawing: str) -> bool:
    """Whether it was drawn for more than the column of text."""
    return width(drawing) > COLUMN_POINTS
