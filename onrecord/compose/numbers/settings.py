"""Numbers that set a problem up, and are no finding: 5-fold, temperature 0, a 1–10 scale."""

import re

N = r"[-−]?\d+(?:[.,]\d+)*"
# Each is matched from the start of a numeral.
SETTING = re.compile(
    rf"""
      {N}[- ](?:fold|shot|way|sided|tailed|gram|dim\w*|layers?|armed|arm|class|year-olds?|by-\d+)\b
    | {N}-(?:point|day|week|month|year|hour|minute|second
        |card|letter|digit|player|element|step|tuple)\b
    | {N}(?:\s?[-–]\s?|\sto\s){N}\s(?:\w+\s)?(?:scale|range|interval)
    | \d+(?:\.\d+)?[BMKk]\b(?!\s(?:of|people|users|views|rows)) | \d+\s?[x×]\s?\d+\b
    | (?:50/50|60/40|70/30|80/20|90/10|75/25|50[-:]50)\b | \d+(?:[/:]\d+)+\s(?:\w+\s)?split
    | {N}\s?%\s(?:power|split|train\w*|test\ set|hold-?out|threshold|quantile|percentile)
    | {N}(?:st|nd|rd|th)?(?:(?:,?\s(?:and|or|to)\s(?:the\s)?|,\s|\s?[-–/]\s?){N}(?:st|nd|rd|th)?){{0,8}}
        (?<=st|nd|rd|th)[\s-](?:percentile|quantile)
    | \d+(?:st|nd|rd|th)[\s-](?:and\s\d+\w\w\s)?(?:quartile
        |order|degree|grade|moment|stage|step|row|column|element)
    | \d\d(?:ers|s)\b | 0s\b | 1s\b
    | {N}[- ](?:epochs|iterations|seeds?|bins|folds|chains|clusters|components
        |dimensions|degrees|pixels|px)\b
    """,
    re.X,
)
NAMED = re.compile(
    rf"""(?i:\b(?:temperature|top[-_ ]?[pk]|seed|learning\ rate|batch\ size|threshold|cut-?off|lag
      |index|indices|axis|degree|order|rank|depth|power|default|alpha|lambda|k|dimension|label|class|group
      |cluster|period|day|week|year|age|player|row|column|position|size|length|radius|width|base|mod(?:ulo)?)
      s?(?:\ of|\ is|\ to|\ at|\ ?=)?\ ?
    | \b(?:set\ (?:\w+\ )?to|defaults?\ to|(?:divided?|multipl\w+)\ (?:\w+\ )?by
      |multiples?\ of|powers?\ of
      |say,?|e\.g\.,?|scale\ (?:of|from)(?:\ {N}\ to)?|out\ of)\ )\Z""",
    re.X,
)
# Zero and one, alone, are nearly always a code, a bound or a benchmark.
BOUND = re.compile(r"[01](?:\.0)?(?![.,]?\d|\s?%|\w|\s(?:of|out\sof|in)\s(?:the\s)?\d)")


# So is one digit in a sum, a bound or a list of digits.
DIGIT = re.compile(r"\d(?![.,]?\d|\s?%|\w)")
AROUND_A_DIGIT = re.compile(
    r"(?:[\w)] ?[+×^/]|[≤≥<>] ?−?|(?:less|greater|larger|smaller) than|\b\d,(?: and| or)?) ?#"
    r"|# ?(?:[+×^<>≤≥]|, ?\d\b(?![.,]\d)|(?:and|or) \d\b(?![.,]\d))"
)


def end_of(text: str, start: int, before: str) -> int:
    """Where a setting ends, if one starts here."""
    if match := SETTING.match(text, start) or (before[-1:] != "." and BOUND.match(text, start)):
        return match.end()
    if DIGIT.match(text, start) and AROUND_A_DIGIT.search(
        f"{before[-14:]}#{text[start + 1 :][:9]}"
    ):
        return start + 1
    is_whole = not re.match(r"[\d,]*(?:\.\d\d|(?:\.\d)?\s?%)", text[start : start + 12])
    is_tuned = re.search(r"(?i)(temperature|top.?p|rate|threshold|alpha|set to)\W+\w*\s?\Z", before)
    return start + 1 if NAMED.search(before[-30:]) and (is_whole or is_tuned) else 0
