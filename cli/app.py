"""Every command, in the order of ``--help``.

A command's module imports Telegram, SQLAlchemy and scikit-learn inside its function, so that
the commands that need none of them start quickly.
"""

import sys
from io import TextIOWrapper

import typer

from ..classifiers import MojimateError
from ..storage import StorageError
from .backup import backup
from .chat import chat
from .compare import compare
from .corpus import corpus
from .doctor import doctor
from .evaluate import evaluate
from .feedback import export
from .models import models
from .predict import predict
from .retrain import retrain
from .rollback import rollback
from .run import run
from .segment import segment
from .suggest import suggest
from .train import train
from .vectors import vectors

USE = "Use it"
LOOK_AFTER = "Look after it"
TRAIN = "Train it on your own data"

app = typer.Typer(
    help="Emoji and moods for Chinese and English messages. Settings come from .env.",
    no_args_is_help=True,
    add_completion=False,
    # Typer's own tracebacks can show local variables: the token, and people's messages.
    pretty_exceptions_enable=False,
)

for command in (run, chat, suggest, predict):
    app.command(rich_help_panel=USE)(command)
for command in (models, retrain, rollback, backup, doctor):
    app.command(rich_help_panel=LOOK_AFTER)(command)
for command in (corpus, train, evaluate, compare, segment):
    app.command(rich_help_panel=TRAIN)(command)

feedback = typer.Typer(help="The corrections that people have shared.", no_args_is_help=True)
feedback.command()(export)
app.add_typer(feedback, name="feedback", rich_help_panel=LOOK_AFTER)
app.add_typer(vectors, name="vectors", rich_help_panel=TRAIN)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # a narrower encoding could not print one emoji
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        app(prog_name="mojimate")
    except (MojimateError, StorageError) as error:
        sys.exit(f"mojimate: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"mojimate: {place}{error.strerror or error}")
