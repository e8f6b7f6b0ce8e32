"""What is inside a block, such as emphasis, links and quotation marks, by Python-Markdown."""

import re
from collections import defaultdict
from copy import deepcopy
from functools import cache
from importlib import import_module
from string import punctuation
from typing import Any
from xml.etree.ElementTree import Element

import markdown
from markdown.inlinepatterns import SubstituteTagInlineProcessor
from markdown.util import AtomicString

from onrecord.compose.markdown.blocks import TAG

# A text gets only the extensions that it has a sign of, since each is slow to import.
EXTENSIONS: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "pymdownx.tilde": (("~~",), {"subscript": False, "smart_delete": False}),
    "pymdownx.magiclink": (("://", "www.", "@"), {}),
    "pymdownx.tasklist": (("[ ] ", "[x] ", "[X] "), {}),
    "markdown.extensions.tables": (("|",), {}),
    "markdown.extensions.attr_list": (("{",), {}),
    "markdown.extensions.smarty": (("'", '"', "--", "..."), {}),
}
BARE_ADDRESS = re.compile(r"(?<![(<\"])https?://|www\.|@(?<=\w@)[\w-]+\.")
# A pattern is tried on every run of text, so a block is spared those that cannot match in it.
# These are the patterns' names, each with the signs of which it needs one.
NEEDS = {
    "escape": ("\\",),
    **dict.fromkeys(("link", "reference", "short_reference"), ("[",)),
    **dict.fromkeys(("image_link", "image_reference", "short_image_ref"), ("[",)),
    **dict.fromkeys(("autolink", "automail", "html"), ("<",)),
    "linebreak": ("\n",),
    "entity": ("&",),
    "em_strong": ("*", "_"),
    "magic-link": ("://", "w.", "W."),
    "magic-mail": ("@",),
    **{f"smarty-quotes-{number}": ("'", '"') for number in range(15)},
    **dict.fromkeys(("smarty-em-dashes", "smarty-en-dashes"), ("--",)),
    "smarty-ellipses": ("...",),
}
SIGNS = tuple(dict.fromkeys(sign for signs in NEEDS.values() for sign in signs))
MOST_REMEMBERED = 5000  # paragraphs
APOSTROPHE = re.compile(r"'(?<=[A-Za-z]')(?=[A-Za-z])")
# Python-Markdown would take any words in braces for attributes, and drop them.
ATTRIBUTES = r"""\{:? *(%s(?:(?:[#.][\w-]|[\w-]+=)(?:"[^"]*"|[^\s{}",])* *)+)\}"""


