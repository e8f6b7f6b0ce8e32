"""What is computed on a new page, and has yet to be matched with anything on the old."""

from functools import cache

from onrecord.record.verdict.findings import Comparison
from onrecord.record.verdict.pairing import Pairing
from onrecord.record.verdict.sentences import Piece, Region, Sentence
from onrecord.record.verdict.view import View


class Tally:
    """Shared by the comparison of values and that of claims and branches."""

    def __init__(self, old: View, new: View, result: Comparison) -> None:
        self.old, self.new, self.result = old, new, result
        self.pairing = Pairing(old, new)
        self.paragraphs_of = cache(self.pairing.paragraphs_of)
        # Dicts, to keep them in reading order.
        self.spare_values = dict.fromkeys(each for each in new.spans if each.is_computed)
        self.spare_regions = dict.fromkeys(new.regions)
        self.replacing: set[int] = set()  # the new paragraphs in which one thing replaced another

    def values_near(self, old: Sentence) -> list[Piece]:
        """The spare values in the paragraphs that an old sentence's became."""
        paragraphs = self.paragraphs_of(old.paragraph)
        return [each for each in self.spare_values if each.sentence.paragraph in paragraphs]

    def regions_near(self, old: Sentence) -> list[Region]:
        """The spare claims and branches there."""
        paragraphs = self.paragraphs_of(old.paragraph)
        return [each for each in self.spare_regions if each.sentence.paragraph in paragraphs]

    def something_came(self, old: Sentence) -> bool:
        """Whether a reader could take something new for what went from this sentence."""
        replaced = self.replacing & self.paragraphs_of(old.paragraph)
        return bool(replaced or self.values_near(old) or self.regions_near(old))
