"""`report`, by which a script gives results to its note."""

from typing import Any

from onrecord.results.display import as_text
from onrecord.runtime.converters import convert

# A process runs one script, and these are its results so far.
results: dict[str, Any] = {}
is_building = False


def report(**named: object) -> None:
    """Give results to the note, by name. Outside a build, print them."""
    for name, value in named.items():
        if name in results:
            raise ValueError(f"'{name}' is reported twice. Give each result a name of its own.")
        results[name] = convert(value, name)
        if not is_building:
            print(as_text(name, results[name]))
