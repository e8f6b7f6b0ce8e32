"""TeX as MathML Core, which browsers draw without a script."""

import re
from functools import partial
from itertools import count

from math_core import LatexError, LatexToMathML

from onrecord.compose.markdown.parsed import ParsedNote
from onrecord.compose.passes import tex
from onrecord.compose.passes.references import as_text
from onrecord.compose.stash import TOKENS, WORD
from onrecord.compose.stashed import Literal, Shown
from onrecord.document.html.writer import value_in_maths
from onrecord.document.nodes import HOLE, Formula, Piece, Value, filled_in
from onrecord.support import tree
from onrecord.support.faults import UsageError, nearest
from onrecord.support.tree import Element, Text

LABEL = re.compile(r"\s*\{#(eq-[\w-]+)\}\Z")
REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]*)\}")
PLACEHOLDER = re.compile(f"<mtext>{WORD}(\\w+?){WORD}</mtext>")
# An inline formula with more characters than this may be broken after one of these.
LONG, JOINTS = 16, set("=+−<>≤≥≈∼∝,;→")


def typeset(parsed: ParsedNote) -> dict[str, str]:
    """Make a Formula of all the maths, and give each equation's name by its label."""
    return _Typesetter(parsed).run(parsed.spans("maths"))


class _Typesetter:
    """Sets the maths of one note, whose commands and equation numbers run through it."""

    def __init__(self, parsed: ParsedNote) -> None:
        self.parsed, self._counter = parsed, count(1)
        self._numbers: dict[str, str] = {}
        self._converter = LatexToMathML(
            fancy_error=False, allow_unreliable_rendering=True, global_group=True
        )

    def run(self, nodes: list[Text]) -> dict[str, str]:
        """Set these formulas. All are numbered first, since a formula may refer to a later one."""
        prepared = []
        for node in nodes:
            try:
                prepared.append(partial(self._set, node, *self._prepare(node)))
            except UsageError as error:
                self.parsed.fault(node, error.cause, error.fix)
        for finish in prepared:
            finish()
        return {label: f"Equation\xa0{number}" for label, number in self._numbers.items()}

    def _prepare(self, node: Text) -> tuple[str, str, list[str]]:
        """Give a formula's TeX, its number, and its labels."""
        label = match[1] if (match := LABEL.search(node.words)) else ""
        source = _bare(LABEL.sub("", node.words))
        items = tex.parse(TOKENS.sub(lambda token: rf"{{\text{{{token[0]}}}}}", source))
        labels: list[str] = []

        def numbering(label: str, tag: str) -> str:
            number = tag or str(next(self._counter))
            if label:
                labels.append(label)
                self._numbers[label] = number
            return number

        if not _is_displayed(node):
            items = [tex.Group("gathered", items)] if tex.BREAK in items else items
            return tex.write(items), "", labels
        items, number = tex.numbered(items, label, numbering)
        return tex.write(items), number, labels

    def _convert(self, source: str, is_displayed: bool) -> str:
        def number(match: re.Match[str]) -> str:
            if match[2] not in self._numbers:
                cause = f"no equation has the label {match[2]}"
                raise UsageError(cause, nearest(match[2], self._numbers))
            return (r"\text{(%s)}" if match[1] else r"\text{%s}") % self._numbers[match[2]]

        source = REFERENCE.sub(number, source)
        try:
            return self._converter.convert_with_global_state(source, displaystyle=is_displayed)
        except LatexError as error:
            cause = f"the maths is not valid TeX: {str(error).partition(': ')[2].rstrip('.')}"
            fix = "Check it, or define the command with \\newcommand. For a dollar sign, write \\$."
            raise UsageError(cause, fix) from None

    def _set(self, node: Text, source: str, number: str, labels: list[str]) -> None:
        try:
            mathml = self._convert(source, is_displayed := _is_displayed(node))
        except UsageError as error:
            return self.parsed.fault(node, error.cause, error.fix)
        stash, typed = self.parsed.stash, _bare(LABEL.sub("", node.words))
        values = [stash.thing(digits) for digits in TOKENS.findall(typed)]
        if not all(isinstance(value, Shown | Literal) for value in values):
            return self.parsed.fault(node, "maths can hold only values", "Move this out of it.")
        mathml = PLACEHOLDER.sub(lambda match: _value(stash.thing(match[1])), mathml)
        (math,) = tree.parse(mathml).find("math")
        shown = [tree.copy(value.node) for value in values if isinstance(value, Shown)]
        if not (math.children or shown):  # it only defines commands, and from no result
            return node.replace()
        with_holes = TOKENS.sub(lambda match: _hole(stash.thing(match[1])), typed)
        math.attributes["alttext"] = " ".join(with_holes.split())
        _adjust_signs(math)
        formula = Formula(
            tex=with_holes,
            pieces=[Piece(tree.to_html(math))] if is_displayed else _breakable(math),
            in_attributes=shown,
            is_displayed=is_displayed,
            number=number,
            labels=tuple(labels),
        )
        formula.words = filled_in(formula)
        if self.parsed.body not in node.ancestors() or node.inside(*tree.HEADINGS):
            formula.words = as_text(f"${formula.words}$")  # for a tab's title, a feed or a link
        node.replace(formula)


def _bare(source: str) -> str:
    """Strip the dollars around a formula. One that is escaped, at its very end, is part of it."""
    bare = source.strip("$")
    return f"{bare}$" if bare.endswith("\\") and source.endswith("$$") else bare


def _is_displayed(node: Text) -> bool:
    return node.words.startswith(("$$", "\\begin"))


def _hole(thing: Shown | Literal) -> str:
    return HOLE if isinstance(thing, Shown) else thing.text


def _value(thing: Shown | Literal) -> str:
    """The MathML for a value. An estimate goes by the name of its first number."""
    found = (thing.node, *thing.node.find()) if isinstance(thing, Shown) else ()
    return value_in_maths(
        next((node for node in found if isinstance(node, Value)), None), thing.text
    )


def _adjust_signs(math: Element) -> None:
    """Adjust the signs that a browser would draw badly.

    Chromium sizes a bar only as a prefix, and sets a combining arrow to one side.
    """
    for sign in math.find("mo"):
        if "minsize" in sign.attributes:
            sign.attributes["form"] = "prefix"
        elif sign.text() == "\N{COMBINING RIGHT ARROW ABOVE}":
            sign.children, sign.attributes["class"] = sign.adopt(["→"]), "vector"
        elif sign.text() in tuple("′″‴"):  # which the font has raised already
            sign.attributes["class"] = "prime"


def _breakable(math: Element) -> list[Piece]:
    """Part a long formula where a line may break, since browsers break none."""
    if len(math.text()) <= LONG:
        return [Piece(tree.to_html(math))]
    pieces, depth = [Element("math", math.attributes)], 0
    for child in math.children:
        pieces[-1].append(child)
        sign = child.text() if isinstance(child, Element) and child.tag == "mo" else ""
        depth += (sign in ("(", "[")) - (sign in (")", "]"))
        if sign in JOINTS and len(pieces[-1].children) > 1 and (sign != "," or depth < 2):
            pieces[-1].append(Element("mrow"))  # or the sign would be taken for a suffix
            pieces.append(Element("math"))
    return [Piece(tree.to_html(piece), len(piece.text()) > LONG) for piece in pieces]
