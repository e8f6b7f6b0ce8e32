"""Running a note's Jinja on its results."""

import re
import traceback
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import jinja2
from jinja2.parser import Parser

from onrecord.compose.markdown.lines import to_lines
from onrecord.compose.markdown.markup import as_lines
from onrecord.compose.stash import Line, Place, Stash
from onrecord.compose.template.expressions import Expression, calls_version
from onrecord.compose.template.filters import FILTERS, TESTS, Faulty
from onrecord.compose.template.functions import Functions
from onrecord.compose.template.ledger import Ledger
from onrecord.compose.template.results import VERSION_METHOD, Quoted, Row, TableView
from onrecord.compose.template.rewrite import FUNCTIONS, ClaimTag, Rewriter
from onrecord.compose.template.shield import shield
from onrecord.compose.template.values import IT, Estimate, Markdown, Prose, as_typed
from onrecord.compose.template.versions import Version
from onrecord.read.model import Passage
from onrecord.results.model import FigureResult
from onrecord.support.faults import UsageError, nearest

FILENAME = "<note>"
LEDGERS = ("rank", "branch", "leave", "claim", "tap", "start_loop", "end_loop", "turn")
METHODS = ("items", "keys", "values", "get")
OWN_NAMES: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((TableView, Row, Quoted, Version), METHODS),
    Estimate: ("value", "low", "high"),
    FigureResult: (),
}


class Compiled(NamedTuple):
    """A passage, ready to be filled in. After a fault, or with no Jinja, it has no template."""

    template: jinja2.Template | None
    bare: str  # its Markdown, with a token for each {{ }}
    line: int
    needs_results: bool = True


class _Parser(Parser):
    """Jinja's parser, but a tag that is never closed is reported at its own line.

    Jinja would report it at the end of the note.
    """

    def parse_statement(self) -> Any:
        line = self.stream.current.lineno
        try:
            return super().parse_statement()
        except jinja2.TemplateSyntaxError as error:
            if match := re.search(r"(end of template|tag 'end).*closed is '(\w+)'", str(error)):
                self.fail(f"this {{% {match[2]} %}} has no {{% end{match[2]} %}}", line)
            raise


class Notes(dict[str, Quoted]):
    """The other notes' results."""


class _Environment(jinja2.Environment):
    """Jinja's environment, but a name is looked up among the results before Python's methods.

    So `d.items` can be a result.
    """

    @staticmethod
    def concat(pieces: Iterable[str], /) -> str:
        return Markdown("".join(pieces))

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        for operand in (obj, argument):
            if isinstance(operand, jinja2.Undefined):
                return operand
        with suppress(LookupError, TypeError):
            return obj[argument]
        allowed = OWN_NAMES.get(type(obj))
        is_public = isinstance(argument, str) and not argument.startswith("_")
        if is_public and (allowed is None or argument in allowed) and hasattr(obj, argument):
            return getattr(obj, argument)
        return Faulty(error=_unknown(obj, argument))


