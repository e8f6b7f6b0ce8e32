"""A note's source without its comments, which are its author's own. Every line keeps its number."""

import re

# Markdown has no comments, so people define a link that nothing uses.
UNUSED_LINK = re.compile(r"""(?m)^( {0,3}\[(?://|comment)\]: *(?:#|<>) +[("']).*([)"'] *)$""")


def from_body(text: str, has_jinja: bool = True) -> str:
    """Empty each comment of some Markdown. Its signs stay, since they may part two blocks."""
    if "<!--" in text or (has_jinja and "{#" in text):
        from onrecord.compose.template.shield import comments

        for start, stop in reversed(comments(text)):
            if has_jinja or text.startswith("<!--", start):
                text = text[:start] + _emptied(text[start:stop]) + text[stop:]
    return UNUSED_LINK.sub(r"\1\2", text) if "]:" in text else text


def _emptied(comment: str) -> str:
    breaks = "\n" * comment.count("\n")
    if comment.startswith("<!--"):
        return f"<!-- {breaks}-->"
    start, end = comment[2:3], comment[-3:-2]  # a sign there decides what becomes of the spaces
    return f"{{#{start * (start in '-+')} {breaks}{end * (end in '-+')}#}}"


def from_front_matter(front: str) -> str:
    """Take the comments out of a note's front matter, which has its two lines of dashes."""
    if "#" not in front:
        return front
    import yaml

    kept, end = "", 0
    for token in yaml.scan(front.replace("\xa0", " "), yaml.SafeLoader):
        start = max(token.start_mark.index, end)
        text = front[start : token.end_mark.index]
        if getattr(token, "style", None) in ("|", ">"):  # whose first line may end in one
            text = re.sub(r" +#.*", "", text, count=1) if "#" in text.partition("\n")[0] else text
        kept += re.sub(r"[ \t]*#.*", "", front[end:start]) + text
        end = max(token.end_mark.index, end)
    return kept
