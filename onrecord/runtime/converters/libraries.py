"""Other libraries' objects. None of these libraries is imported unless a script has used it."""

import dataclasses
from typing import Any

from onrecord.results.model import FigureResult


@dataclasses.dataclass(frozen=True)
class PublicRows:
    """A chart whose author has said that its rows may be published."""

    chart: Any

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Have a notebook show the chart itself."""
        return self.chart._repr_mimebundle_(**options)


def home(value: Any, is_function: bool = False) -> str:
    """The library that an object comes from."""
    return str(getattr(value if is_function else type(value), "__module__", "")).partition(".")[0]


def figure_of(value: Any) -> Any:
    """The matplotlib figure of a seaborn grid or Plot, or of a ggplot."""
    if home(value) == "plotnine" and hasattr(value, "draw"):
        return value.draw()
    if home(value) != "seaborn":
        return None
    if type(value).__name__ == "Plot":
        return value.plot()._figure
    return getattr(value, "figure", getattr(value, "_figure", None))


def chart_of(value: Any) -> FigureResult | None:
    """The figure for a chart of Altair's or Plotly's."""
    is_public = isinstance(value, PublicRows)
    value = value.chart if is_public else value
    if home(value) == "altair" and hasattr(value, "to_html"):
        from onrecord.runtime.converters import altair_charts

        return altair_charts.convert(value, is_public)
    if home(value) == "plotly" and hasattr(value, "to_html"):
        from onrecord.runtime.converters import plotly_charts

        return plotly_charts.convert(value, is_public)
    return None


def frame_of(value: Any) -> Any:
    """Convert anything that offers the Arrow interface to a DataFrame or a Series, or give None."""
    value = value.collect() if type(value).__name__ == "LazyFrame" else value
    if not hasattr(value, "__arrow_c_stream__") or home(value) == "pandas":
        return None
    import pyarrow

    if hasattr(value, "columns"):
        return pyarrow.table(value).to_pandas(integer_object_nulls=True)
    return pyarrow.chunked_array(value).to_pandas().rename(getattr(value, "name", None))


def fields_of(value: Any) -> dict[str, Any] | None:
    """The fields of a named tuple, a dataclass or a result of SciPy's, or else None."""
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if home(value) == "scipy" and type(value).__name__.endswith("Result"):
        return {name: field for name, field in vars(value).items() if name[0] != "_"}
    return None
