"""Reading an artist of which nothing is known, by having it draw itself."""

import warnings
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase

from onrecord.runtime.converters.fingerprint import Fingerprint, floats
from onrecord.runtime.converters.matplotlib_figures.parts.places import PANEL_INCHES, spelled_out


def record(artist: Any, figure: Any, made: Fingerprint) -> None:
    """Add all that an artist draws, its style too. The panels must be in the standard layout."""
    recorder, state = _Recorder(figure, made), dict(vars(artist))
    # Drawing may move an artist's marks, as it does a swarm's, so it is lent copies.
    arrays = {name: value.copy() for name, value in state.items() if isinstance(value, np.ndarray)}
    vars(artist).update(arrays)
    try:
        with warnings.catch_warnings(action="ignore"):
            artist.draw(recorder)
    finally:
        vars(artist).clear()
        vars(artist).update(state)
    made.numbers(np.concatenate(recorder.places) / recorder.dpi, PANEL_INCHES)
    made.numbers(recorder.paints, 1)


class _Recorder(RendererBase):
    """A renderer that draws nothing. Its base class turns markers and collections into paths."""

    def __init__(self, figure: Any, made: Fingerprint) -> None:
        super().__init__()
        self.dpi, self._made = figure.dpi, made
        self.width, self.height = figure.bbox.size
        self.places = [np.zeros((0, 2))]  # in pixels
        self.paints: list[float] = []

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        vertices, codes = spelled_out(path)
        self.places.append(transform.transform(vertices))
        self._made.facts(codes, gc.get_hatch(), rgbFace is None)
        dashes = gc.get_dashes()[1]
        self.paints += [*gc.get_rgb(), gc.get_alpha(), gc.get_linewidth()]
        self.paints += [*(() if rgbFace is None else rgbFace), *(() if dashes is None else dashes)]

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        self.places.append(np.array([[x, y]]))
        self._made.numbers(im, 255)

    def draw_gouraud_triangles(self, gc: Any, corners: Any, colours: Any, transform: Any) -> None:
        self.places.append(transform.transform(corners.reshape(-1, 2)))
        self._made.numbers(colours, 1)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        # Where the letters start depends on the font, and the point that they hang from does not.
        anchor = mtext.get_transform().transform(mtext.get_unitless_position()) if mtext else (x, y)
        self.places.append(floats([anchor]))
        self._made.facts(str(s))
        self.paints += [*gc.get_rgb(), prop.get_size_in_points(), angle]

    draw_tex = draw_text

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        size = self.points_to_pixels(prop.get_size_in_points())
        return 0.6 * size * len(s), size, 0.2 * size

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def flipy(self) -> bool:
        return False
