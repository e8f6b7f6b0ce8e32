"""Nothing gets through. Notes are generated from every construct, and only their data changes."""

import copy
import os
import random
import re

import pandas as pd
import pytest

from onrecord.results.model import Estimate
from tests import trials

SEEDS = int(os.environ.get("ONRECORD_TRIALS", "40"))
NAMES = ["Opus", "Gemini", "Llama", "Qwen"]
# A and B are numbers, W a word, L a list, D a dict, T a table and E an estimate. Each has a twin.
CONSTRUCTS = [
    "There were {{ A }} deaths.",
    "There were {{ A }} deaths. There were {{ B }} deaths.",
    "## Treated\n\nThere were {{ A }} deaths.",
    "## Control\n\nThere were {{ B }} deaths.",
    "### {{ W }}\n\nIt had {{ A / 2 }}.",
    "{{ W }} leads with {{ (A / 7) | percent(1) }}.",
    "It is {{ (A / 7) | fixed(B) }}, or {{ A | words }}, or {{ (A - 1) | signed }}.",
    "The gap is {{ E }}, within {{ E | interval }}.",
    r"We find $\alpha = {{ A }}$ and $$\beta = {{ B }}$$",
    r"So $x = {{ 'up' if A else 'down' }}$.",
    "Score: {% if A > 1 %}▲{% elif A %}●{% else %}▼{% endif %} since May.",
    "It is {% if A %}not {% endif %}so{{ '!' if B else '.' }}",
    "It costs {% if A > 1 %}−{% endif %}${{ B }} a day.",
    "{% if A %}\nBeware of {{ W }}.\n\nReally.\n{% endif %}",
    "{% claim A >= 0 %}It holds for {{ W }}{% endclaim %}.",
    "Only {{ L | join(', ', last=' and ') }} failed.",
    "These: {% for m in L %}{{ m }}{{ ', ' if not loop.last }}{% else %}none{% endfor %}.",
    "Passed:\n\n{% for m in L %}\n- {{ m }}\n{% endfor %}",
    "{% for m in L %}\n{{ loop.index }}. {{ m }}\n{% endfor %}",
    "{% for m, n in D.items() %}\n## {{ m }}\n\nIt failed {{ n }} tests.\n\n{% endfor %}",
    "{% for m, n in D.items() %}\n{{ n }} tests failed.\n\nThat was {{ m }}.\n\n{% endfor %}",
    "{% for m, n in D.items() %}\n- {% if n %}Good {{ m }}{% else %}Bad {{ m }}{% endif %}\n{% endfor %}",
    "{% for m, n in D.items() if n %}\n- {{ m }}\n{% for k in range(n) %}\n  - try {{ k }}\n{% endfor %}\n{% endfor %}",
    "Marks: {% for n in D.values() %}{% if n %}✓{% else %}✗{% endif %}{% endfor %} in all.",
    "Rated {% for _ in range(A) %}★{% endfor %} and {{ '*' * B }} here.",
    "{% for _ in range(A) %}\nAgain.\n\n{% endfor %}",
    "{{ ['few', 'some', 'many'][A] }} agree, and *{{ W | upper }}* does.",
    "{% set w = 'up' if A else 'down' %}It went {{ w }}.",
    "{% macro m(v) %}It was {{ v }}.{% endmacro %}{{ m(A) }} {{ m(B) }}",
    "{% macro up() %}Up{% endmacro %}{% macro down() %}Down{% endmacro %}So {{ (up if A else down)() }}.",
    "{% set yes %}It does{% endset %}{% set no %}It fails{% endset %}{% set it = yes if A else no %}{{ it }}.",
    "Ranked:\n\n{% for m in L %}\n1. {{ m }}\n{% endfor %}",
    "{% for m, n in D.items() %}\n## {{ m }}\n\n{% for _ in range(n) %}\n- One failed.\n{% endfor %}\n\n{% endfor %}",
    "{% set words %}{{ A }} of {{ B }}{% endset %}We had {{ words }}.",
    "A note.^[It is {{ A }}.] [Link](https://example.org/{{ B }}) ![Of {{ W }}](data:,)",
    "![Going {{ 'up' if A else 'down' }}](data:,)",
    "> [!NOTE] On {{ W }}\n> It is {{ A }}.",
    '<div class="cell"><span class="label">{{ A }}</span></div>',
    "<pre>{{ A }} {{ 'up' if B else 'down' }}</pre>",
    "| Who | V |\n|-|-|\n| p | {{ A }} |\n| p | {{ B }} |",
    "| Who | V |\n|-|-|\n{% for m, n in D.items() %}\n| {{ m }} | {{ n }} |\n{% endfor %}",
    "{{ table(T) }}",
    "{{ table(T, index=false) }}",
    "{{ table(D) }}",
    "{{ table(T, caption='Up' if A else 'Down', digits=B, columns={'v': W}) }}",
    "{{ table(T, caption='Of {{ W }}') }}",
    "{% if A %}{{ table(T) }}{% else %}{{ table(D) }}{% endif %}",
]


