"""Words that rest on results: claims, and the branches of an `if`."""

import re
from typing import Any, NamedTuple

from jinja2 import Undefined

from onrecord.compose import tokens
from onrecord.compose.ledger import Ledger
from onrecord.compose.model import BRANCH, CLAIM, Shown
from onrecord.compose.naming import Namer
from onrecord.compose.tokens import CLOSE_CLAIM, END_OF_NUMBER, OPEN_CLAIM
from onrecord.compose.values import Estimate, Flag, Traced, is_missing, quote
from onrecord.faults import UsageError

OPENING = f"{OPEN_CLAIM}\\d+{END_OF_NUMBER}"
INNERMOST = re.compile(
    f"{OPEN_CLAIM}(\\d+){END_OF_NUMBER}([^{OPEN_CLAIM}{CLOSE_CLAIM}]*){CLOSE_CLAIM}"
)
BLOCK_TAG = re.compile(f"</?(?:p|li|h\\d|div|t[dhr]|[ou]l|blockquote|pre)\\b|{tokens.OPEN_BLOCK}")


class _Claim(NamedTuple):
    key: str
    line: int


class Claims:
    def __init__(self, ledger: Ledger, namer: Namer) -> None:
        self.ledger, self.namer = ledger, namer
        self._made: list[_Claim] = []

    def branch(self, test: Any, taken: str, otherwise: str, line: int) -> bool:
        holds = bool(test)
        if isinstance(test, Traced):
            key = self.ledger.key(f"if {test.path}", holds)
            words = (taken if holds else otherwise) if taken != otherwise else ""
            self.ledger.shown.append(Shown(key, BRANCH, quote(holds), words, holds, line))
        return holds

    def mark(self, _: int) -> int:
        return len(self.namer.tapped)

    def open(self, mark: int, test: Any, typed: str, words: str, line: int) -> str:
        operands = [each for each in (*self.namer.tapped[mark:], test) if isinstance(each, Traced)]
        # Comparisons are named by their own text, and would only repeat the expression.
        values = {
            each.path: str(each) if isinstance(each, Flag | Estimate) else quote(each)
            for each in operands
            if isinstance(each, str | int | float | Estimate)
            and not (isinstance(each, Flag) and " " in each.path)
        }
        detail = "\n".join(
            [f"claim: {typed}", *(f"where {path} = {value}" for path, value in values.items())]
        )
        if isinstance(test, Undefined):
            test._fail_with_undefined_error()
        if not isinstance(test, Traced):
            raise UsageError(f'the claim "{words}" uses no result', "Test a result of the script.")
        if any(isinstance(each, float) and is_missing(each) and each != each for each in operands):
            self.ledger.fault(
                line,
                f'the claim "{words}" rests on a NaN',
                "Make the script report a number.",
                detail,
            )
        elif not test:
            fix = "Change the words and the expression so that both say what the data shows."
            self.ledger.fault(line, f'the claim "{words}" is false', fix, detail)
        self._made.append(_Claim(f"claim {test.path}", line))
        return f"{OPEN_CLAIM}{len(self._made) - 1}{END_OF_NUMBER}"

    def close(self, _: int) -> str:
        return CLOSE_CLAIM

    def tighten(self, markdown: str) -> str:
        """Move the markers in against the words, where they cannot hide a list or a heading."""
        if OPEN_CLAIM not in markdown:
            return markdown
        markdown = re.sub(
            f"(?m)(^[ \t]*)?({OPENING})(\\s*)(?(1)((?:[-*+>]|#+|\\d+[.)]) )?)",
            r"\1\3\4\2",
            markdown,
        )
        return re.sub(f"(?<!\\s)(\\s++){CLOSE_CLAIM}", f"{CLOSE_CLAIM}\\1", markdown)

    def finish(self, html: str) -> str:
        def wrap(match: re.Match[str]) -> str:
            claim, inner = self._made[int(match[1])], match[2]
            words = self.ledger.as_text(
                re.sub(r'<small class="aside".*?</small>|<sup.*?</sup>', "", inner, flags=re.S)
            )
            self.ledger.shown.append(Shown(claim.key, CLAIM, words, "", True, claim.line))
            if BLOCK_TAG.search(inner) or not _balanced(inner):
                return inner
            return f'<span data-key="{tokens.escape(claim.key)}">{inner}</span>'

        count = 1
        while count:
            html, count = INNERMOST.subn(wrap, html)
        return re.sub(f"{OPENING}|{CLOSE_CLAIM}", "", html)


def _balanced(html: str) -> bool:
    depth = 0
    for closing in re.findall(r"<(/?)(?!br|img)\w", html):
        depth += -1 if closing else 1
        if depth < 0:
            return False
    return depth == 0
