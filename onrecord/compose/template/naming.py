"""Keys for values that a note computes from its results, such as `rates | length` or `a - b`.

Each computing node of the template is wrapped, so that at run time it knows its operands. If any
is a result, so is the outcome, and its path is the expression with the operands' paths filled in.

A value that the data picks out (`max`, `first`, `selectattr`, a slice) is keyed by how it was
picked. Otherwise "the worst is A" could become "the worst is B" unnoticed, so long as a table
on the page showed both.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from jinja2 import Undefined, nodes

from onrecord.compose import formats
from onrecord.compose.stash import TOKENS
from onrecord.compose.template.values import (
    Items,
    Position,
    Prose,
    Traced,
    adopt,
    named,
    quote,
    repath,
    require_finite,
)
from onrecord.support.faults import UsageError

COMPARISONS = {
    "eq": "==",
    "ne": "!=",
    "gt": ">",
    "gteq": ">=",
    "lt": "<",
    "lteq": "<=",
    "in": "in",
    "notin": "not in",
}
RANKS: tuple[type | tuple[type, ...], ...] = (
    nodes.CondExpr,
    nodes.Or,
    nodes.And,
    nodes.Not,
    nodes.Compare,
    nodes.Concat,
    (nodes.Add, nodes.Sub),
    nodes.BinExpr,
)
PICK_ONE = ("max", "min", "first", "last")
PICK_SOME = ("select", "reject", "selectattr", "rejectattr", "unique")
# These filters keep track of paths themselves.
OWN_PATHS = (*formats.FILTERS, "round", "default", "d")
LONGEST_KEY = 300


class Site(NamedTuple):
    """A computing node: its text with a {} for each operand, and the operands as typed."""

    pattern: str
    sources: list[str]
    picks: str


def _rank(node: nodes.Node) -> int:
    return next((rank for rank, kind in enumerate(RANKS) if isinstance(node, kind)), len(RANKS))


def _spell(node: Any, operand: Callable[[Any], str]) -> str:
    def tight(child: Any, slack: int = 0) -> str:
        loose = _rank(child) < min(_rank(node) + slack, len(RANKS))
        return f"({operand(child)})" if loose else operand(child)

    def arguments() -> str:
        named = [f"{each.key}={operand(each.value)}" for each in node.kwargs]
        return ", ".join([*map(operand, node.args), *named])

    match node:
        case nodes.BinExpr():
            return f"{tight(node.left)} {node.operator} {tight(node.right, 1)}"
        case nodes.UnaryExpr():
            return f"{node.operator}{' ' * isinstance(node, nodes.Not)}{tight(node.node)}"
        case nodes.Compare():
            first = tight(node.expr)
            return " ".join(
                [first, *(f"{COMPARISONS[each.op]} {tight(each.expr)}" for each in node.ops)]
            )
        case nodes.Filter() | nodes.Test() if node.node is not None:
            head = (
                f"{tight(node.node)} {'|' if isinstance(node, nodes.Filter) else 'is'} {node.name}"
            )
            return f"{head}({listed})" if (listed := arguments()) else head
        case nodes.Call(node=nodes.Getattr() as method):
            return f"{tight(method.node)}.{method.attr}({arguments()})"
        case nodes.Call(node=nodes.Name() as function):
            return f"{function.name}({arguments()})"
        case nodes.Getitem(arg=nodes.Slice() as part):
            head = tight(node.node)
            ends = [operand(each) if each else "" for each in (part.start, part.stop, part.step)]
            return f"{head}[{':'.join(ends if part.step else ends[:2])}]"
        case nodes.Getitem():
            return f"{tight(node.node)}[{operand(node.arg)}]"
        case nodes.Getattr():
            return f"{tight(node.node)}.{node.attr}"
        case nodes.List() | nodes.Tuple():
            return f"[{', '.join(map(operand, node.items))}]"
        case nodes.Name():
            return node.name
        case nodes.Const():
            return quote(node.value)
    return "…"


def source(node: nodes.Node) -> str:
    """An expression, as its author would write it."""
    return _spell(node, source)


def site(node: nodes.Node) -> tuple[Site, list[nodes.Expr]] | None:
    """A node's site and its operands, if it computes something that could lose its path."""
    match node:
        case nodes.Filter() if node.node is not None and node.name not in OWN_PATHS:
            picks = "one" if node.name in PICK_ONE else "some" if node.name in PICK_SOME else ""
        case nodes.And() | nodes.Or():
            picks = "either"
        case nodes.Getitem(arg=nodes.Slice()):
            picks = "some"
        case nodes.BinExpr() | nodes.UnaryExpr() | nodes.Compare() | nodes.Test():
            picks = ""
        case nodes.Call(node=nodes.Getattr() | nodes.Name(name="range")):
            picks = ""
        case _:
            return None
    operands: list[nodes.Expr] = []

    def hole(operand: nodes.Expr) -> str:
        operands.append(operand)
        return "{}"

    return Site(_spell(node, hole), [source(each) for each in operands], picks), operands