def draw(kind, chance):
    """Values come from so few that many are equal."""
    number = chance.randrange(3)
    if kind in "LD":
        names = chance.sample(NAMES, chance.randrange(kind == "D", 4))
        return names if kind == "L" else {name: chance.randrange(3) for name in names}
    if kind == "T":
        labels = chance.choices(["Age", "Pay", "(s.e.)"], k=chance.randrange(1, 4))
        return [
            [label, chance.choice([0.5, 1, 1.25]), chance.choice(["a", "a*"])] for label in labels
        ]
    return {"W": NAMES[number], "E": (number, chance.choice([0, -0.5]), 2)}.get(kind, number)


def changed(data, chance):
    """As data changes: one value, two swapped, a row or an item added, gone, moved or altered."""
    data, name = copy.deepcopy(data), chance.choice(list(data))
    value, other = data[name], draw(name[0], chance)
    items = list(value.items()) if isinstance(value, dict) else value
    others = list(other.items()) if isinstance(other, dict) else other
    if (how := chance.randrange(6)) == 0:
        twin = name[0] + "21"[name[1] == "2"]
        data[name], data[twin] = data[twin], value
    elif how == 1 or name[0] not in "LDT" or not items:
        data[name] = other
    else:
        place = chance.randrange(len(items))
        if how == 2:
            chance.shuffle(items)
        elif how == 3:
            items[place:place] = others[:1]
        elif how == 4 and len(items) > 1:
            del items[place]
        else:
            items += others[:1]
            items[place] = (items[place][0], others[0][1]) if name[0] == "D" else items[-1]
        data[name] = type(value)(items)
    return data


def encoded(data):
    def result(name, value):
        if name[0] == "T":
            return pd.DataFrame(value, columns=["who", "v", "s"]).set_index("who")
        return Estimate(*value) if name[0] == "E" else value

    return trials.results(**{name: result(name, value) for name, value in data.items()})


def note(chance):
    blocks = chance.choices(CONSTRUCTS, k=chance.randrange(1, 5))
    blocks += chance.sample(blocks, chance.randrange(2))  # so that some are alike
    named = (
        re.sub(r"\b([ABWLDTE])\b(?! note)", rf"\g<1>{chance.choice('12')}", block)
        for block in blocks
    )
    body = "\n\n".join(named)
    return body, sorted(
        {kind + twin for kind in re.findall(r"\b([ABWLDTE])[12]\b", body) for twin in "12"}
    )


def has_only_additions(old, new):
    """Whether each old block is still there, in order. One may have gained words."""
    rest = iter(" \n ".join(new).split(" "))
    return all(word in rest for block in old for word in block.split(" "))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whenever_the_text_differs_other_than_by_additions_the_build_stops(seed):
    chance, differed = random.Random(seed), 0
    for _ in range(6):
        body, names = note(chance)
        data = {name: draw(name[0], chance) for name in names}
        old = trials.page_of(trials.FRONT + body, encoded(data))
        assert not trials.findings(old, old, note_is_edited=False), body
        for _ in range(4):
            later = changed(data, chance)
            new = trials.page_of(trials.FRONT + body, encoded(later))
            before, now = trials.seen(old), trials.seen(new)
            if not has_only_additions(before, now):
                differed += 1
                assert trials.findings(old, new, note_is_edited=False), (body, data, later)
                # Nor does it help that some other words were edited at the same time.
                assert trials.findings(old, new, note_is_edited=True), (body, data, later)
    assert differed


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_a_notice_quotes_only_what_was_published(seed):
    def squeezed(text):
        return "".join(text.split())

    chance, quoted = random.Random(-seed), 0
    for _ in range(12):
        body, names = note(chance)
        if re.search(r"\$|\^\[|loop.index", body):  # which a browser draws its own way
            continue
        data = {name: draw(name[0], chance) for name in names}
        pages = [
            trials.page_of(trials.FRONT + body, encoded(values))
            for values in (data, changed(changed(data, chance), chance))
        ]
        for finding in trials.findings(*pages, note_is_edited=False):
            for text, page in zip((finding.change.old, finding.change.new), pages, strict=True):
                quoted += bool(text)
                # A typed table's cell may follow its row's label and its heading.
                for part in re.split(r", V: |^V: |^Who: ", text or ""):
                    assert any(
                        squeezed(part) in squeezed(seen) for seen in ["", *trials.seen(page)]
                    )
    assert quoted
