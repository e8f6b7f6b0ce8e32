"""Rewriting a note's Jinja so that nothing reaches the page except through the ledger."""

import re
from typing import Any

from jinja2 import Environment, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.visitor import NodeTransformer

from onrecord.compose.stash import MARK, Stash
from onrecord.compose.template.expressions import Expression, Expressions

FUNCTIONS = ("table", "figure", "literal", "quoted", "corrections", "code", "output", "transcript")
PLACEHOLDERS = re.compile(r"%[-+ #0-9.]*[a-zA-Z]|\{[^{}]*\}")
LINE_START = re.compile(r"(^|\n)[ \t>]*\Z")
CAPTURES = (nodes.Macro, nodes.AssignBlock, nodes.FilterBlock, nodes.CallBlock)


def _apply(name: str, subject: Any, *arguments: Any, line: int) -> nodes.Filter:
    """Build a call of one of our filters. Anything that is not a node yet is a constant."""
    first, *rest = (
        argument if isinstance(argument, nodes.Node) else nodes.Const(argument, lineno=line)
        for argument in (subject, *arguments)
    )
    return nodes.Filter(first, name, rest, [], None, None, lineno=line)


def _print(*pieces: nodes.Expr) -> nodes.Output:
    return nodes.Output(list(pieces), lineno=pieces[0].lineno)


