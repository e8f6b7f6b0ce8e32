"""`transcript`, which shows what a model said."""

from tests.series import cases

SAID = "- one\n\n  <b>two</b> 57.5 {{ x }} $y$"


def turns(series):
    found = (node for node in series.body().iter("div") if node.get("class") == "turn")
    return [["".join(part.itertext()) for part in turn if part.tag != "div"] for turn in found]


@cases(
    ("value", "expected"),
    {
        "a text": ("said", [[SAID]]),
        "named texts": ("{'Ox': said, 'Yak': 'No.'}", [["Ox", SAID], ["Yak", "No."]]),
        "messages": (
            "[{'role': 'user', 'content': 'Why?', 'id': 'hush'}, {'role': 'assistant', 'content': said}]",
            [["user", "Why?"], ["assistant", SAID]],
        ),
        "messages in parts": (
            "[{'role': 'user', 'content': [{'type': 'text', 'text': said}]}]",
            [["user", SAID]],
        ),
        "a table of messages": (
            "pd.DataFrame({'role': ['user'], 'content': [said]})",
            [["user", SAID]],
        ),
        "named conversations": (
            "{'Ox': [{'role': 'user', 'content': said}]}",
            [["Ox"], ["user", SAID]],
        ),
    },
)
def test_it_keeps_its_lines_is_text_and_is_on_the_record(series, value, expected):
    script = "said = {!r}\nreport(t={})"
    series.shows("{{ transcript(t) }}", script.format(SAID, value))
    assert turns(series) == expected
    assert b"hush" not in series.site()["a/index.html"] + series.site()["a/results.json"]
    series.build("check")
    series.script(script.format(SAID.replace("one", "uno"), value))
    assert "one → uno" in series.fail()
    series.correct()
    assert "- one" in series.text("a/v1")
    assert series.body("a/v1").find(".//div[@class='turn']") is not None


def test_two_models_cannot_trade_answers(series):
    series.shows("{{ transcript(t) }}", "report(t={'Ox': 'Yes.', 'Yak': 'No.'})")
    series.script("report(t={'Yak': 'Yes.', 'Ox': 'No.'})")
    assert "correct a" in series.fail()


@cases(
    ("call", "value", "message"),
    {
        "a number": ("t", "3", "cannot show t"),
        "no role": ("t", "[{'content': 'x'}]", "lacks its role"),
        "an image": ("t", "[{'role': 'user', 'content': [{'type': 'image'}]}]", "holds image"),
        "a tool's call": (
            "t",
            "[{'role': 'user', 'content': 'x', 'tool_calls': [1]}]",
            "tool_calls",
        ),
        "typed": ("'It is 57.'", "1", "typed in the note"),
        "unknown": ("tt", "1", "'tt' is not a result"),
    },
)
def test_what_is_no_transcript_is_an_error(series, call, value, message):
    series.note(f"{{{{ transcript({call}) }}}}", f"report(t={value})")
    assert message in series.fail()
