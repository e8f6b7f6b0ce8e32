"""The scripts that draw interactive charts, taken from the packages that made them."""

from functools import partial
from pathlib import Path

from onrecord.publish.model import Article, Output
from onrecord.publish.outputs import made_by
from onrecord.support.faults import Fault, SeriesError

# Each library's package, and the Python that gives its script.
LIBRARIES = {
    "vega": ("vl-convert-python", "__import__('vl_convert').javascript_bundle()"),
    "plotly": ("plotly", "__import__('plotly.offline').offline.get_plotlyjs()"),
}


def scripts(root: Path, article: Article) -> dict[str, Output]:
    """The scripts that draw a note's charts, by their paths in the site.

    Notes share one for as long as they use one version of its library.
    """
    return {
        path: made_by(partial(_script, root, article, library), path, ())
        for library, path in paths(article).items()
    }


def paths(article: Article) -> dict[str, str]:
    """Where each script that a note's charts need is, by its library."""
    pins = article.run.pins if article.run else {}
    return {
        library: f"assets/{library}-{pins.get(LIBRARIES[library][0], 'any')}.js"
        for library in article.page.libraries
    }


def _script(root: Path, article: Article, library: str) -> bytes:
    import subprocess

    from onrecord.run import environments

    package, expression = LIBRARIES[library]
    code = f"import sys; sys.stdout.buffer.write({expression}.encode())"
    done = subprocess.run(
        [environments.of(root, article.note).python, "-c", code], capture_output=True
    )
    if done.returncode:
        cause = f"its chart needs {package}, which is not installed"
        raise SeriesError(Fault(article.note.source, cause, "Pin it in requirements.txt."))
    return done.stdout
