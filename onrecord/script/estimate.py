"""A number with its interval."""


class Estimate:
    """A point estimate and the two ends of its interval.

    It is not a tuple or a dataclass, which pandas would spread over three columns.
    """

    __slots__ = ("high", "low", "value")

    def __init__(self, value: float, low: float, high: float) -> None:
        if low > high:
            raise ValueError(f"Estimate(value, low, high) has low {low} above high {high}")
        self.value, self.low, self.high = float(value), float(low), float(high)

    def __repr__(self) -> str:
        return f"Estimate({self.value!r}, {self.low!r}, {self.high!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Estimate) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))
