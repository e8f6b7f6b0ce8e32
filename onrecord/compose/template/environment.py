"""Running a note's Jinja on its results."""

import re
import traceback
from collections.abc import Mapping
from typing import Any, NamedTuple

import jinja2
from jinja2.parser import Parser
from jinja2.runtime import LoopContext

from onrecord.compose.document.markup import as_lines
from onrecord.compose.stash import Line, Place, Stash
from onrecord.compose.template.claims import Claims
from onrecord.compose.template.filters import FILTERS, TESTS, Faulty
from onrecord.compose.template.functions import Functions
from onrecord.compose.template.ledger import Ledger
from onrecord.compose.template.lines import to_lines
from onrecord.compose.template.naming import Namer
from onrecord.compose.template.results import Fields, Table, step
from onrecord.compose.template.rewrite import FUNCTIONS, ClaimTag, Rewriter
from onrecord.compose.template.shield import shield
from onrecord.compose.template.values import (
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
from onrecord.read.model import Passage
from onrecord.support.faults import UsageError, nearest

FILENAME = "<note>"


class Compiled(NamedTuple):
    template: jinja2.Template | None
    bare: str  # its Markdown, with a token for each {{ }}
    line: int
    needs_results: bool = True


class _Parser(Parser):
    """Reports a tag that is never closed at its own line, and not at the end of the note."""

    def parse_statement(self) -> Any:
        line = self.stream.current.lineno
        try:
            return super().parse_statement()
        except jinja2.TemplateSyntaxError as error:
            if match := re.search(r"(end of template|tag 'end).*closed is '(\w+)'", str(error)):
                self.fail(f"this {{% {match[2]} %}} has no {{% end{match[2]} %}}", line)
            raise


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

    def __init__(self, stash: Stash, script: str) -> None:
        self.stash, self.script, self.ledger = stash, script, (ledger := Ledger(stash))
        self.namer = namer = Namer()
        claims, functions = Claims(ledger, namer), Functions(ledger)
        self.patterns: list[tuple[str, int]] = []
        self.is_whole = True  # every passage was filled in
        self.names: dict[str, Any] = {}
        extensions: list[Any] = [ClaimTag, "jinja2.ext.loopcontrols"]
        self.environment = _Environment(
            extensions=extensions, optimized=False, keep_trailing_newline=True
        )
        self.environment.undefined = self._undefined  # type: ignore[assignment]
        self.environment.tests |= TESTS
        self.environment.filters |= FILTERS
        self.environment.filters |= {f"_{name}": getattr(functions, name) for name in FUNCTIONS}
        self.environment.filters |= {"_show": ledger.show, "_prose": Prose, "_typed": as_typed}
        self.environment.filters |= {"_open": namer.open, "_tap": namer.tap, "_close": namer.close}
        self.environment.filters |= {"_claim": claims.open, "_endclaim": claims.close}
        self.environment.filters |= {"_mark": claims.mark, "_branch": claims.branch}
        # The same input must give the same page.
        del self.environment.filters["random"], self.environment.globals["lipsum"]

    def _undefined(self, hint: str | None = None, name: str | None = None, **_: Any) -> Faulty:
        if hint:
            return Faulty(hint, name=name)
        fix = nearest(name, self.names) if len(self.names) > 1 else f"Report it from {self.script}."
        return Faulty(name=name, error=UsageError(f"'{name}' is not a result of this note", fix))

    def compile(self, passage: Passage) -> Compiled:
        source, bare = shield(passage, self.stash)
        if "{" not in source:
            return Compiled(None, bare, passage.line, needs_results=False)
        environment, template = self.environment, None
        try:
            # A comment puts the passage at its own line, so that Jinja's lines are the file's.
            tree = _Parser(environment, "{#" + "\n" * (passage.line - 1) + "#}" + source).parse()
            rewriter = Rewriter(environment, self.stash, self.namer, tree)
            tree = rewriter.visit(tree).set_environment(environment)
            self.patterns += rewriter.patterns
            code = environment.compile(tree, filename=FILENAME)
            template = jinja2.Template.from_code(environment, code, environment.globals)
        except jinja2.TemplateSyntaxError as error:
            cause = (error.message or "").rstrip(".")
            self.stash.fault(error.lineno, cause, self._syntax_fix(error))
        except (SyntaxError, RecursionError, MemoryError):  # Python's, on the code that Jinja made
            cause = "a tag is out of place, repeats an argument or is nested too deeply"
            self.stash.fault(passage.line, cause, "Check the loops and calls, and simplify them.")
        return Compiled(template, bare, passage.line)

    def render(self, compiled: Compiled, names: dict[str, Any] | None) -> list[Line]:
        """Without results, or after a fault, the words that were typed can still be checked."""
        if compiled.template and names is not None:
            self.names = names
            try:
                return to_lines(compiled.template.render(names), compiled.line, self.stash)
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [each.lineno for each in frames if each.filename == FILENAME]
                explained = _explained(error)
                self.stash.fault(
                    (lines or [0])[-1] or compiled.line, explained.cause, explained.fix
                )
        self.is_whole &= not compiled.needs_results
        return as_lines(compiled.bare, Place(compiled.line))

    def _syntax_fix(self, error: jinja2.TemplateSyntaxError) -> str:
        if match := re.search(r"No filter named '(\w+)'", error.message or ""):
            return nearest(match[1], [name for name in self.environment.filters if name[0] != "_"])
        if re.search("unexpected char '[“”‘’]'", error.message or ""):
            return "Use straight quotes inside {{ }} and {% %}."
        return (
            "Check the tag's brackets and quotes. To show braces as they are, put them in `code`."
        )