class Converter:
    """Python-Markdown with some extensions, set to follow GitHub where the two differ."""

    def __init__(self, extensions: tuple[str, ...]) -> None:
        loaded = [import_module(name).makeExtension(**EXTENSIONS[name][1]) for name in extensions]
        self._markdown: Any = markdown.Markdown(extensions=loaded, output_format="html")
        self._markdown.ESCAPED_CHARS = list(punctuation)
        _follow_github(self._markdown.inlinePatterns)
        processors: Any = self._markdown.treeprocessors
        if "attr_list" in processors:
            _restrict_attributes(processors["attr_list"])
        self._smarty = processors["smarty"] if "smarty" in processors else None  # noqa: SIM401
        self._converted: dict[str, Element] = {}
        self._patterns = {
            each: _Patterns(each.inlinePatterns)
            for each in (processors["inline"], self._smarty)
            if each
        }

    @property
    def tables(self) -> Any:
        """The block processor for pipe tables."""
        return self._markdown.parser.blockprocessors["table"]

    def reset(self) -> "Converter":
        """Forget the last text."""
        self._markdown.reset()
        return self

    def protect(self, html: str) -> str:
        """A placeholder that will come out as this HTML."""
        return str(self._markdown.htmlStash.store(html))

    def to_html(self, top: Element, links: dict[str, tuple[str, str]]) -> str:
        """Convert the text in these blocks. `links` are those that are defined by a label."""
        self._markdown.references |= links
        for processor in self._markdown.treeprocessors:
            if processor is self._smarty:
                _curl_apostrophes(top)
                self._run_sparingly(processor, top)
            elif processor in self._patterns:
                self._convert_inline(processor, top)
            else:
                processor.run(top)
        html: str = self._markdown.serializer(top).removeprefix("<div>").rpartition("</div>")[0]
        for processor in self._markdown.postprocessors:
            html = processor.run(html)
        return html.strip()

    def _run_sparingly(self, processor: Any, top: Element) -> None:
        groups: dict[tuple[Any, ...], Element] = defaultdict(lambda: Element("div"))
        for block in top:
            groups[self._patterns[processor].for_text("".join(block.itertext()))].append(block)
        for patterns, blocks in groups.items():
            if patterns:
                processor.inlinePatterns = patterns
                processor.run(blocks)

    def _convert_inline(self, processor: Any, top: Element) -> None:
        """The preview converts a note at every save, when most paragraphs are as they were."""
        new, texts = Element("div"), {}
        for block in top:
            text = block.text
            if not text or len(block) or isinstance(text, AtomicString) or "[" in text:
                new.append(block)  # a link may be defined elsewhere
            elif (known := self._converted.get(text)) is not None:
                block.text = known.text
                block.extend(deepcopy(known))
            else:
                new.append(block)
                texts[block] = text
        self._run_sparingly(processor, new)
        if len(self._converted) > MOST_REMEMBERED:
            self._converted.clear()
        for block, text in texts.items():
            # These may leave a placeholder that holds only for this run.
            if not any(sign in text for sign in "<&@"):
                self._converted[text] = deepcopy(block)


class _Patterns:
    """A processor's patterns, in order, each with the signs that it needs."""

    def __init__(self, registry: Any) -> None:
        needs = {registry[name]: signs for name, signs in NEEDS.items() if name in registry}
        self._needs = [(pattern, needs.get(pattern, ())) for pattern in registry]
        self._for_signs = cache(self._select)

    def for_text(self, text: str) -> tuple[Any, ...]:
        return self._for_signs(tuple([sign for sign in SIGNS if sign in text]))

    def _select(self, present: tuple[str, ...]) -> tuple[Any, ...]:
        return tuple(each for each, signs in self._needs if not signs or {*signs} & {*present})


def _curl_apostrophes(top: Element) -> None:
    """They are most quotation marks, and smarty would try fifteen patterns for each."""
    for element in top.iter():
        text, tail = element.text or "", element.tail or ""
        if "'" in text and not isinstance(text, AtomicString):
            element.text = APOSTROPHE.sub("’", text)
        if "'" in tail and not isinstance(tail, AtomicString):
            element.tail = APOSTROPHE.sub("’", tail)


def _follow_github(patterns: Any) -> None:
    patterns.deregister("backtick")
    patterns.register(SubstituteTagInlineProcessor(r"(?:\\| {2,})\n", "br"), "linebreak", 100)
    # `[a] [b]` is two things, `[[a]]` holds a link, and `<a_b>` is no tag.
    patterns["reference"].RE_LINK = patterns["image_reference"].RE_LINK = re.compile(r"\[([^]]*)\]")
    patterns["short_reference"].compiled_re = re.compile(r"(?<!!)\[(?=[^][]*\])")
    patterns["html"].compiled_re = re.compile(rf"({TAG}|<!--.*?-->)", re.S)


def _restrict_attributes(lists: Any) -> None:
    of_block = ATTRIBUTES % r"(?=[#.][^\W\d])"
    lists.HEADER_RE = re.compile(rf" {of_block} *$")
    lists.BLOCK_RE = re.compile(rf"\n{of_block} *$")
    lists.INLINE_RE = re.compile(ATTRIBUTES % "")


_converter = cache(Converter)


def converter_for(text: str) -> Converter:
    """One that has the extensions that this text may need."""
    names = [name for name, (signs, _) in EXTENSIONS.items() if any(map(text.__contains__, signs))]
    if "pymdownx.magiclink" in names and not BARE_ADDRESS.search(text):
        names.remove("pymdownx.magiclink")
    return _converter(tuple(names)).reset()
