"""What a cell displays by Jupyter's protocol is shown right, or refused by name."""

import base64
import io
import re

import pytest
from PIL import Image

from tests.series import cases, words

MATHML, SVG = "{http://www.w3.org/1998/Math/MathML}", "{http://www.w3.org/2000/svg}"
START = (
    "from IPython.display import *\nfrom PIL import Image as Pillow\nimport io\nn = {}\n# %% it\n"
)
PICTURE = (
    "Pillow.new('RGB', (40, 20), (n, 0, 0)).save(out := io.BytesIO(), '{}'); Image(out.getvalue())"
)


def cell(series, code, n=41):
    series.note('{{ output("it") }}', START.format(n) + code)


@cases(
    ("code", "tag", "text"),
    {
        "Markdown": ("Markdown(f'The **mean** is {n}')", "strong", "The mean is 41"),
        "a heading and a list": ("Markdown(f'## Sum\\n\\n- {n}\\n- `x`')", "li", "Sum 41 x"),
        "a table in Markdown": ("Markdown(f'| a |\\n|---|\\n| {n} |')", "td", "41"),
        "code in Markdown": ("Markdown(f'```\\nx = {n}\\n```')", "pre", "x = 41"),
        "Jinja and a handle in Markdown": (
            "Markdown('{{ n }} @me ' + str(n))",
            "p",
            "{{ n }} @me 41",
        ),
        "maths in Markdown": ("Markdown(f'So $y_i = {n}$.')", f"{MATHML}msub", "41"),
        "Math": ("Math(f'x^2 = {n}')", f"{MATHML}msup", "41"),
        "Latex": (r"Latex(r'\begin{align} a &= %d \end{align}' % n)", f"{MATHML}mtable", "41"),
        "SymPy": (
            "import sympy; sympy.Matrix([[sympy.Symbol('x') / n, 1]])",
            f"{MATHML}mfrac",
            "41",
        ),
        "HTML": ("HTML(f'<p>It is <b>{n}</b></p>')", "b", "It is 41"),
        "PNG": (PICTURE.format("PNG"), f"{SVG}image", "Enlarge"),
        "JPEG": (PICTURE.format("JPEG"), f"{SVG}image", "Enlarge"),
        "SVG": (
            'SVG(f\'<svg width="90" height="20"><text>{n}</text></svg>\')',
            f"{SVG}image",
            "Enlarge",
        ),
        "JSON": ("JSON({'n': n})", "pre", '"n": 41'),
        "a bundle": (
            "display({'text/markdown': f'*{n}*', 'text/plain': 'no'}, raw=True)",
            "em",
            "41",
        ),
        "an object's own method": (
            "class Own:\n    def _repr_markdown_(self): return f'*{n}*'\nOwn()",
            "em",
            "41",
        ),
        "imported in a function": (
            "def show():\n    from IPython.display import display\n    display(Markdown(f'*{n}*'))\nshow()",
            "em",
            "41",
        ),
        "updated": (
            "shown = display('wait', display_id=True); shown.update(Markdown(f'*{n}*'))",
            "em",
            "41",
        ),
        "cleared": ("print('wait'); clear_output(); Markdown(f'*{n}*')", "em", "41"),
        "iplot": (
            "from plotly.offline import init_notebook_mode, iplot\ninit_notebook_mode()\n"
            "iplot([{'type': 'bar', 'x': ['p', 'q'], 'y': [n, 50]}])",
            "figure",
            "",
        ),
    },
)
def test_each_form_is_shown_and_is_on_the_record(series, code, tag, text):
    cell(series, code)
    series.build()
    assert series.body().find(f".//{tag}") is not None
    assert text in series.text()
    assert not re.search("object|wait", series.text())
    series.build("check")
    series.replace("content/a.md", "{{ output", "Some more words.\n\n{{ output")
    series.build()
    series.replace("analysis/a/run.py", "n = 41", "n = 97")
    assert "correct a" in series.fail()


@cases(
    ("code", "named"),
    {
        "a widget": ("import ipywidgets; ipywidgets.IntSlider()", "a widget (IntSlider)"),
        "a script": ("Javascript('draw()')", "a script (Javascript)"),
        "an animation": (
            "from matplotlib.animation import ArtistAnimation; ArtistAnimation(plt.figure(), [])",
            "an animation",
        ),
        "a GIF that moves": (
            "a, b = (Pillow.new('L', (4, 4), c) for c in (0, 99))\n"
            "a.save(out := io.BytesIO(), 'GIF', save_all=True, append_images=[b]); Image(out.getvalue())",
            "an animation",
        ),
        "a script in Markdown": ("Markdown('<script>draw()</script>')", "<script>"),
        "an unknown tag in Markdown": ("Markdown('It said <unk>.')", "<unk>"),
        "a script in a drawing": ("SVG('<svg><script>draw()</script></svg>')", "<script>"),
        "LaTeX that is no maths": (r"Latex(r'\textbf{Bold} $x$')", r"\textbf"),
        "an unknown type": (
            "display({'application/x-map': 1, 'text/plain': 'a map'}, raw=True)",
            "x-map",
        ),
        "a frame": ("IFrame('page.html', 9, 9)", "iframe"),
    },
)
def test_what_cannot_be_shown_is_an_error_that_names_it(series, code, named):
    cell(series, code)
    error = series.fail()
    assert ("content/a.md:6: error" in error, named in error) == (True, True)


@pytest.mark.parametrize("module", ["tqdm", "tqdm.notebook", "tqdm.auto"])
def test_a_progress_bar_is_not_output(series, module):
    cell(series, f"from {module} import tqdm\nfor _ in tqdm(range(5)): pass\nprint('done')")
    series.build()
    assert words(series.body()) == "done"


def test_a_photograph_is_published_without_what_its_camera_noted(series):
    exif = Image.Exif()
    exif[0x013B] = "Zebra"  # the artist
    Image.new("RGB", (8, 8)).save(out := io.BytesIO(), "JPEG", exif=exif)
    series.write("analysis/a/p.jpg", out.getvalue())
    cell(series, "Image('p.jpg')")
    series.build()
    published = base64.b64decode(re.search(r"base64,([^\"]+)", series.read("site/a/index.html"))[1])
    assert (Image.open(io.BytesIO(published)).size, b"Zebra" in published) == ((8, 8), False)
    assert not list(series.root.glob("site/a/*.csv"))