class ClaimTag(Extension):
    """`{% claim EXPR %}words{% endclaim %}`, parsed as a block that Rewriter takes apart."""

    tags = {"claim"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        """Parse a claim into a block whose first statement is its test."""
        line = next(parser.stream).lineno
        test = nodes.ExprStmt(parser.parse_expression(), lineno=line)
        body = parser.parse_statements(("name:endclaim",), drop_needle=True)
        # Jinja allows no new kinds of node, and a block whose name no author can type will do.
        return nodes.Block("{claim}", [test, *body], False, False, lineno=line)


class Rewriter(NodeTransformer):
    """Rewrites a parsed template so that all it prints and tests goes through the ledger.

    `expressions` is the page's list, to which the template refers by position.
    """

    def __init__(
        self,
        environment: Environment,
        stash: Stash,
        expressions: list[Expression],
        tree: nodes.Template,
    ) -> None:
        self.environment, self.stash, self.expressions = environment, stash, expressions
        self._source = Expressions(tree)
        self.patterns: list[tuple[str, int]] = []  # the typed part of text built around a result
        self._functions = set(FUNCTIONS) - set(self._source.macros)
        self._is_captured = self._is_claim = False

    def _expression(self, expression: Expression) -> nodes.Filter:
        self.expressions.append(expression)
        return _apply("_expression", len(self.expressions) - 1, line=expression.line)

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        """Rewrite any node. A constant is marked as typed, and a claim's operands are noted."""
        if (
            isinstance(node, nodes.Expr)
            and not isinstance(node, nodes.Name | nodes.NSRef | nodes.Slice)
            and _is_constant(node)
        ):
            return _apply("_typed", node, line=node.lineno)
        if self._is_claim and isinstance(
            node, nodes.Name | nodes.Getattr | nodes.Getitem | nodes.Filter
        ):
            name = self._source.spell(node)
            if isinstance(node, nodes.Filter):
                self.generic_visit(node)
            return _apply("_tap", node, name, line=node.lineno)
        self._note_pattern(node)
        was, self._is_captured = self._is_captured, self._is_captured or isinstance(node, CAPTURES)
        rewritten = super().visit(node)
        self._is_captured = was
        return rewritten

    def _note_pattern(self, node: Any) -> None:
        match node:
            case nodes.Mod() | nodes.Add() | nodes.Filter(name="format"):
                operands = node.iter_child_nodes()
            case nodes.Call(node=nodes.Getattr(attr="format") as method):
                operands = method.iter_child_nodes()
            case _:
                return
        for operand in operands:
            if isinstance(operand, nodes.Const) and isinstance(operand.value, str):
                self.patterns.append((PLACEHOLDERS.sub("x", operand.value), operand.lineno))

    def _mark(self, line: int) -> str:
        """A token that says which line of the note the text after it comes from.

        Text that a template may yet compare or trim gets none, and takes the line that prints it.
        """
        return "" if self._is_captured else self.stash.token(line, MARK)

    def visit_Output(self, node: nodes.Output) -> list[nodes.Node]:
        """Mark each line of typed text, and print every expression through the ledger."""
        statements: list[nodes.Node] = []
        texts = ["", *(getattr(child, "data", "") for child in node.nodes), ""]
        taken = 0  # of the next text's characters, which are printed already
        for before, child, after in zip(texts, node.nodes, texts[2:], strict=False):
            is_loop_field = isinstance(child, nodes.Getattr) and self._source.spell(
                child
            ).startswith("loop.")
            if isinstance(child, nodes.TemplateData):
                lines = enumerate(child.data[taken:].split("\n"), child.lineno)
                marked = "\n".join(self._mark(line) + text for line, text in lines)
                statements.append(_print(nodes.TemplateData(marked, lineno=child.lineno)))
                taken = 0
            # Markdown needs the digits themselves in a footnote's name and a list item's number.
            elif is_loop_field and before.endswith("[^"):
                statements.append(_print(child))
            elif is_loop_field and after[:2] in (". ", ") ") and LINE_START.search(before):
                rank = _apply(
                    "_rank", child, self._expression(self._source.at(child)), line=child.lineno
                )
                sign = nodes.TemplateData(after[:2], lineno=child.lineno)
                statements.append(_print(child, sign, rank))
                taken = 2
            else:
                statements += self._printed(child)
        return _merged(statements)

    def _printed(self, node: Any) -> list[nodes.Node]:
        if isinstance(node, nodes.Concat):
            return [statement for piece in node.nodes for statement in self._printed(piece)]
        if isinstance(node, nodes.CondExpr):
            taken, otherwise = (
                [_print(branch)] if branch else [] for branch in (node.expr1, node.expr2)
            )
            return [self.visit(nodes.If(node.test, taken, [], otherwise, lineno=node.lineno))]
        expression = self._source.at(node)
        shown = _apply("_show", self.visit(node), len(self.expressions), line=expression.line)
        self.expressions.append(expression)
        return [
            _print(nodes.TemplateData(self._mark(expression.line), lineno=expression.line), shown)
        ]

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        """Rewrite `a ~ b` so that each piece keeps its own name."""
        expressions = [self._expression(self._source.at(piece)) for piece in node.nodes]
        pieces = (
            nodes.Tuple([self.visit(piece), expression], "load")
            for piece, expression in zip(node.nodes, expressions, strict=True)
        )
        return _apply("_prose", *pieces, line=node.lineno)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        """Rewrite a call of one of our functions to also pass its first argument's Expression."""
        if not (isinstance(node.node, nodes.Name) and node.node.name in self._functions):
            return self.generic_visit(node)
        given = [*node.args, *(keyword.value for keyword in node.kwargs)]
        subject = given[0] if given else nodes.Const("", lineno=node.lineno)
        expression = self._expression(self._source.at(subject)._replace(line=node.lineno))
        for keyword in node.kwargs:
            if keyword.key in ("caption", "alt"):
                keyword.value = self._interpolated(keyword.value)
        self.generic_visit(node)
        # Called as filters, so that a result may be named `table` or `figure` too.
        arguments = node.args, node.kwargs, node.dyn_args, node.dyn_kwargs
        return nodes.Filter(expression, f"_{node.node.name}", *arguments, lineno=node.lineno)

    def _interpolated(self, text: nodes.Expr) -> nodes.Expr:
        """Let a caption hold `{{ n }}`, as authors expect."""
        pieces = [text]
        if isinstance(text, nodes.Const) and re.search(r"\{\{\s", str(text.value)):
            match self.environment.parse(text.value).body:
                case [nodes.Output(nodes=found)]:
                    pieces = [
                        nodes.Const(piece.data) if isinstance(piece, nodes.TemplateData) else piece
                        for piece in found
                    ]
        return nodes.Concat(pieces).set_lineno(text.lineno, override=True)  # type: ignore[return-value]

    def visit_If(self, node: nodes.If) -> nodes.Node:
        """Rewrite an `if` so that each branch tells the ledger when it starts and ends."""
        if node.elif_:
            first, *rest = node.elif_
            node.else_ = [nodes.If(first.test, first.body, rest, node.else_, lineno=first.lineno)]
            node.elif_ = []
        expression, line, prints = self._source.at(node.test), node.lineno, _prints(node)
        self.generic_visit(node)
        for body, name in ((node.body, expression.name), (node.else_, f"not ({expression.name})")):
            branch = self._expression(expression._replace(name=name))
            _enclose(body, _apply("_branch", branch, prints, line=line))
        return node

    def visit_For(self, node: nodes.For) -> Any:
        """Rewrite a loop to tell the ledger what it goes over, and whether it has any turn.

        Typed words that are all of a turn, or that stand for there being none, are a branch.
        """
        over, line = self._source.at(node.iter), node.lineno
        if node.test:
            over = over._replace(name=f"{over.name} if {self._source.spell(node.test)}")
        if not _prints(node):
            return self.generic_visit(node)
        are_wrapped = _is_only_typed(node.body), any(map(_prints, node.else_))
        self.generic_visit(node)
        for body, is_wrapped in zip((node.body, node.else_), are_wrapped, strict=True):
            turn = _apply("_turn", self._expression(over), body is node.body, is_wrapped, line=line)
            if is_wrapped:
                _enclose(body, turn)
            else:
                body.insert(0, _print(turn))
        start = _apply("_start_loop", self._expression(over), line=line)
        return [_print(start), node, _print(_apply("_end_loop", 0, line=line))]

    def visit_Block(self, node: nodes.Block) -> Any:
        """Rewrite a claim as a check, followed by its words."""
        if node.name != "{claim}":
            return self.generic_visit(node)
        test, line = node.body.pop(0).node, node.lineno  # type: ignore[attr-defined]
        words = " ".join("…".join(text.data for text in node.find_all(nodes.TemplateData)).split())
        expression = self._expression(self._source.at(test)._replace(line=line))
        self._is_claim = True
        opening = _apply("_claim", self.visit(test), expression, words[:160], line=line)
        self._is_claim = False
        self.generic_visit(node)
        return [_print(opening), *node.body, _print(_apply("_leave", 0, line=line))]


def _enclose(body: list[nodes.Node], opening: nodes.Filter) -> None:
    """Make a region of some statements. It ends before any `break` or `continue` among them."""
    body.insert(0, _print(opening))
    jumps = (
        n for n, statement in enumerate(body) if isinstance(statement, nodes.Break | nodes.Continue)
    )
    body.insert(next(jumps, len(body)), _print(_apply("_leave", 0, line=opening.lineno)))


def _prints(node: nodes.Node) -> bool:
    """Whether a statement may put more than white space on the page."""
    outputs = (node, *node.find_all(nodes.Output))
    pieces = (
        piece for output in outputs if isinstance(output, nodes.Output) for piece in output.nodes
    )
    return any(not isinstance(piece, nodes.TemplateData) or piece.data.strip() for piece in pieces)


def _is_only_typed(body: list[nodes.Node]) -> bool:
    return all(
        isinstance(statement, nodes.Output) and not any(statement.find_all(nodes.Name))
        for statement in body
    )


def _merged(statements: list[nodes.Node]) -> list[nodes.Node]:
    """Join neighbouring output into fewer nodes, which Jinja walks several times to compile."""
    merged: list[nodes.Node] = []
    for statement in statements:
        last = merged[-1] if merged else None
        if not (isinstance(statement, nodes.Output) and isinstance(last, nodes.Output)):
            merged.append(statement)
            continue
        for piece in statement.nodes:
            text = last.nodes[-1]
            if isinstance(piece, nodes.TemplateData) and isinstance(text, nodes.TemplateData):
                text.data += piece.data
            else:
                last.nodes.append(piece)
    return merged


def _is_constant(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Name | nodes.NSRef) or getattr(node, "node", True) is None:
        return False
    return all(map(_is_constant, node.iter_child_nodes()))
