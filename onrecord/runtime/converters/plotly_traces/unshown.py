"""Dropping what a trace carries and neither draws nor puts in a tooltip."""

import re
from typing import Any

from onrecord.runtime.converters.chart_data import HiddenRowsError, strings
from onrecord.runtime.converters.plotly_traces.arrays import Trace, at, axis_of, listed

PLACEHOLDER = re.compile(r"%\{(?:(?:data|fullData)\.)?(\w+)(?:\[(\d+)\]|\.(\w+))?")
TREES = ("sunburst", "treemap", "icicle")  # whose ids hold them together
LABELLED = ("bar", "funnel", "waterfall", "pie", "funnelarea", *TREES)
Mention = tuple[str, str]  # a property in a template, and its column if the template picks one


def drop(
    trace: Trace, layout: dict[str, Any], ids: dict[str, str], base: Trace | None = None
) -> None:
    """Drop a trace's unshown data. In a frame, it has the settings of its `base` too.

    `ids` has the numbers that stand for the ids of all the chart's traces.
    """
    whole = (base or {}) | trace
    controls = [layout.get("updatemenus"), layout.get("sliders")]
    switched = {key for key, _ in strings(controls)}
    can_hover = layout.get("hovermode") is not False or "hovermode" in switched
    can_hover &= bool(whole.get("hovertemplate")) or whole.get("hoverinfo") not in ("skip", "none")
    mentions = _mentions([whole, controls], can_hover or "hoverinfo" in switched)
    named = {name for name, _ in mentions}
    info = str(whole.get("hoverinfo", "all"))
    if can_hover and not whole.get("hovertemplate") and ("text" in info or info == "all"):
        named |= {"hovertext" if whole.get("hovertext") else "text"}
    if _draws_text(whole) or switched & {"mode", "textposition", "textinfo"}:
        named |= {"text"}
    if "hovertext" in named and not whole.get("hovertext"):
        named |= {"text"}
    for key in {"text", "hovertext", "meta"} - named:
        trace.pop(key, None)
    for holder in (trace, trace.get("node", {}), trace.get("link", {})):
        _drop_columns(holder, {column for name, column in mentions if name == "customdata"})
    if "ids" in trace and whole.get("type") not in TREES and not named & {"id", "ids"}:
        given = map(str, listed(trace["ids"]) or ())
        trace["ids"] = [ids.setdefault(one, str(len(ids))) for one in given]
    if "dimensions" in trace and not any("dimensions" in key for key in switched):
        trace["dimensions"] = [one for one in trace["dimensions"] if one.get("visible", True)]
    for key in ("error_x", "error_y", "error_z"):
        if trace.get(key, {}).get("visible") is False and not controls[0]:
            del trace[key]


def check_labels(trace: Trace, layout: dict[str, Any]) -> None:
    """Stop if a trace is laid out by names that neither its axis nor its tooltip gives."""
    for side in "xy":
        axis, own = axis_of(trace, side, layout), trace.get(f"{side}axis", side)
        shared = axis.get("matches", own)
        alike = [axis, axis_of({f"{side}axis": shared}, side, layout)]
        alike += [one for one in layout.values() if at(one, "matches") == shared]
        if any(one.get("visible", True) and one.get("showticklabels", True) for one in alike):
            continue
        template, info = trace.get("hovertemplate"), trace.get("hoverinfo", "all")
        is_said = (
            f"%{{{side}" in str(template) if template else {side, "all"} & set(str(info).split("+"))
        )
        is_said = is_said and layout.get("hovermode") is not False
        is_said = is_said or f"%{{{side}" in str(trace.get("texttemplate"))
        names = (one for one in listed(trace.get(side)) or () if isinstance(one, str))
        if not is_said and any(name.strip() and name != trace.get("name") for name in names):
            raise HiddenRowsError(
                f"The chart hides the labels along its {side} axis",
                "Show them in a tooltip, or put numbers in their place",
            )


def _mentions(pieces: Any, can_hover: bool) -> set[Mention]:
    kinds = ("texttemplate", "hovertemplate") if can_hover else ("texttemplate",)
    templates = (
        text
        for key, text in strings(pieces)
        if key.endswith(kinds) or "%{meta" in text or key == "args"
    )
    found = (match.groups("") for text in templates for match in PLACEHOLDER.finditer(text))
    return {(name, position or key) for name, position, key in found}


def _draws_text(trace: Trace) -> bool:
    kind = trace.get("type", "scatter")
    if kind in LABELLED:
        is_listed = "text" in trace.get("textinfo", "text") and not trace.get("texttemplate")
        return trace.get("textposition") != "none" and is_listed
    return "text" in trace.get("mode", "") and not trace.get("texttemplate")


def _drop_columns(holder: Trace, columns: set[str]) -> None:
    """Blank the columns of `customdata` that no template names. The rest keep their numbers."""

    def blanked(row: Any) -> Any:
        if isinstance(row, dict):
            return {key: value for key, value in row.items() if key in columns}
        if not isinstance(row, list):
            return row
        if any(isinstance(cell, list) for cell in row):  # a grid's row, or a box's points
            return list(map(blanked, row))
        return [cell if str(number) in columns else None for number, cell in enumerate(row)]

    if not columns:
        holder.pop("customdata", None)
    elif "" not in columns and (rows := listed(holder.get("customdata"))):
        holder["customdata"] = list(map(blanked, rows))
