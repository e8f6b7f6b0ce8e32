"""What a note's source says of each thing that it prints: its name, and what it comes from.

A name is spelled from the source alone, so it can give nothing away that the page does not show.
"""

import json
import re
from collections import defaultdict
from typing import Any, NamedTuple

from jinja2 import nodes

from onrecord.compose.numbers import formats

OPERATORS = {"eq": "==", "ne": "!=", "gt": ">", "gteq": ">=", "lt": "<", "lteq": "<="}
OPERATORS |= {"in": "in", "notin": "not in"}
LOOSEST_FIRST: tuple[Any, ...] = (
    *(nodes.CondExpr, nodes.Or, nodes.And, nodes.Not, nodes.Compare, nodes.Concat),
    *((nodes.Add, nodes.Sub), nodes.BinExpr, nodes.UnaryExpr, (nodes.Filter, nodes.Test)),
)
LOOKS = (*formats.FILTERS, "round", "capitalize")  # these filters change only how a value looks
QUOTED = re.compile(r'notes(?:\.(\w+)|\["([^"]+)"\])(?:\.version\((\d+)\))?(?:\.(\w+)|\["(\w+)"\])')
ANY_NOTE, CAPTURED = "notes", "{captured}"
ALIASED = (nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Filter, nodes.BinExpr)
LONGEST_ALIAS = 80


class Expression(NamedTuple):
    """An expression that is printed or tested."""

    name: str
    line: int
    # Every name that it may depend on. Another note's result is SLUG/NAME.
    sources: frozenset[str]


def calls_version(node: nodes.Node) -> bool:
    """Whether a node asks for one version of a note, as `notes["a"].version(3)` does."""
    return isinstance(node, nodes.Call) and getattr(node.node, "attr", "") == "version"


def _precedence(node: nodes.Node) -> int:
    ranks = (rank for rank, kind in enumerate(LOOSEST_FIRST) if isinstance(node, kind))
    return next(ranks, len(LOOSEST_FIRST))


