"""A figure's SVG as part of a page."""

from onrecord.support import tree

COLUMN_POINTS = 500


def inline(drawing: str, prefix: str, description: str) -> str:
    """Ids are the page's, so two figures must not share any."""
    svg = tree.parse(
        drawing, only='svg, [id], use, a, [clip-path], [filter], [mask], [fill^="url"]'
    ).find("svg")[0]
    for element in svg.find():
        for key, value in element.attributes.items():
            start = "" if key == "id" else "#" if key.endswith("href") else "url(#"
            if value.startswith(start):
                element.attributes[key] = f"{start}{prefix}-{value[len(start) :]}"
    svg.attributes |= {"role": "img", "aria-label": description}
    return tree.to_html(svg)


def is_wide(drawing: str) -> bool:
    """Whether it was drawn for more than the column of text."""
    return float(drawing.partition('viewBox="')[2].split()[2]) > COLUMN_POINTS
