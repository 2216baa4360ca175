"""Every command, in the order of ``--help``.

A command is the function, or the group of them, that has the name of its module. Only the one that
is called is imported, and it imports what does the work only when it runs, so that ``--help`` and
``--version`` wait for no model and no library.
"""

import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

COMMANDS = {
    "Use it": {
        "run": "Run the bot on Telegram.",
        "chat": "Talk to the bot in the terminal.",
        "suggest": "Print the emoji and the mood for a text.",
        "decorate": "Print a text with emoji placed in it.",
        "predict": "Print one classifier's own ranking.",
    },
    "Look after it": {
        "models": "List the classifiers, and the versions learned from feedback.",
        "retrain": "Learn from the corrections that people have shared.",
        "lessons": "List what was learned; approve or reject it.",
        "rollback": "Go back to the version before.",
        "feedback": "Export the shared corrections, or block an author.",
        "backup": "Copy the database and the learned versions.",
        "doctor": "Check the settings, the data and the connection.",
    },
    "Train it on your own data": {
        "corpus": "Show what is in your data.",
        "train": "Train a classifier.",
        "evaluate": "Measure a classifier on held-out rows.",
        "compare": "Train several kinds of model, and write a report.",
        "segment": "Split Chinese text into words.",
        "vectors": "Train word vectors, question them and map them.",
    },
}


class LazyGroup(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (name := args[0]) in self.commands:
            command = getattr(import_module(f".{name}", __package__), name)
            holder = typer.Typer(rich_markup_mode=None)  # drawing boxes would double help's time
            if isinstance(command, typer.Typer):
                holder.add_typer(command, name=name)
            else:
                holder.command(name)(command)
            self.commands[name] = typer.main.get_group(holder).commands[name]
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=LazyGroup,
    help="Emoji and moods for messages. Settings come from .env.",
    no_args_is_help=True,
    add_completion=False,
    # Typer's own tracebacks can show local variables: the token, and people's messages.
    pretty_exceptions_enable=False,
)
for panel, commands in COMMANDS.items():
    for name, summary in commands.items():
        app.command(name, help=summary, rich_help_panel=panel)(lambda: None)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print("mojimate", version("mojimate"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # a narrower encoding could not print one emoji
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        app(prog_name="mojimate")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"mojimate: {place}{error.strerror or error}")
    except Exception as error:
        from ..classifiers import MojimateError
        from ..storage import StorageError

        if isinstance(error, MojimateError | StorageError):
            sys.exit(f"mojimate: {error}")
        raise
