"""Regular expressions that cost nothing until they are used. Most notes need few of them."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._given = source, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(*self._given), name))
        return found


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    """For calling its methods. The functions of `re` will not take it."""
    return cast(re.Pattern[str], _Lazy(source, flags))
