"""Reading style sheets, and putting their rules on the elements that they match."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

Style = dict[str, str]
TOKEN = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^"'/(){}\[\];,]+|.""", re.S)
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")
ONE_ID = re.compile(r"#[\w-]+")
GENERATED = re.compile(r"(.*?)::?(before|after)", re.S)
FUNCTION = re.compile(r"\b(var|light-dark)\(")
# The look that these libraries give to every table. Ours takes its place.
LIBRARY_LOOK = re.compile(r"\.(gt_|dataframe\b)")
RESETS = (("background-color", "transparent"), ("border-style", "none"))  # great_tables has these
THEME_FILL = "--theme-fill"  # the variable that keeps what such a look puts behind a cell
HIDING = ("display", "visibility")
INLINE = (1000, 0, 0)  # the specificity of an element's own style
MOST_SUBSTITUTIONS = 20  # in one value, which a circle of variables would never leave


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    """Each token but the comments, with how many brackets are around it."""
    depth = 0
    for token in TOKEN.findall(text):
        depth = max(0, depth - (token in CLOSING))
        if not token.startswith("/*"):
            yield token, depth
        depth += token in OPENING


def _split(text: str, separator: str) -> list[str]:
    """Part a text at each separator that is outside all brackets and quotes."""
    if not re.search(r"""[(\[{"'/]""", text):  # as in nearly every cell's style
        return [part.strip() for part in text.split(separator)]
    parts = [""]
    for token, depth in _tokens(text):
        if token == separator and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


def _declarations(block: str) -> Iterator[tuple[str, str, bool]]:
    """Each property of a block, with its value and whether that is marked as important."""
    for declaration in _split(block, ";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        plain = re.sub(r"\s*!\s*important", "", value)
        if plain:
            yield name if name.startswith("--") else name.lower(), plain, plain != value


def parse(block: str) -> Style:
    """The properties of a `style` attribute."""
    return {name: value for name, value, _ in _declarations(block)}


def write(style: Style) -> str:
    """Some properties as a `style` attribute."""
    return ";".join(map(":".join, style.items()))


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Each rule's selectors and its block, but for those that depend on the reader's device."""
    prelude = block = ""
    for token, depth in _tokens(sheet):
        if token == ";" and not depth:
            if prelude.lstrip().startswith("@import") and "fonts.g" not in prelude:
                raise ValueError(f"It loads a style sheet: {prelude.strip()}. Remove that.")
            prelude = ""
        elif token == "}" and not depth:
            if re.fullmatch(r"@(media (only )?(screen|all)|layer\b.*)", prelude.strip()):
                yield from _rules(block[1:])
            elif not prelude.lstrip().startswith("@"):
                yield prelude, block[1:]
            prelude = block = ""
        elif block or (token == "{" and not depth):
            block += token
        else:
            prelude += token


def _specificity(selector: str) -> tuple[int, int, int]:
    tags = re.findall(r"(?:^|[\s>+~])[A-Za-z]", selector)
    return selector.count("#"), len(re.findall(r"[.\[:]", selector)), len(tags)


def _matches(document: Any, by_id: dict[str, list[Any]], selector: str) -> list[Any]:
    if ONE_ID.fullmatch(selector):  # a Styler has such a rule for each of thousands of cells
        return by_id.get(selector[1:], [])
    try:
        return list(document.css(selector))
    except SelectolaxError:  # a browser too passes over what it cannot read
        return []


def inlined(html: str) -> str:
    """HTML in which each element's `style` has all that its style sheets give it.

    The `content` of `::before` and `::after` becomes the properties `before` and `after`.
    """
    if "<style" not in html.lower():
        return html
    document = LexborHTMLParser(f"<!doctype html><body><div>{html}")
    body: Any = document.body
    page = body.first_child  # which takes the rules for the whole page
    by_id, elements = defaultdict[str, list[Any]](list), {}
    for element in document.css("[id]"):
        by_id[element.id or ""].append(element)
    given: dict[int, list[tuple[Any, str, str]]] = defaultdict(list)
    for selectors, block in _rules("\n".join(sheet.text() for sheet in document.css("style"))):
        declared = list(_declarations(block))
        for selector in _split(selectors, ","):
            subject, wanted = _applicable(selector, declared)
            rank = _specificity(subject)
            for match in _matches(document, by_id, subject) if wanted else ():
                element = page if match.tag in ("html", "body") else match
                elements[element.mem_id] = element
                given[element.mem_id] += [
                    ((firm, rank), name, value) for name, value, firm in wanted
                ]
    for key, element in elements.items():
        own = _declarations(element.attributes.get("style") or "")
        ranked = [*given[key], *(((firm, INLINE), name, value) for name, value, firm in own)]
        ranked.sort(key=lambda declaration: declaration[0])
        element.attrs["style"] = write({name: value for _, name, value in ranked})
    if not page.attributes:
        page.unwrap(delete_empty=True)
    return body.inner_html or ""


def _applicable(
    selector: str, declared: list[tuple[str, str, bool]]
) -> tuple[str, list[tuple[str, str, bool]]]:
    """The elements that a selector is about, and those of its declarations that are to count."""
    if LIBRARY_LOOK.search(selector):
        declared = [
            (THEME_FILL if name == "background-color" else name, value, firm)
            for name, value, firm in declared
            if name.startswith("--") or name in (*HIDING, "content", "background-color")
        ]
    elif re.fullmatch(r"#\w+ \w+", selector):
        declared = [found for found in declared if found[:2] not in RESETS]
    if generated := GENERATED.fullmatch(selector):
        contents = (found for found in declared if found[0] == "content")
        return generated[1], [(generated[2], value, firm) for _, value, firm in contents]
    return selector, declared


def of(block: str, variables: Style) -> tuple[Style, Style]:
    """The properties of a `style` attribute, resolved, and the variables that hold within it."""
    declared = [(name, value) for name, value, _ in _declarations(block)]
    if own := {name: value for name, value in declared if name.startswith("--")}:
        variables = variables | own
    plain = ((name, _resolved(value, variables)) for name, value in declared if name not in own)
    return {name: value for name, value in plain if value}, variables


def _resolved(value: str, variables: Style) -> str:
    """A value without its variables, in the colours of a light page. Empty if one is unknown."""
    for _ in range(MOST_SUBSTITUTIONS):
        if not (call := FUNCTION.search(value)):
            return value
        inner = ""
        for token, depth in _tokens(value[call.end() - 1 :]):
            if token == ")" and not depth:
                break
            inner += token
        first, *others = _split(inner[1:], ",")
        meant = variables.get(first, ",".join(others)) if call[1] == "var" else first
        if not meant:
            break
        value = value[: call.start()] + meant + value[call.end() + len(inner) :]
    return ""
