import re

from tests.series import REPOSITORY

ORDER = [
    "script",
    "read",
    "run",
    "compose",
    "record",
    "publish",
    "pipeline",
    "commands",
    "scaffold",
    "preview",
    "cli",
    "__main__",
]


def test_imports_go_in_one_direction():
    def rank(name):
        return ORDER.index(name) if name in ORDER else -1

    package = REPOSITORY / "onrecord"
    backwards = [
        (path.name, imported)
        for path in package.rglob("*.py")
        for imported in re.findall(r"from onrecord(?:\.| import )(\w+)", path.read_text("utf-8"))
        if path != package / "__init__.py"
        and rank(imported) > rank(path.relative_to(package).parts[0].removesuffix(".py"))
    ]
    assert backwards == []