class Expressions:
    """Names one template's expressions, and traces what its variables are made from."""

    def __init__(self, template: nodes.Template) -> None:
        self._aliases: dict[str, list[nodes.Node | None]] = defaultdict(list)
        self._feeds: dict[str, list[nodes.Node]] = defaultdict(list)
        self.macros = {macro.name: macro for macro in template.find_all(nodes.Macro)}
        self._captures = set(self.macros)
        self._sources: dict[str, frozenset[str]] = {}
        self._spelled: dict[str, tuple[str, int] | None] = {}
        self._follow(template, ())
        for name in list(self._feeds):  # now, before the template is rewritten
            self._sources_of(nodes.Name(name, "load"))
            self._alias(nodes.Name(name, "load"))

    def _follow(self, node: Any, conditions: tuple[nodes.Node, ...]) -> None:
        """Note what each variable is made from. What decides whether it is set counts too."""
        match node:
            case nodes.Assign(target=nodes.Tuple() as targets, node=nodes.Tuple() as values):
                for target, value in zip(targets.items, values.items, strict=False):
                    self._assign(target, [value, *conditions])
            case nodes.Assign():
                self._assign(node.target, [node.node, *conditions])
            case nodes.AssignBlock():
                self._assign(node.target, [])
                self._captures.add(getattr(node.target, "name", ""))
            case nodes.With():
                for target, value in zip(node.targets, node.values, strict=True):
                    self._assign(target, [value, value])
            case nodes.For():
                conditions += (node.iter,)
                self._assign(
                    nodes.Tuple([node.target, nodes.Name("loop", "store")], "store"), [node.iter]
                )
            case nodes.If():
                conditions += (node.test,)
            case nodes.Call(node=nodes.Name(name=name)) if name in self.macros:
                given = [*node.args, *(keyword.value for keyword in node.kwargs)]
                for parameter in self.macros[name].args:
                    self._feeds[parameter.name] += given
            case nodes.Call(
                node=nodes.Getattr(node=nodes.Name(name=name), attr="append" | "extend" | "update")
            ):
                self._feeds[name] += [*node.args, *conditions]
        for child in node.iter_child_nodes():
            self._follow(child, conditions)

    def _assign(self, target: Any, values: list[nodes.Node]) -> None:
        for variable in (target, *target.find_all(nodes.Name)):
            if name := getattr(variable, "name", ""):
                self._feeds[name] += values
                is_plain = (
                    variable is target and isinstance(variable, nodes.Name) and len(values) == 1
                )
                self._aliases[name].append(values[0] if is_plain else None)

    def at(self, node: nodes.Node) -> Expression:
        """The Expression for a node. A filter such as `fixed` is no part of its name."""
        first: Any = node
        while getattr(first, "node", None):  # a filter's own line is that of its last pipe
            first = first.node
        while isinstance(node, nodes.Filter) and node.name in LOOKS and node.node:
            node = node.node
        return Expression(self.spell(node), first.lineno or node.lineno, self._sources_of(node))

    def _sources_of(self, node: nodes.Node) -> frozenset[str]:
        if isinstance(node, nodes.Getattr | nodes.Getitem) and (
            match := QUOTED.fullmatch(self.spell(node))
        ):
            parts = match[1] or match[2], match[3] and f"v{match[3]}", match[4] or match[5]
            return frozenset({"/".join(filter(None, parts))})
        if calls_version(node):
            return frozenset({ANY_NOTE})
        if not isinstance(node, nodes.Name):
            return frozenset[str]().union(*map(self._sources_of, node.iter_child_nodes()))
        if (name := node.name) not in self._sources:
            # Set first, since a variable may be made from itself.
            own = frozenset({name, CAPTURED} if name in self._captures else {name})
            self._sources[name] = own
            self._sources[name] = own.union(*map(self._sources_of, self._feeds[name]))
        return self._sources[name]

    def spell(self, node: Any, around: int = 0) -> str:
        """An expression as its author would write it, with its aliases written out."""
        text, rank = self._alias(node) or (self._spell(node), _precedence(node))
        return f"({text})" if rank < around else text

    def _alias(self, node: nodes.Node) -> tuple[str, int] | None:
        """What a variable stands for, and its rank, if it is set once and to something short."""
        if not isinstance(node, nodes.Name):
            return None
        if node.name not in self._spelled:
            self._spelled[node.name] = None
            value, *others = self._aliases.get(node.name, [None])
            if isinstance(value, ALIASED) and not others:
                text = self.spell(value)
                self._spelled[node.name] = (
                    (text, _precedence(value)) if len(text) <= LONGEST_ALIAS else None
                )
        return self._spelled[node.name]

    def _spell(self, node: Any) -> str:
        rank, part = _precedence(node), self.spell
        given = [
            *map(part, getattr(node, "args", ())),
            *(f"{keyword.key}={part(keyword.value)}" for keyword in getattr(node, "kwargs", ())),
        ]
        match node:
            case nodes.BinExpr():
                return f"{part(node.left, rank)} {node.operator} {part(node.right, rank + 1)}"
            case nodes.UnaryExpr():
                sign = "not " if isinstance(node, nodes.Not) else node.operator
                return f"{sign}{part(node.node, rank)}"
            case nodes.Compare():
                rest = (
                    f"{OPERATORS[operand.op]} {part(operand.expr, rank + 1)}"
                    for operand in node.ops
                )
                return " ".join([part(node.expr, rank + 1), *rest])
            case nodes.Filter() | nodes.Test() if node.node is not None:
                sign = "|" if isinstance(node, nodes.Filter) else "is"
                head = f"{part(node.node, rank)} {sign} {node.name}"
                return f"{head}({', '.join(given)})" if given else head
            case nodes.Call():
                return f"{part(node.node, rank)}({', '.join(given)})"
            case nodes.Getitem():
                return f"{part(node.node, rank)}[{part(node.arg)}]"
            case nodes.Getattr():
                return f"{part(node.node, rank)}.{node.attr}"
            case nodes.Slice():
                return ":".join(part(bound) if bound else "" for bound in (node.start, node.stop))
            case nodes.List() | nodes.Tuple():
                return f"[{', '.join(map(part, node.items))}]"
            case nodes.Concat():
                return " ~ ".join(map(part, node.nodes))
            case nodes.Const():
                return json.dumps(node.value, ensure_ascii=False)
        return getattr(node, "name", "…")
