"""Random edits, judged by a reader who knows nothing of how the record works."""

import json
import random
import re

import pytest

from tests.series import words

WORDS = "apples badgers cobalt dunes embers fjords granite herons iodine juniper kestrels lichen".split()
SCRIPT = """
    import json
    data = json.load(open("data.json"))
    t = pd.DataFrame(data["rows"]).set_index("who")
    chart, axes = plt.subplots()
    axes.bar(list(data["bars"]), list(data["bars"].values()), color=data["colour"])
    axes.bar_label(axes.containers[0])
    report(**data["values"], t=t, chart=chart)
"""


class Author:
    """Values are drawn from so few that many are equal."""

    def __init__(self, series, seed):
        self.series, self.random = series, random.Random(seed)
        self.words, self.made = self.random.sample(WORDS, len(WORDS)), 0
        self.values = {self.name(): self.number() for _ in range(3)}
        self.sentences = [[self.words.pop(), name, 0] for name in self.values]
        self.rows = [self.row() for _ in range(2)]
        self.headings = {"p": "Left", "q": "Right"}
        self.bars, self.colour = {"north": self.number(), "south": self.number()}, "red"
        self.save()

    def name(self):
        self.made += 1
        return f"v{self.made}"

    def number(self):
        return self.random.randint(1, 3) * 10

    def row(self):
        return {
            "who": self.words.pop(),
            "p": self.number(),
            "q": self.number(),
            "email": f"hush{self.name()}",
        }

    def save(self):
        data = {"values": self.values, "rows": self.rows, "bars": self.bars, "colour": self.colour}
        self.series.write("analysis/a/data.json", json.dumps(data))
        forms = [
            "For {} it is {{{{ {} }}}}.",
            "We got {{{{ {1} | fixed(1) }}}} on {0}, by the way.",
        ]
        lines = [forms[form].format(word, name) for word, name, form in self.sentences]
        lines += [
            "{% for r in t %}\n- Item {{ r.who }} is {{ 'high' if r.p > 15 else 'low' }}.\n{% endfor %}",
            "{% for r in t | sort(attribute='q,who') %}{% if loop.first %}Winner: {{ r.who }}.{% endif %}{% endfor %}",
            "Lookup: {{ {10: 'few', 20: 'some', 30: 'many'}[t | map(attribute='p') | max] }}.",
            f"{{{{ table(t, columns={self.headings}) }}}}",
            "{{ figure(chart) }}",
        ]
        self.series.note("\n\n".join(lines), SCRIPT)

    def edit(self):
        chance = self.random
        one, other = chance.choice(self.sentences), chance.choice(self.sentences)
        row, column = chance.choice(self.rows), chance.choice("pq")
        match chance.randrange(13):
            case 0:
                self.values[one[1]] = self.number()
            case 1:
                one[1], other[1] = other[1], one[1]
            case 2:
                self.values[new := self.name()] = self.values[one[1]]
                one[1] = new
            case 3:
                one[2] = 1 - one[2]
            case 4:
                chance.shuffle(self.sentences)
                chance.shuffle(self.rows)
            case 5 if self.words:
                self.sentences.insert(0, [self.words.pop(), chance.choice(list(self.values)), 0])
            case 6 if self.words:
                self.rows.insert(0, self.row())
            case 7:
                row[column] = self.number()
            case 8:
                self.headings = dict(zip("pq", reversed(self.headings.values()), strict=True))
            case 9:
                self.bars[chance.choice(list(self.bars))] = self.number()
            case 10:
                self.colour = chance.choice("rgb")
            case 11:
                self.bars = dict(zip(self.bars, reversed(self.bars.values()), strict=True))
            case _:
                row["email"] += "x"
        self.save()


def read(series):
    """What a reader sees in each place."""
    body = series.body()
    text = words(body)
    seen = {word: float(n) for word, n in re.findall(r"For (\w+) it is (\d+)", text)}
    seen |= {word: float(n) for n, word in re.findall(r"We got (\S+) on (\w+)", text)}
    seen |= dict(re.findall(r"(Item \w+|Winner|Lookup)(?: is|:) (\w+)", text))
    head, *rows = series.rows()
    seen |= {
        (row[0], heading): cell for row in rows for heading, cell in zip(head, row, strict=True)
    }
    labels = [each.text for each in body.iter("{http://www.w3.org/2000/svg}text")]
    return seen | dict(zip(labels[:2], labels[-2:], strict=True))


@pytest.mark.parametrize("seed", range(6))
def test_a_build_stops_whenever_a_reader_would_see_another_number(series, seed):
    author = Author(series, seed)
    series.build()
    published, stops = read(series), 0
    for step in range(14):
        author.edit()
        stopped = series.call().status
        if stopped:
            series.correct("--kind", "update")  # which puts no old number on the page
        now = read(series)
        assert stopped or all(now.get(place) == seen for place, seen in published.items()), step
        published, stops = now, stops + stopped
    series.build("check")
    assert 0 < stops < 14
    assert b"hush" not in series.published() + b"".join(series.records().values())
