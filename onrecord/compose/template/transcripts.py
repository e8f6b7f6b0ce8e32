"""`transcript`: what a model said, shown as text and never read as markup."""

import json
from collections.abc import Mapping
from typing import Any

from onrecord.compose.template import cells
from onrecord.compose.template.results import TableView
from onrecord.compose.template.values import Typed
from onrecord.document import nodes
from onrecord.support import limits
from onrecord.support.faults import UsageError
from onrecord.support.tree import Element

TAKES = "Give it a text, a dict of named texts, or a list of messages with a role and a content."


def of(said: Any, name: str, sources: tuple[str, ...]) -> nodes.Transcript:
    """The node for a text, for named texts side by side, or for a conversation."""
    if isinstance(said, str):
        return nodes.Transcript().holding(_turn(None, said, name, sources))
    if isinstance(said, Mapping) and not {"role", "content"} <= said.keys():
        named = (
            (label, text, f"{name}[{json.dumps(label, ensure_ascii=False)}]")
            for label, text in said.items()
        )
        turns = [_turn(label, text, key, sources) for label, text, key in named]
    elif isinstance(said, Mapping | list | tuple | TableView):
        messages = enumerate([said] if isinstance(said, Mapping) else said)
        turns = [
            _turn(*_parts(message), f"{name}[{number}]", sources) for number, message in messages
        ]
    else:
        str(said)  # an unknown name says so here
        raise UsageError(f"transcript() cannot show {name}", TAKES)
    if not turns:
        raise UsageError(f"{name} is empty, so there is no transcript", TAKES)
    is_side_by_side = isinstance(said, Mapping) and len(turns) > 1
    return nodes.Transcript(is_side_by_side=is_side_by_side).holding(*turns)


def _parts(message: Any) -> tuple[Any, str]:
    """A message's role and its text, which a model's API may give as a list of parts."""
    if not (isinstance(message, Mapping) and {"role", "content"} <= message.keys()):
        raise UsageError("a message of the transcript lacks its role or its content", TAKES)
    content, texts = message["content"], []
    for part in content if isinstance(content, list) else [content]:
        is_typed = isinstance(part, Mapping) and "type" in part
        text = part.get("text") if is_typed else part
        if not isinstance(text, str) or message.get("tool_calls"):
            what = part["type"] if is_typed else "tool_calls" if message.get("tool_calls") else text
            cause = f"a message of the transcript holds {what}, which is not text"
            raise UsageError(cause, "In the script, write that as text or leave it out.")
        texts.append(text)
    return message["role"], "\n\n".join(texts)


def _turn(label: Any, said: Any, name: str, sources: tuple[str, ...]) -> nodes.Turn:
    turn, key = nodes.Turn(), f"transcript({name})"
    if isinstance(label, Typed):
        turn.append(Element("p", {}, str(label)))
    elif label is not None:
        turn.append(
            Element("p", {}, nodes.Value(name=f"{key}.who", sources=sources).holding(str(label)))
        )
    if not isinstance(said, str):
        return turn.holding(of(said, name, sources))
    if isinstance(said, Typed) or not sources:
        cause = "transcript() was given text that was typed in the note"
        raise UsageError(cause, "Report it from the script, or quote it with > as prose.")
    if len(said) > limits.OUTPUT_CHARACTERS:
        cause = f"{name} is over the limit of {limits.OUTPUT_CHARACTERS:,} characters"
        raise UsageError(cause, "Show a part, and list the whole under `data`.")
    text = "\n".join(line.rstrip() for line in said.replace("\r\n", "\n").split("\n")).strip("\n")
    return turn.holding(cells.printed(text or "(nothing)", key, sources))
