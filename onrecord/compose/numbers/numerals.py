"""Telling the numbers in some words that may be results from those in names, dates and the like."""

import re
from collections.abc import Iterator
from functools import cache

from onrecord.compose.numbers import settings
from onrecord.compose.numbers.formats import TENS, UNITS

# Masks, one character for one, so that places are kept. COMPUTED_WORD is `{{ n | words }}`.
HIDDEN, COMPUTED_WORD = "\x01", "\x02"
MONTH = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
)
DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?:[-–]\d\d?)?"
YEAR = r"(?:19|20)\d\d"
AMOUNT = r"\d[\d,]*(?:\.\d+)?"
NOT_A_MEASURE = r"(?![.,]?\d|\s?%|\s+(?:per ?cent|percentage|points?)\b)"
LEVEL = r"(?:50|68|80|89|90|94|95|97\.5|99|99\.9|10|5|1)\s?%"
# A handle, an address, a numbered reference, or the number of a section or an item.
NOT_PROSE = re.compile(
    r"(?=[@hfw[\d])(?:(?<!\w)@[\w:.-]+|(?:https?://|ftp://|www\.)\S+|\[\d+\]"
    r"|(?<![^\n])(?:\d{1,3}\.)*\d{1,3}[.)](?= ))"
)
# What may be typed, matched from the start of a numeral or from the word before it.
EXEMPT = re.compile(
    rf"""
      {YEAR}[-/.]\d\d?[-/.]\d\d?(?:T[\d:.]+Z?)? | \d\d?/\d\d?/{YEAR} | \d\d?:\d\d(?::\d\d)?(?!\d)
    | {DAY}\s+(?:of\s+)?{MONTH} | \d\d?\s?[ap]\.?m\b
    | \d\d?(?:st|nd|rd|th)[\s-](?:century|edition|ed\.|party)
    | {YEAR}(?:s|[a-d]|[-–/](?:{YEAR}|\d\d))?(?![^\W_]){NOT_A_MEASURE}
    | {AMOUNT}\s?(?:[$€£¥]|(?:USD|EUR|GBP|dollars?|euros?|cents?)\b)
      # 95% interval, 95% Wilson interval, the 5% level
    | {LEVEL}[\s-]+(?:(?!(?:of|in|on|at|the|for|and|with)\b)[\w-]+\s+){{0,2}}?
      (?i:intervals?|CIs?|HDIs?|confidence|credible|level|significance|bands?)\b
    | \d+(?:\.\d+){{2,}}[\w.+-]* | \d+(?:\.\d+)?\.[x*](?!\w)             # versions
    | \d+\.\d+(?:\+|[ ](?:version|release)\b)
    | \d{{4}}\.\d{{4,5}}(?:v\d+)?(?!\d) | 10\.\d{{4,}}/\S+               # arXiv, DOI
    | 97[89][\d-]{{10,}} | (?:\d{{4}}-){{3}}\d{{3}}[\dX]                 # ISBN, ORCID
    | 0x[\da-fA-F]+ | (?=\d*[a-df]|\d*e\d*[a-f])[\da-f]{{7,}}\b         # hashes
    | \d+-(?:bit|[Cc]lause)\b | [1-4]-?[dD]\b | \d+(?:\.\d+)?[BbM][\s-](?:model|param)
    | \d+(?!(?:[KMGT]i?B|[KMG]?Hz|SDs?|SEs?)\b)(?:[A-Z][A-Za-z]+|[a-df-wyz]+\d)\w*
    """,
    re.X,
)
NEVER = re.compile(
    rf"""{YEAR}[-/.]\d\d?[-/.]\d\d? | \d\d?[:/]\d\d(?:[:/]\d+)?
    | {DAY}\s+(?:of\s+)?{MONTH}(?:\s{YEAR})?
    | {LEVEL}[\s-]+(?:[\w-]+\s+){{0,2}}?(?i:intervals?|CIs?|HDIs?|confidence|credible|level|bands?)
    | \d+(?:\.\d+){{2,}} | 10\.\d{{4,}}/\S+ | \d+[A-Za-z]""",
    re.X,
)
EXEMPT_AFTER = re.compile(
    rf"""(?:[$€£¥₹]\s?(?:{AMOUNT}[kKM]?[-–])? | (?:USD|EUR|GBP)\s       # prices
    | \# | [§№]\s? | \w\w[<>=~!]= | [A-Z]{{2}}:                       # numpy>=2, ISO:9001
    | (?:α|\balpha)\s*=\s* | \bnominal\s+ | \b(?:doi|DOI|arXiv|ISBN|ISSN|PMID):?\s*
    )\Z""",
    re.X,
)
MONTH_BEFORE = re.compile(rf"\b{MONTH}\s+\Z")
DAY_NUMBER = re.compile(rf"{DAY}\b{NOT_A_MEASURE}")
NUMERAL = re.compile(r"\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?")
# The start of a name such as GPT-4, HC3 or llama-13b, up to the digit at hand.
NAME_BEFORE = re.compile(
    r"""(?<![\w.])_*[^\W\d_][\w.+/@-]*(?:(?<![.+/]) | (?<=\d)[./] | (?<=\+\+))\Z
    | [^\W\d_]/\Z | \b[A-Z]+\.\Z""",
    re.X,
)
WORD_BEFORE = re.compile(r"(?<![\w.-])(?P<word>[^\W\d_][\w+/-]*(?:\.\w+)*\.?)\s(?P<bracket>\()?\Z")
# Python >= 3.10
REQUIRED_VERSION = re.compile(r"\b[A-Z]\w*[a-z]\w* \(?(?:[<>]=?|[≤≥]) ?\Z")
NAME_NUMBER = re.compile(
    rf"(?!0\.)\d+(?:\.\d+)?[A-Za-z]?\+?(?![^\W_]|\s+(?:times|out\s+of)\b){NOT_A_MEASURE}"
)
NAMES_GO_ON = re.compile(
    r"[A-Za-z]?\+?(?:,?\s+(?:and|or|to|through)\s+|\s?[-–/]\s?|,\s+|[ ](?=[\d.]+[BbM]\b))"
)
# Words that a number labels, whatever their case.
LABELS = set(
    """version release revision section chapter figure fig. table equation eq. eqn. appendix step
    page p. pp. line item part no. vol. port issue rule phase stage turn round wave study experiment
    python seed code status base type option level layer""".split()
)
# Words whose capital only starts a sentence, and names of statistics.
ORDINARY = set(
    """a about above across add after against all almost along also although among an and another
    any are around as at because been before being below between both but by close each either even
    every few fewer first for from get gives had has have her here his how however if in into is it
    its just last least less like many maybe more most my near neither next no nor not now of off on
    once only or other our out over past per perhaps plus minus see since so some still such take
    than that the their then there these they this those though through thus to today together top
    under unless until up use versus vs. was we were what when where whereas which while who why
    with within without yet you your accuracy agreement approx. average bias ca. correlation cost
    count error estimate gap kappa loss max maximum mean median min minimum precision rate recall
    sample score sensitivity size slope specificity sum total value variance auc ci df f1 iqr mae
    mse n or r r2 rmse sd se""".split()
)
NUMBER_WORDS = (*UNITS, *TENS, "hundred")
NUMBER_WORD = (
    rf"(?:(?:{'|'.join(TENS)})(?:-(?:{'|'.join(UNITS[1:10])}))?|{'|'.join(UNITS)}|hundred)"
)
# What follows a number in words. It starts at a rare letter, which makes the search quick.
WORDS_HINT = re.compile(r"[Ff](?<=[ \n][Oo].)\s|[Pp](?i:oints?\b|ercent|er cent)")
ENDS_IN_NUMBER_WORD = re.compile(rf"\b{NUMBER_WORD}(?=(?:\s+out)?[\s-]*\Z)", re.I)
IN_WORDS = re.compile(
    rf"""(?!one\s+of\b){NUMBER_WORD}\s+(?:out\s+)?of\s+(?:the\s+)?(?:{NUMBER_WORD}\b|{COMPUTED_WORD}+)
    | (?!one\s+point\b){NUMBER_WORD}\s+(?:percentage\s+)?(?:points\b|per\s?cent\b)""",
    re.I | re.X,
)
LOOK_BACK = 60


