"""Teaches a data folder two slang words, so that it can be scored beside the shipped model.

python benchmarks/teach_slang.py NEW_FOLDER
"""

import sys
from pathlib import Path

from harness.records import correction
from harness.slang import SLANG

from mojimate.bot import Settings
from mojimate.bot.conversation.reports import describe_outcome
from mojimate.bot.conversation.translator import Translator
from mojimate.bot.data_folder import open_store
from mojimate.bot.maintenance.retraining import retrain_now


def teach(data_dir: Path) -> bool:
    data_dir.mkdir(mode=0o700, parents=True)
    settings = Settings.load(_env_file=None, data_dir=data_dir, database_url=None, admin_ids=())
    with open_store(settings) as store:
        for slang in SLANG:
            for person, text in slang.by_five_people():
                store.people.set_consent(person, True)
                store.feedback.add(correction(person, text, "🦆", mood="positive"))
    outcome = retrain_now(settings, progress=lambda stage: None)
    print(describe_outcome(Translator(), outcome))
    return outcome.promoted


if __name__ == "__main__":
    sys.exit(not teach(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
