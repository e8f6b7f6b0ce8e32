"""A figure's SVG as part of a page."""

from onrecord.support import tree

COLUMN_POINTS = 500
WITH_IDS = 'svg, [id], use, a, [clip-path], [filter], [mask], [fill^="url"]'


def inline(drawing: str, prefix: str, description: str) -> str:
    """Ids are the page's, so two figures must not share any."""
    svg = tree.parse(drawing, only=WITH_IDS).find("svg")[0]
    for element in svg.find():
        for name, value in element.attributes.items():
            if name == "id":
                element.attributes[name] = f"{prefix}-{value}"
            elif value.startswith("#" if name.endswith("href") else "url(#"):
                element.attributes[name] = value.replace("#", f"#{prefix}-", 1)
    svg.attributes |= {"role": "img", "aria-label": description}
    return tree.to_html(svg)


def width(drawing: str) -> float:
    """In the units of its viewBox."""
    return float(drawing.partition('viewBox="')[2].split()[2])


def is_wide(drawing: str) -> bool:
    """Whether it was drawn for more than the column of text."""
    return width(drawing) > COLUMN_POINTS
