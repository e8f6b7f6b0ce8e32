"""Having other libraries show things in the cell in hand, as they would in a notebook."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Protocol


class Screen(Protocol):
    """Where a cell's output goes."""

    def display(self, *values: Any, **options: Any) -> Any:
        """Add to it."""

    def clear(self, wait: bool = False) -> None:
        """Take away all that it has so far."""


def _replacements(screen: Screen) -> dict[str, dict[str, Callable[..., Any]]]:
    """For each module, its functions and its classes' methods that show something."""

    def show(value: Any, *_: Any, **__: Any) -> None:
        screen.display(value)

    def show_plotly(figure: Any, *_: Any, **__: Any) -> None:
        from plotly.graph_objects import Figure

        screen.display(figure if hasattr(figure, "to_html") else Figure(figure))

    def publish(data: Any, *_: Any, **__: Any) -> None:
        screen.display(data, raw=True)

    return {
        "IPython.core.display_functions": {
            "display": screen.display,
            "publish_display_data": publish,
            "clear_output": screen.clear,
        },
        "plotly.io._renderers": {"show": show_plotly},
        "plotly.offline.offline": {
            "iplot": show_plotly,
            "init_notebook_mode": lambda *_, **__: None,
        },
        "plotly.basedatatypes": {"BaseFigure.show": show},
        "altair": {"TopLevelMixin.show": show, "TopLevelMixin.display": show},
        "great_tables": {"GT.show": show},
    }


class Redirects:
    """Changes each of those modules as soon as it is loaded, before anything can take its own."""

    def __init__(self, screen: Screen) -> None:
        self._replacements = _replacements(screen)

    def install(self) -> None:
        """Change the modules that are loaded, and watch for the rest."""
        for name in self._replacements.keys() & sys.modules.keys():
            self._change(sys.modules[name])
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Python's own way to load one of those modules, followed by the change."""
        spec = PathFinder.find_spec(name, path, target) if name in self._replacements else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_change(module: ModuleType) -> None:
                execute(module)
                self._change(module)

            vars(spec.loader)["exec_module"] = execute_and_change
        return spec

    def _change(self, module: ModuleType) -> None:
        for name, replacement in self._replacements[module.__name__].items():
            owner, _, attribute = name.rpartition(".")
            if holder := getattr(module, owner, None) if owner else module:
                setattr(holder, attribute, replacement)