def _unknown(obj: Any, name: Any) -> UsageError:
    if isinstance(obj, Notes):
        fix = "Check the slug, and that the note is not a draft."
        return UsageError(f"there is no published note '{name}' with results", fix)
    if isinstance(obj, Version):
        fix = f"Only what its page showed can be quoted. {nearest(name, obj)}"
        return UsageError(f"version {obj.number} did not show '{name}'", fix)
    if isinstance(obj, TableView):
        fix = nearest(name, obj.keys())
        if name in obj.plain.columns:
            fix = f'A table is read by row, then column: TABLE["ROW"].{name}'
        return UsageError(f"the table has no row '{name}'", fix)
    known = obj if isinstance(obj, Mapping) else OWN_NAMES.get(type(obj), ())
    return UsageError(f"there is no '{name}' in {IT}", nearest(name, known))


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
        self.expressions: list[Expression] = []
        self.patterns: list[tuple[str, int]] = []
        self.is_whole = True  # every passage was filled in
        self.names: dict[str, Any] = {}
        extensions: list[Any] = [ClaimTag, "jinja2.ext.loopcontrols"]
        self.environment = _Environment(
            extensions=extensions, optimized=False, keep_trailing_newline=True
        )
        self.environment.undefined = self._undefined  # type: ignore[assignment]
        self.environment.tests |= TESTS
        filters, functions = self.environment.filters, Functions(ledger)
        filters |= FILTERS | {f"_{name}": getattr(functions, name) for name in FUNCTIONS}
        filters |= {f"_{name}": getattr(ledger, name) for name in LEDGERS}
        # Asking for the context stops Jinja from calling these, and so the ledger, while compiling.
        expression = jinja2.pass_context(lambda _, position: self.expressions[position])
        show = jinja2.pass_context(
            lambda _, value, place: ledger.show(value, self.expressions[place])
        )
        filters |= {"_expression": expression, "_show": show, "_prose": Prose, "_typed": as_typed}
        # The same input must give the same page.
        del self.environment.filters["random"], self.environment.globals["lipsum"]

    def _undefined(self, hint: str | None = None, name: str | None = None, **_: Any) -> Faulty:
        if hint:
            return Faulty(hint, name=name)
        fix = nearest(name, self.names) if len(self.names) > 1 else f"Report it from {self.script}."
        return Faulty(name=name, error=UsageError(f"'{name}' is not a result of this note", fix))

    def compile(self, passage: Passage) -> Compiled:
        """Compile a passage's Jinja. A fault goes to the stash."""
        source, bare = shield(passage, self.stash)
        if "{" not in source:
            return Compiled(None, bare, passage.line, needs_results=False)
        environment, template = self.environment, None
        try:
            # A comment puts the passage at its own line, so that Jinja's lines are the file's.
            tree = _Parser(environment, "{#" + "\n" * (passage.line - 1) + "#}" + source).parse()
            rewriter = Rewriter(environment, self.stash, self.expressions, tree)
            tree = rewriter.visit(tree).set_environment(environment)
            for call in filter(calls_version, tree.find_all(jinja2.nodes.Call)):
                vars(call.node)["attr"] = VERSION_METHOD
            self.patterns += rewriter.patterns
            # Python's own warning would be of code that the author never sees.
            with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                code = environment.compile(tree, filename=FILENAME)
            template = jinja2.Template.from_code(environment, code, environment.globals)
        except jinja2.TemplateSyntaxError as error:
            cause = (error.message or "").rstrip(".")
            self.stash.fault(error.lineno, cause, self._syntax_fix(error))
        except SyntaxError, RecursionError, MemoryError:  # Python's, on the code that Jinja made
            cause = "a tag is out of place, repeats an argument or is nested too deeply"
            self.stash.fault(passage.line, cause, "Check the loops and calls, and simplify them.")
        return Compiled(template, bare, passage.line)

    def render(self, compiled: Compiled, names: dict[str, Any] | None) -> list[Line]:
        """Fill a compiled passage in with results, and give its lines of Markdown.

        Without results, or after a fault, it gives the typed words, which can still be checked.
        """
        if compiled.template and names is not None:
            self.names, self.ledger.results = names, names.keys() - {"notes"}
            try:
                return to_lines(compiled.template.render(names), Place(compiled.line), self.stash)
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [frame.lineno for frame in frames if frame.filename == FILENAME]
                explained = _explained(error)
                self.stash.fault(
                    (lines or [0])[-1] or compiled.line,
                    explained.cause.replace(IT, "this"),
                    explained.fix,
                )
        self.is_whole &= not compiled.needs_results
        return as_lines(compiled.bare, Place(compiled.line))

    def _syntax_fix(self, error: jinja2.TemplateSyntaxError) -> str:
        if match := re.search(r"No filter named '(\w+)'", error.message or ""):
            return nearest(match[1], [name for name in self.environment.filters if name[0] != "_"])
        if "unexpected '<'" in (error.message or ""):
            return "{{< … >}} is another tool's syntax. Use Markdown, HTML or a result instead."
        if re.search("unexpected char '[“”‘’]'", error.message or ""):
            return "Use straight quotes inside {{ }} and {% %}."
        return (
            "Check the tag's brackets and quotes. To show braces as they are, put them in `code`."
        )
