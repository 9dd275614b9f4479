"""A scenario is a module with CONTROLLER (its upstream name), FIXTURE (the title of its construct's fixture in test/) and play(run)."""

from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from ..errors import UsageError

FOLDER = Path(__file__).parent


def names() -> list[str]:
    return sorted(name_of(file) for file in FOLDER.glob("[a-z]*.py"))


def name_of(file: Path) -> str:
    return file.stem.replace("_", "-")


def locate(scenario: str) -> Path:
    file = Path(scenario) if scenario.endswith(".py") else FOLDER / f"{scenario.replace('-', '_')}.py"
    if not file.is_file():
        raise UsageError(f"There is no scenario {scenario}. Give one of {', '.join(names())}, or the path of a file.")
    return file


def load(file: Path) -> ModuleType:
    specification = spec_from_file_location(f"{__name__}.{file.stem}", file)
    assert specification and specification.loader
    module = module_from_spec(specification)
    specification.loader.exec_module(module)
    return module
