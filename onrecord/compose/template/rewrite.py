"""Rewriting a note's Jinja so that nothing reaches the page except through the ledger."""

import re
from typing import Any

from jinja2 import Environment, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.visitor import NodeTransformer

from onrecord.compose.stash import MARK, Stash
from onrecord.compose.template import naming

FUNCTIONS = ("table", "figure", "literal", "quoted", "corrections")
PLACEHOLDERS = re.compile(r"%[-+ #0-9.]*[a-zA-Z]|\{[^{}]*\}")


def _apply(name: str, subject: Any, *arguments: Any, line: int) -> nodes.Filter:
    """A call of one of our filters. Anything that is not a node yet is a constant."""
    first, *rest = (
        each if isinstance(each, nodes.Node) else nodes.Const(each, lineno=line)
        for each in (subject, *arguments)
    )
    return nodes.Filter(first, name, rest, [], None, None, lineno=line)


class ClaimTag(Extension):
    """`{% claim EXPR %}words{% endclaim %}`, parsed as a block that Rewriter takes apart."""

    tags = {"claim"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        test = parser.parse_expression()
        body = parser.parse_statements(("name:endclaim",), drop_needle=True)
        # Jinja allows no new kinds of node, and a block whose name no author can type will do.
        return nodes.Block(
            "{claim}", [nodes.ExprStmt(test, lineno=line), *body], False, False, lineno=line
        )


def _first_line(node: Any) -> int:
    """A filter's own line is that of its last pipe."""
    return _first_line(node.node) if getattr(node, "node", None) else int(node.lineno)


def _words(body: list[Any]) -> str:
    """What a branch says, as far as that is known without running it."""
    pieces = []
    for node in body:
        if isinstance(node, nodes.Output):
            pieces += [
                each.data if isinstance(each, nodes.TemplateData) else "…" for each in node.nodes
            ]
        elif isinstance(node, nodes.Const):
            pieces.append(str(node.value))
        elif isinstance(node, nodes.If | nodes.Block):
            pieces.append(_words(node.body))
    words = " ".join("".join(pieces).split())
    return words if len(words) <= 160 else f"{words[:160].rsplit(' ', 1)[0]} …"


class Rewriter(NodeTransformer):
    def __init__(
        self, environment: Environment, stash: Stash, namer: naming.Namer, tree: nodes.Template
    ) -> None:
        self.environment, self.stash, self.namer = environment, stash, namer
        self.functions = set(FUNCTIONS) - {macro.name for macro in tree.find_all(nodes.Macro)}
        self.patterns: list[tuple[str, int]] = []  # the typed part of text built around a result
        self._operands: dict[int, int] = {}
        captures = (nodes.Macro, nodes.AssignBlock, nodes.FilterBlock, nodes.CallBlock)
        self._captured = {
            id(output) for each in tree.find_all(captures) for output in each.find_all(nodes.Output)
        }

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        position = self._operands.pop(id(node), None)
        if found := naming.site(node):
            site, operands = found
            self._check_pattern(node, operands)
            self.namer.sites.append(site)
            opened = _apply("_open", len(self.namer.sites) - 1, line=node.lineno)
            self._operands |= {id(operand): i for i, operand in enumerate(operands)}
            self.generic_visit(node)
            # What `d.get(key, 1)` or `xs.append(1)` is given may come out again as it went in.
            if isinstance(node, nodes.Call | nodes.Filter):
                node.args = [_apply("_typed", each, line=node.lineno) for each in node.args]
            rewritten = _apply("_close", opened, node, line=node.lineno)
        else:
            rewritten = super().visit(node)
        return (
            rewritten if position is None else _apply("_tap", rewritten, position, line=node.lineno)
        )

    def _check_pattern(self, node: nodes.Node, operands: list[nodes.Expr]) -> None:
        formats = (
            getattr(node, "name", getattr(getattr(node, "node", None), "attr", "")) == "format"
        )
        if formats or isinstance(node, nodes.Mod | nodes.Add):
            for each in operands:
                if isinstance(each, nodes.Const) and isinstance(each.value, str):
                    self.patterns.append((PLACEHOLDERS.sub("x", each.value), each.lineno))

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        def mark(line: int) -> str:
            """Text that a template may yet compare or trim takes the line that prints it."""
            return "" if id(node) in self._captured else self.stash.token(line, MARK)

        pieces: list[nodes.Expr] = []
        for each in node.nodes:
            if isinstance(each, nodes.TemplateData):
                lines = enumerate(each.data.split("\n"), each.lineno)
                pieces.append(nodes.TemplateData("\n".join(mark(n) + text for n, text in lines)))
            else:
                line = _first_line(each)
                shown = _apply("_show", self.visit(each), line, line=line)
                pieces += [nodes.TemplateData(mark(line)), shown]
        return nodes.Output(pieces, lineno=node.lineno).set_lineno(node.lineno)

    def visit_List(self, node: nodes.List | nodes.Tuple) -> nodes.Node:
        self.generic_visit(node)
        if getattr(node, "ctx", "load") == "load":
            node.items = [_apply("_typed", each, line=node.lineno) for each in node.items]
        return node

    visit_Tuple = visit_List

    def visit_Pair(self, node: nodes.Pair) -> nodes.Node:
        self.generic_visit(node)
        node.value = _apply("_typed", node.value, line=node.lineno)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return _apply("_prose", *map(self.visit, node.nodes), line=node.lineno)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        if not (isinstance(node.node, nodes.Name) and node.node.name in self.functions):
            return self.generic_visit(node)
        # Called as filters, so that a result may be named `table` or `figure` too.
        for keyword in node.kwargs:
            if keyword.key in ("caption", "alt"):
                keyword.value = self._interpolated(keyword.value)
        self.generic_visit(node)
        line = nodes.Const(node.lineno, lineno=node.lineno)
        name = f"_{node.node.name}"
        return nodes.Filter(
            line, name, node.args, node.kwargs, node.dyn_args, node.dyn_kwargs, lineno=node.lineno
        )

    def _interpolated(self, text: nodes.Expr) -> nodes.Expr:
        """Let a caption hold `{{ n }}`, as authors expect."""
        if isinstance(text, nodes.Const) and re.search(r"\{\{\s", str(text.value)):
            match self.environment.parse("\n" * (text.lineno - 1) + text.value).body:
                case [nodes.Output(nodes=pieces)]:
                    joined = [
                        nodes.Const(p.data, lineno=text.lineno)
                        if isinstance(p, nodes.TemplateData)
                        else p
                        for p in pieces
                    ]
                    return nodes.Concat(joined, lineno=text.lineno).set_lineno(
                        text.lineno, override=True
                    )  # type: ignore[return-value]
        return text

    def _branch(self, node: Any, taken: list[Any], otherwise: list[Any]) -> nodes.Node:
        words = _words(taken), _words(otherwise)
        self.generic_visit(node)
        if node.test is not None:
            node.test = _apply(
                "_branch", node.test, *words, node.test.lineno, line=node.test.lineno
            )
        return node  # type: ignore[no-any-return]

    def visit_If(self, node: nodes.If) -> nodes.Node:
        return self._branch(node, node.body, node.elif_[:1] or node.else_)

    def visit_CondExpr(self, node: nodes.CondExpr) -> nodes.Node:
        node.expr2 = node.expr2 or nodes.Const("", lineno=node.lineno)
        return self._branch(node, [node.expr1], [node.expr2])

    def visit_For(self, node: nodes.For) -> nodes.Node:
        return self._branch(node, node.body, [])

    def visit_Block(self, node: nodes.Block) -> Any:
        if node.name != "{claim}":
            return self.generic_visit(node)
        test, line = node.body.pop(0).node, node.lineno  # type: ignore[attr-defined]
        typed, words = naming.source(test), _words(node.body)
        opening = _apply(
            "_claim", _apply("_mark", 0, line=line), self.visit(test), typed, words, line, line=line
        )
        self.generic_visit(node)
        closing = _apply("_endclaim", 0, line=line)
        return [
            nodes.Output([opening], lineno=line),
            *node.body,
            nodes.Output([closing], lineno=line),
        ]
