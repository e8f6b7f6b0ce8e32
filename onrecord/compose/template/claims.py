"""Words that rest on results: claims, and the branches of an `if`."""

from typing import Any

from jinja2 import Undefined

from onrecord.compose.model import BRANCH, Claim, Shown
from onrecord.compose.stash import MARK
from onrecord.compose.template.ledger import Ledger
from onrecord.compose.template.lines import LEAVE
from onrecord.compose.template.naming import Namer
from onrecord.compose.template.values import Estimate, Flag, Traced, is_missing, quote
from onrecord.support.faults import UsageError


class Claims:
    def __init__(self, ledger: Ledger, namer: Namer) -> None:
        self.ledger, self.namer = ledger, namer

    def branch(self, test: Any, taken: str, otherwise: str, line: int) -> bool:
        holds = bool(test)
        if isinstance(test, Traced):
            key = self.ledger.key(f"if {test.path}", holds)
            words = (taken if holds else otherwise) if taken != otherwise else ""
            self.ledger.branches.append(Shown(key, BRANCH, quote(holds), words, holds, line))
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
            cause = f'the claim "{words}" rests on a NaN'
            self.ledger.stash.fault(line, cause, "Make the script report a number.", detail)
        elif not test:
            fix = "Change the words and the expression so that both say what the data shows."
            self.ledger.stash.fault(line, f'the claim "{words}" is false', fix, detail)
        return self.ledger.stash.token(Claim(f"claim {test.path}", line), MARK)

    def close(self, _: int) -> str:
        return self.ledger.stash.token(LEAVE, MARK)