def is_result(value: Any) -> bool:
    if isinstance(value, Traced | Undefined):
        return True
    if isinstance(value, Prose):
        return is_result(value.pieces)
    if isinstance(value, dict):
        return is_result(list(value.values()))
    return isinstance(value, list | tuple) and any(map(is_result, value))


def _describe(value: Any, typed: str) -> str:
    if isinstance(value, Traced):
        compound = typed.isidentifier() and " " in re.sub(
            r'"(?:[^"\\]|\\.)*"|\(.*\)', "", value.path
        )
        return f"({value.path})" if compound else value.path
    if isinstance(value, str | int | float) and not isinstance(value, Prose | Position):
        return quote(value)
    if isinstance(value, list | tuple) and is_result(value):
        return f"[{', '.join(_describe(each, '…') for each in value)}]"
    return typed


def _require_intact(text: str, operands: list[Any]) -> None:
    """A macro's text holds stand-ins for its values, and a change to one would name another."""
    sources = [each for each in operands if type(each) is str and TOKENS.search(each)]
    if sources and not set(TOKENS.findall(text)) <= set(TOKENS.findall("".join(sources))):
        raise UsageError("a filter has altered the values in some text", "Apply it to each value.")


class Namer:
    """The run-time half: `open`, then `tap` for each operand as it is evaluated, then `close`."""

    def __init__(self) -> None:
        self.sites: list[Site] = []
        self.tapped: list[Any] = []  # so that a false claim can show its values
        self._frames: list[dict[int, Any]] = []

    def open(self, number: int) -> int:
        self._frames.append({})
        return number

    def tap(self, value: Any, position: int) -> Any:
        self._frames[-1][position] = value
        self.tapped.append(value)
        return value

    def close(self, number: int, value: Any) -> Any:
        operands = self._frames.pop()
        pattern, sources, picks = self.sites[number]
        if isinstance(value, str) and not isinstance(value, Prose):
            _require_intact(value, list(operands.values()))
        if isinstance(value, Undefined) or not is_result(list(operands.values())):
            return value
        if isinstance(value, str) and picks != "either":
            for each in operands.values():
                for number in each if isinstance(each, list | tuple) else [each]:
                    require_finite(number)
        key = pattern.format(
            *(_describe(operands.get(i), typed) for i, typed in enumerate(sources))
        )
        if len(key) > LONGEST_KEY:
            key = pattern.format(*sources)
        if picks == "either" and not is_result(value) and not isinstance(value, bool):
            return value  # the typed half of `result or "none"`
        if picks in ("one", "either"):
            scalar = isinstance(value, str | int | float)
            return repath(value, key if scalar else f"({key})")
        value = adopt(value, key)
        if picks == "some" and isinstance(value, Items):
            chosen = [
                repath(each, f"{key}: {getattr(each, 'path', i)}") for i, each in enumerate(value)
            ]
            return named(chosen, value.path)
        return value
