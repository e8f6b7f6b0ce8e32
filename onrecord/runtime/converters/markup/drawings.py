"""Inline SVG and MathML, made safe."""

import re

from onrecord.runtime.converters.markup import allowed, css, hidden
from onrecord.runtime.converters.markup.css import Style
from onrecord.support.tree import Element, Node, Text

REFERENCE = re.compile(r"""(url\(|\A)["']?#([^"')\s]+)["']?""")
PAINTLESS = ("transparent", "none")
PRESENTATION = ("display", "visibility", "opacity", "fill", "stroke")


def cleaned(drawing: Element, variables: Style) -> Element:
    """A safe copy of an `svg` or a `math` element, whose ids do not depend on the run."""
    tags = allowed.SVG if drawing.tag == "svg" else allowed.MATHML
    made = _copy(drawing, tags, *css.of(drawing.attributes.get("style", ""), variables))
    _number_ids(made)
    if tex := next((note.text() for note in drawing.find("annotation")), ""):
        made.attributes.setdefault("aria-label", tex)
    return made


def _copy(source: Element, tags: frozenset[str], style: Style, variables: Style) -> Element:
    if source.tag.lower() not in tags:
        raise allowed.refusal(source.tag.lower())
    made = Element(source.tag, _attributes(source))
    if safe := allowed.styles(style, allowed.STYLES):
        made.attributes["style"] = css.write(safe)
    on_hover = []
    for child in source.children:
        if not isinstance(child, Element):
            made.append(Text(re.sub(r"[ \t\r\n]+", " ", child.words)))
        elif child.tag in ("title", "desc"):
            made.append(Element(child.tag, {}, child.text()))
        elif child.tag not in allowed.UNSEEN and ":" not in child.tag:  # as an editor's notes have
            own, within = css.of(child.attributes.get("style", ""), variables)
            look = {name: child.attributes.get(name, "") for name in PRESENTATION} | own
            if child.tag == "text" and _is_paintless(look):
                on_hover += [child.text()] * _is_nanoplot(source)
            elif not hidden.is_hidden(child, look):
                made.append(_copy(child, tags, own, within))
    if on_hover:  # a style sheet would show them under the pointer, as the browser does a title
        title: list[Node] = [Element("title", {}, f"{', '.join(on_hover)} ")]
        made.children[:0] = made.adopt(title)
    return made


def _is_paintless(look: Style) -> bool:
    return look["fill"] in PAINTLESS and look["stroke"] in ("", *PAINTLESS)


def _is_nanoplot(group: Element) -> bool:
    return group.attributes.get("class", "").endswith("-line")


def _attributes(source: Element) -> dict[str, str]:
    kept = {
        name: " ".join(value.split())
        for name, value in source.attributes.items()
        if name == "aria-label"
        or (
            re.fullmatch(r"[A-Za-z][\w-]*", name)
            and not allowed.NOT_DRAWING.fullmatch(name)
            and not name.startswith(("aria-", "data", "poster"))
            and allowed.is_safe(value)
        )
    }
    address = source.attributes.get("href", source.attributes.get("xlink:href", "")).strip()
    if source.tag == "a":
        address = allowed.link(address)
    elif address and not address.startswith("#"):
        address = allowed.embedded(address)
    return kept | ({"href": address} if address else {})


def _number_ids(drawing: Element) -> None:
    """Keep only the ids that the drawing refers to, as d1, d2 and so on."""
    elements = [drawing, *drawing.find()]
    present = {element.attributes.get("id") for element in elements}
    names: dict[str, str] = {}

    def renamed(reference: re.Match[str]) -> str:
        if reference[2] not in present:
            raise ValueError(f"Its drawing uses #{reference[2]}, which is not in it. Put it there.")
        return f"{reference[1]}#{names.setdefault(reference[2], f'd{len(names) + 1}')}"

    for element in elements:
        for name, value in element.attributes.items():
            if name == "href" or "url(" in value:
                element.attributes[name] = REFERENCE.sub(renamed, value)
    for element in elements:
        if new := names.pop(element.attributes.pop("id", ""), ""):
            element.attributes["id"] = new