def without(text: str, literals: tuple[str, ...]) -> str:
    """Mask these phrases in a text, and all else that is not prose."""
    if literals:
        characters = list(text)
        for match in _phrases(literals).finditer(text):
            # Where it has digits, its words may yet say what the next number is.
            hidden = r"\d" if re.search(r"\d", match[1]) else r"\S"
            for character in re.finditer(hidden, match[1]):
                characters[match.start() + character.start()] = HIDDEN
        text = "".join(characters)
    has_a_sign = any(map(text.__contains__, ("@", "://", "www.", "[")))
    return NOT_PROSE.sub(_hide, text) if has_a_sign or re.search(r"\n\d", f"\n{text}") else text


def find(text: str) -> list[tuple[int, int]]:
    """Where each typed number starts and ends."""
    return sorted({*_numerals(text), *_number_words(text)})


def could_be_results(text: str) -> Iterator[tuple[int, int]]:
    """Where each numeral starts and ends, but for those that no result could be.

    That does not depend on a numeral's value.
    """
    exempt_until = 0
    for match in NUMERAL.finditer(text):
        start, before = match.start(), text[max(0, match.start() - LOOK_BACK) : match.start()]
        word = WORD_BEFORE.search(before)
        if fixed := NEVER.match(text, start):
            exempt_until = fixed.end()
        is_labelled = MONTH_BEFORE.search(before) or (word and word["word"].lower() in LABELS)
        if (
            start >= exempt_until
            and not is_labelled
            and not re.search(r"[^\W\d][\d.-]*\Z|[_^]\{?\Z", before[-12:])
        ):
            yield match.span()


