"""Running a note's Jinja on its results."""

import re
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import jinja2
from jinja2.runtime import LoopContext

from onrecord.compose import tokens
from onrecord.compose.filters import FILTERS, TESTS, Faulty
from onrecord.compose.ledger import Ledger
from onrecord.compose.naming import Namer
from onrecord.compose.results import Fields, Table, step
from onrecord.compose.rewrite import ClaimTag, Rewriter
from onrecord.compose.scan import scan
from onrecord.compose.values import (
    Estimate,
    Items,
    Position,
    Prose,
    Traced,
    adopt,
    as_typed,
    named,
    repath,
)
from onrecord.faults import UsageError, nearest
from onrecord.read.model import Passage

FILENAME = "<note>"
RAW_TAG = re.compile(r"\{%[-+]?\s*(?:end)?raw\b")


class Notes(dict[str, Fields]):
    """The other notes' results."""


class _Environment(jinja2.Environment):
    """Looks a name up among the results before Python's methods, so `d.items` can be a result."""

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, LoopContext):
            value = super().getattr(obj, attribute)
            if attribute == "length":
                return named(value, "loop.length")
            return Position(value) if "index" in attribute else value
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        for each in (obj, argument):
            if isinstance(each, jinja2.Undefined):
                return each
        try:
            value = obj[argument]
        except (LookupError, TypeError):
            return self._attribute(obj, argument)
        if isinstance(obj, Items) and not isinstance(argument, Position):
            # In a sorted or filtered list, the data decides what stands at a position.
            return repath(value, obj.path + step(argument))
        return adopt(value, obj.path + step(argument)) if isinstance(obj, Traced) else value

    def _attribute(self, obj: Any, name: Any) -> Any:
        own: tuple[str, ...] | None = {
            Estimate: Estimate.PARTS,
            Table: ("items", "keys", "values"),
        }.get(type(obj))
        if isinstance(obj, Fields):
            own = ("items", "keys", "values", "get")
        hidden = (
            not isinstance(name, str)
            or name.startswith("_")
            or (isinstance(obj, Traced) and name in ("path", "at"))
        )
        if not hidden and (own is None or name in own) and hasattr(obj, name):
            value = getattr(obj, name)
            return adopt(value, f"{obj.path}.{name}") if isinstance(obj, Traced) else value
        return Faulty(error=_unknown(obj, name))


def _unknown(obj: Any, name: Any) -> UsageError:
    if isinstance(obj, Notes):
        return UsageError(
            f"there is no published note '{name}' with results",
            "Check the slug, and that the note is not a draft.",
        )
    if isinstance(obj, Table):
        fix = nearest(name, obj.keys())
        if name in obj.columns:
            fix = f'A table is read by row, then column: {obj.path}["ROW"].{name}'
        return UsageError(f"{obj.path} has no row '{name}'", fix)
    known = obj if isinstance(obj, Mapping) else Estimate.PARTS if isinstance(obj, Estimate) else ()
    return UsageError(f"{getattr(obj, 'path', 'this value')} has no '{name}'", nearest(name, known))


def _explained(error: Exception) -> UsageError:
    if isinstance(error, UsageError):
        return error
    if "no loader" in str(error):
        return UsageError("a note cannot include or import a file", "Put the text in the note.")
    cause = re.sub(r"\b(?:\w+\.)?_(?=\w+\(\))", "", f"{type(error).__name__}: {error}")
    return UsageError(cause, "Check the expression against what `run SLUG` prints.")


