from decimal import ROUND_HALF_UP, Decimal

from hypothesis import given
from hypothesis import strategies as st

from onrecord.compose.numbers import formats
from tests.series import cases


@cases(
    ("style", "value", "text"),
    {
        "auto whole": ("auto", 1814, "1814"),
        "auto three digits": ("auto", 0.127162, "0.127"),
        "auto large": ("auto", 1814.6, "1815"),
        "auto drops zeros": ("auto", 2.0, "2"),
        "auto tiny": ("auto", -3e-12, "−3.00 × 10⁻¹²"),
        "auto long integer": ("auto", 10**20 + 1, "100000000000000000001"),
        "tie rounds up": ("fixed(2)", 0.125, "0.13"),
        "no negative zero": ("fixed(2)", -0.001, "0.00"),
        "tie just below in binary": ("fixed(2)", 2.675, "2.68"),
        "float noise": ("fixed(2)", 0.22499999999999998, "0.23"),
        "signed positive": ("signed(2)", 3.47, "+3.47"),
        "signed negative tie": ("signed(2)", -0.055, "−0.06"),
        "signed zero": ("signed(2)", -0.001, "0.00"),
        "percent": ("percent(1)", 0.884, "88.4%"),
        "points": ("points(1)", 0.1272, "12.7"),
        "signed points": ("points(1) | signed", 0.1272, "+12.7"),
        "commas": ("commas", 1234567, "1,234,567"),
        "pvalue": ("pvalue", 0.0312, "0.031"),
        "small pvalue": ("pvalue", 1.4e-06, "1.4 × 10⁻⁶"),
        "pvalue rounds to the next power": ("pvalue", 9.96e-06, "1.0 × 10⁻⁵"),
        "tiny pvalue": ("pvalue", 3e-12, "3.0 × 10⁻¹²"),
        "zero pvalue": ("pvalue", 0.0, "< 0.001"),
        "words": ("words", 4, "four"),
        "words round": ("words", 4.8, "five"),
        "words for tens": ("words", 90, "ninety"),
        "capitalized words": ("words | capitalize", 1221, "One thousand two hundred twenty-one"),
    },
)
def test_a_style_gives_its_text(style, value, text):
    assert formats.parse(style).text(value) == text


@given(st.decimals(-(10**6), 10**6, places=5), st.integers(0, 6))
def test_rounding_agrees_with_decimal(exact, digits):
    for unit, scaled in (("fixed", exact), ("points", exact * 100)):
        expected = scaled.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
        text = formats.parse(f"{unit}({digits})").text(float(exact))
        assert text == f"{expected or abs(expected):f}".replace("-", "−")


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_no_number_but_zero_is_shown_as_zero_by_default(value):
    assert (formats.Style().text(value) == "0") == (value == 0)