def phrase(text: str, start: int, end: int) -> str:
    """The phrase to list a number by in `literals`: with the word after it, or else before it."""
    after, before = (
        re.match(r"%?[ -][A-Za-z]+|%", text[end:]),
        re.search(r"\b[A-Za-z]+ \Z", text[max(0, start - 20) : start]),
    )
    words = text[start:end].partition(COMPUTED_WORD)[0]
    return words + after[0] if after else (before[0] if before else "") + words


def quote(text: str, start: int, end: int) -> str:
    """Quote a number for a message, with a few words around it."""
    before = re.search(r"\S*[ ]?\Z", text[max(0, start - 20) : start])
    after = re.match(r"\S*(?: \S+)?", text[end : end + 30])
    assert before and after
    return " ".join(re.sub("[\x01\x02]+", "…", before[0] + text[start:end] + after[0]).split())


def _hide(match: re.Match[str]) -> str:
    return re.sub(r"\S", HIDDEN, match[0])


@cache
def _phrases(literals: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(literals, key=len, reverse=True)
    phrases = "|".join(r"\s+".join(map(re.escape, literal.split())) for literal in longest_first)
    phrases = phrases.replace("'", "['‘’]").replace('"', '["“”]').replace("\\-\\-", "–")
    return re.compile(rf"(?<!\d)(?<!\d[.,])(?=({phrases})(?![.,]?\d))", re.I)


def _numerals(text: str) -> Iterator[tuple[int, int]]:
    exempt_until, name_end = 0, -LOOK_BACK
    enumerated = "(1) " in text and "(2) " in text
    for match in NUMERAL.finditer(text):
        start, end = match.span()
        before = text[max(0, start - LOOK_BACK) : start]
        if start < exempt_until:
            continue
        if (
            NAME_BEFORE.search(before.rsplit(None, 1)[-1] if before[-1:].strip() else "")
            and text[end : end + 1] != "%"
        ):
            name_end = end
        elif exempt := EXEMPT.match(text, start):
            exempt_until = exempt.end()
        elif EXEMPT_AFTER.search(before[-25:]) or (
            enumerated and re.fullmatch(r"\(\d\) ", text[start - 1 : end + 2])
        ):
            pass
        elif setting_end := settings.end_of(text, start, before):
            exempt_until = setting_end
        elif MONTH_BEFORE.search(before[-12:]) and (day := DAY_NUMBER.match(text, start)):
            exempt_until = day.end()
        elif NAME_NUMBER.match(text, start) and (
            _follows_a_name(before) or _continues_a_name(text, name_end, match)
        ):
            name_end = end
        else:
            yield start, end


def _follows_a_name(before: str) -> bool:
    """Whether the word before a number makes it part of a name, as in "Opus 4.8"."""
    if required := REQUIRED_VERSION.search(before):
        return required[0].split()[0].lower() not in ORDINARY
    if not (match := WORD_BEFORE.search(before)):
        return False
    word = match["word"].lower()
    if match["bracket"]:
        return word in ("equation", "eq.")
    if word in LABELS or word.removesuffix("s") in LABELS - {"item", "type", "round"}:
        return True
    if word == "by":
        return match["word"] == "BY"  # CC BY 4.0
    if word in ORDINARY or word.endswith((".", "ly", "ing", "ed")) or word[-1].isdigit():
        return False
    return word != match["word"]


def _continues_a_name(text: str, name_end: int, match: re.Match[str]) -> bool:
    """Whether this is the second number of "Python 3.11 or 3.12", "Steps 2–4" or "Llama 2 70B"."""
    if not 0 < match.start() - name_end < 12 or not (link := NAMES_GO_ON.match(text, name_end)):
        return False
    dotted = bool(re.search(r"\d\.\d+\Z", text[max(0, name_end - 6) : name_end]))
    tight = link[0] in ("-", "–", "/", " ")
    return link.end() == match.start() and (tight or (dotted and "." in match[0]))


def _number_words(text: str) -> Iterator[tuple[int, int]]:
    for hint in WORDS_HINT.finditer(text):
        end = hint.start() - len(" o") if hint[0][0] in "Ff" else hint.start()
        start = max(0, end - 24)
        last_word = text[start:end].lower().replace("-", " ").rstrip()
        if last_word.endswith((*NUMBER_WORDS, "out")):
            word = ENDS_IN_NUMBER_WORD.search(text, start, end)
            if word and (match := IN_WORDS.match(text, word.start())):
                yield match.span()