class Templates:
    """Renders the passages of one note."""

    def __init__(
        self,
        ledger: Ledger,
        namer: Namer,
        filters: dict[str, Callable[..., Any]],
    ) -> None:
        self.ledger, self.namer = ledger, namer
        self.names: dict[str, Any] = {}
        extensions: list[Any] = [ClaimTag, "jinja2.ext.loopcontrols"]
        self.environment = _Environment(
            extensions=extensions, optimized=False, keep_trailing_newline=True
        )
        self.environment.undefined = self._undefined  # type: ignore[assignment]
        self.environment.tests |= TESTS
        self.environment.filters |= FILTERS | filters
        self.environment.filters |= {
            "_show": ledger.show,
            "_prose": Prose,
            "_typed": as_typed,
            "_open": namer.open,
            "_tap": namer.tap,
            "_close": namer.close,
        }
        # The same input must give the same page.
        del self.environment.filters["random"], self.environment.globals["lipsum"]

    def _undefined(self, hint: str | None = None, name: str | None = None, **_: Any) -> Faulty:
        if hint:
            return Faulty(hint, name=name)
        fix = (
            nearest(name, self.names)
            if len(self.names) > 1
            else f"Report it from {self.ledger.note.script}."
        )
        return Faulty(name=name, error=UsageError(f"'{name}' is not a result of this note", fix))

    def compile(self, passage: Passage) -> jinja2.Template | str:
        """A passage without Jinja is its own Markdown, and one that is faulty is empty."""
        self.ledger.check_typed(*passage)
        source = self._shield(passage)
        if "{" not in source:
            return source.replace(tokens.BRACE, "{")
        environment = self.environment
        try:
            # A comment puts the passage at its own line, so that Jinja's lines are the file's.
            tree = environment.parse("{#" + "\n" * (passage.line - 1) + "#}" + source)
            tree = Rewriter(environment, self.ledger, self.namer, tree).visit(tree)
            code = environment.compile(tree.set_environment(environment), filename=FILENAME)
            return jinja2.Template.from_code(environment, code, environment.globals)
        except jinja2.TemplateSyntaxError as error:
            self.ledger.fault(
                error.lineno, (error.message or "").rstrip("."), self._syntax_fix(error)
            )
        except (SyntaxError, RecursionError, MemoryError):  # Python's, on the code that Jinja made
            cause = "a tag is out of place, repeats an argument or is nested too deeply"
            self.ledger.fault(passage.line, cause, "Check the loops and calls, and simplify them.")
        return ""

    def render(self, template: jinja2.Template | str, names: dict[str, Any]) -> str:
        if isinstance(template, str):
            return template
        self.names = names
        try:
            return template.render(names).replace(tokens.BRACE, "{")
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [each.lineno for each in frames if each.filename == FILENAME and each.lineno]
            explained = _explained(error)
            self.ledger.fault(
                lines[-1] if lines else self.ledger.note.body.line, explained.cause, explained.fix
            )
            return ""

    def _syntax_fix(self, error: jinja2.TemplateSyntaxError) -> str:
        if match := re.search(r"No filter named '(\w+)'", error.message or ""):
            return nearest(match[1], [name for name in self.environment.filters if name[0] != "_"])
        if re.search("unexpected char '[“”‘’]'", error.message or ""):
            return "Use straight quotes inside {{ }} and {% %}."
        return (
            "Check the tag's brackets and quotes. To show braces as they are, put them in `code`."
        )

    def _shield(self, passage: Passage) -> str:
        """Hide from Jinja what is not its business, keeping every line where it is."""
        text = passage.text
        pieces, position = [], 0
        for kind, start, end in scan(text):
            before, part, position = text[position:start], text[start:end], end
            if kind == "unclosed" or (kind == "comment" and not part.endswith("-->")):
                line = passage.line + text.count("\n", 0, start)
                fix = "End it with -->." if kind == "comment" else "End it with the same fence."
                self.ledger.fault(line, "this code block or comment is never closed", fix)
            if kind == "maths" and re.search(r"\{\{ \S.* \}\}", part):
                line = passage.line + text.count("\n", 0, start)
                fix = "To show a result, end the maths before it: $x =$ {{ x }}."
                self.ledger.fault(
                    line, "Jinja leaves maths alone, so this is not filled in", fix, warning=True
                )
            if kind == "comment":
                part = "{#" + "\n" * part.count("\n") + "#}"
            elif kind not in ("jinja", "remark"):
                part = part.replace("{", tokens.BRACE)
            if (
                part[:2] in ("{%", "{#")
                and not part.endswith("-%}")
                and not RAW_TAG.match(part)
                and text[end : end + 1] == "\n"
            ):
                # A tag alone on its line takes the line with it, so that loops make tight lists.
                margin = text[text.rfind("\n", 0, start) + 1 : start]
                if not margin.strip(" \t>") and before.endswith(margin):
                    before = before.removesuffix(margin)
                    part, position = f"{part[:-2]}\n{part[-2:]}", end + 1
            pieces += [before, part]
        return "".join([*pieces, text[position:]])
