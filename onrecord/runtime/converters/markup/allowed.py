"""Which tags, attributes and styles of a script's HTML are kept, and which are refused."""

import re

from onrecord.runtime.converters.markup.css import Style
from onrecord.support import tree
from onrecord.support.tree import Element


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


TABLE_PARTS = _names("table thead tbody tfoot tr")
HTML = TABLE_PARTS | _names(
    """a abbr b bdi bdo blockquote br caption cite code dd del details dfn div dl dt em h1 h2 h3 h4
    h5 h6 hr i img ins kbd li mark meter ol p pre progress q rp rt ruby s samp small span strong
    sub summary sup td th u ul var wbr"""
)
RENAMED = {
    **dict.fromkeys(_names("address article aside center fieldset figcaption figure"), "div"),
    **dict.fromkeys(_names("footer header hgroup legend main nav section"), "div"),
    **dict.fromkeys(
        _names("acronym big data font label nobr noscript output picture time"), "span"
    ),
    "strike": "s",
    "tt": "code",
    "menu": "ul",
    "h1": "h2",  # the note's title is the page's only h1
}
SVG = _names(
    """svg g defs symbol use a title desc path rect circle ellipse line polyline polygon text tspan
    textpath image marker pattern mask clippath lineargradient radialgradient stop switch filter
    feblend fecolormatrix fecomposite fedropshadow feflood fegaussianblur femerge femergenode
    feoffset"""
)
MATHML = _names(
    """math semantics mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder
    mover munderover mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom menclose"""
)
UNSEEN = _names(
    """style script template colgroup col meta link base title source metadata annotation
    annotation-xml html head body"""
) | {tree.COMMENT}
REFUSED = {
    **dict.fromkeys(("iframe", "frame", "frameset"), "an iframe"),
    **dict.fromkeys(("form", "input", "select", "textarea", "button", "dialog"), "a form"),
    **dict.fromkeys(("object", "embed", "applet"), "an embedded object"),
    **dict.fromkeys(_names("animate animatemotion animatetransform set marquee"), "an animation"),
    "video": "a video",
    "audio": "a sound",
    "canvas": "a canvas",
    "map": "an image map",
    "foreignobject": "HTML inside a drawing",
}
KNOWN = HTML | UNSEEN | {*RENAMED, *REFUSED, "option", "track", "param", "area"}

ATTRIBUTES = {
    **dict.fromkeys(("td", "th"), ("colspan", "rowspan")),
    **dict.fromkeys(("meter", "progress"), ("value", "min", "max")),
    "img": ("alt", "width", "height"),
    "ol": ("start", "reversed", "type"),
    "li": ("value",),
    "details": ("open",),
    "input": ("type", "checked", "disabled"),
}
# A drawing's attributes are many, and but for these, only geometry and paint.
NOT_DRAWING = re.compile(r"on.*|data-.*|own-.*|xml.*|.*:.*|class|style|href|src.*|alttext|tabindex")

# As a cell stands out. The rest of a table's look is the page's.
EMPHASIS = re.compile(r"color|background(-color|-image)?|font-(weight|style)|text-decoration.*")
CELL_STYLES = re.compile(
    rf"{EMPHASIS.pattern}|background-.*|border(-(top|right|bottom|left).*|-color|-style|-width)?"
    r"|text-(align|indent|transform)|white-space|opacity"
)
STYLES = re.compile(
    rf"{CELL_STYLES.pattern}|(border|margin|padding|font|flex|grid|align|justify|overflow)(-.*)?"
    r"|(min-|max-|line-)?(width|height)|display|position|top|right|bottom|left|inset|float|clear"
    r"|(row-|column-)?gap|box-(sizing|shadow)|vertical-align|list-style-type|object-fit|direction"
    r"|(fill|stroke|stop|marker|flood|clip|transform)(-.*)?|text-(anchor|shadow)|paint-order|mask"
    r"|(dominant|alignment)-baseline|vector-effect|writing-mode|letter-spacing|filter"
)
FUNCTIONS = _names(
    """rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix calc min max clamp minmax repeat
    linear-gradient radial-gradient conic-gradient repeating-linear-gradient translate translatex
    translatey rotate scale scalex scaley matrix skewx skewy url polygon inset circle"""
)
URL = re.compile(r"""url\(\s*["']?([^"')]*)""", re.I)
DATA_IMAGE = re.compile(r"data:image/(png|jpe?g|gif|webp|avif|bmp|svg\+xml|svg)[;,]", re.I)
FOLLOWED = ("", "http", "https", "mailto", "ftp", "tel")
# A script can put nothing on a page without one of these.
REACHES_THE_PAGE = re.compile(r"[.\[$]|\b(import|require|eval|with|Function)\b")
INSTEAD = "Show a table, a figure or plain HTML in its place."


def refuse_what_loads(root: Element) -> None:
    """Refuse a script that may draw, and a style sheet from elsewhere, wherever they stand."""
    for element in root.find("script", "link"):
        given = element.attributes
        if element.tag == "link":
            if "stylesheet" in given.get("rel", "") and "fonts.g" not in given.get("href", ""):
                raise ValueError(f"It loads a style sheet: {given.get('href')}. Remove that.")
        elif {"src", "href"} & given.keys() or REACHES_THE_PAGE.search(element.inner_html()):
            raise ValueError(f"It holds a script, which a note does not run. {INSTEAD}")


def refusal(tag: str) -> ValueError:
    """The error for an element that cannot be shown."""
    thing = REFUSED.get(tag, "an element")
    return ValueError(f"It holds {thing} (<{tag}>), which a note cannot show. {INSTEAD}")


def embedded(address: str) -> str:
    """An image's address, if the image is in the address itself."""
    if DATA_IMAGE.match(address := address.strip()):
        return address
    where = "another host" if re.match(r"(https?:)?//", address, re.I) else "a file"
    raise ValueError(
        f"It loads an image from {where}: {address[:80]}. Save the image beside the script, "
        "and put it in the HTML as a data: address."
    )


def link(address: str) -> str:
    """A link's address, or nothing if it would run code or lead to an id that is not kept."""
    address = re.sub(r"[\x00-\x1f]", "", address).strip()
    scheme = match[1].lower() if (match := re.match(r"([A-Za-z][\w+.-]*):", address)) else ""
    if scheme in ("javascript", "vbscript") or address.startswith("#"):
        return ""
    if scheme not in FOLLOWED:
        raise ValueError(f"Readers cannot follow its link to {address[:40]}. Remove the link.")
    return address


def is_safe(value: str) -> bool:
    """Whether a style's value is only colours, lengths and the like. One that loads is refused."""
    for address in URL.findall(value):
        if not address.startswith("#"):
            embedded(address)
    called = re.findall(r"([\w-]+)\(", value.lower())
    return FUNCTIONS.issuperset(called) and not re.search(r"[\\<>{}]|/\*", value)


def styles(style: Style, wanted: re.Pattern[str]) -> Style:
    """Those properties that are wanted, safe, and unable to lift an element out of its box."""
    return {
        name: " ".join(value.split())
        for name, value in style.items()
        if wanted.fullmatch(name)
        and is_safe(value)
        and (name != "position" or value in ("relative", "absolute"))
    }
