"""TeX as MathML, which browsers draw without a script."""

import html
import re
from xml.etree.ElementTree import tostring

from onrecord.compose.document.parsed import Document
from onrecord.support.faults import UsageError


def typeset(document: Document) -> None:
    for node in document.spans("maths"):
        try:
            tex = html.escape(" ".join(node.words.strip("$").split()))
            mathml = _mathml(node.words).replace("<math", f'<math alttext="{tex}"', 1)
            node.words, node.html = node.words.strip("$"), mathml
        except UsageError as error:
            document.fault(node, error.cause, error.fix)


def _mathml(source: str) -> str:
    from latex2mathml.converter import convert_to_element

    display = source.startswith("$$")
    tex = source.strip("$") + "$" * source.rstrip("$").endswith("\\")
    # latex2mathml knows `aligned` only by its other name.
    tex = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", tex)
    try:
        if re.sub(r"\\.", "", tex).count("{") != re.sub(r"\\.", "", tex).count("}"):
            raise ValueError
        math = convert_to_element(tex, display="block" if display else "inline")
    except Exception:
        raise UsageError(
            f"the maths {source} is not valid TeX",
            "Check its braces. For a dollar sign, write \\$.",
        ) from None
    for element in math.iter():
        # It passes an unknown command through as a name, and leaves entities as text.
        if element.tag != "mtext" and re.fullmatch(r"\\[A-Za-z]+", element.text or ""):
            raise UsageError(
                f"the maths has an unknown command, {element.text}", "Check its spelling."
            )
        element.text = element.text and html.unescape(element.text)
        element.attrib = {
            name: html.unescape(value)
            for name, value in element.attrib.items()
            if name not in ("href", "xmlns")
        }
    mathml = tostring(math, encoding="unicode")
    return f'<span class="maths" tabindex="0">{mathml}</span>' if display else mathml
