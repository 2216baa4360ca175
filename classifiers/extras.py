"""Says which extra to install for a library that is missing."""

from importlib.util import find_spec

from .errors import MojimateError


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise MojimateError(
            f"{purpose} needs {module}, which comes with the extra `{extra}`. "
            f"In Mojimate's folder, run: pip install '.[{extra}]'"
        )
