"""What the tests of Sqoop's imports share."""

import re

from sqoop_calls import log_in


def run_import(decant, database, *flags, table="t", into="out", **options):
    source = ["--table", table] if table else []
    arguments = [*log_in(database), *source, "--target-dir", into, *flags]
    return decant("sqoop", "import", *arguments, **options)


def parts_in(decant, folder="out"):
    """The text of each part file, in the order of their names."""
    return [path.read_bytes().decode() for path in sorted((decant.folder / folder).glob("part-*"))]


def last_value_in(outcome):
    return re.search(r"ImportTool:   --last-value (.*)", outcome.log)[1]


class Nightly:
    """A script that passes each incremental import the value that the last one printed."""

    def __init__(self, decant, database, *flags, last_value=None):
        self.decant, self.database, self.flags = decant, database, flags
        self.last_value = last_value

    def __call__(self, status=0, **options):
        last = ["--last-value", self.last_value] if self.last_value else []
        flags = ["-m", 1, *self.flags, *last]
        outcome = run_import(self.decant, self.database, *flags, status=status, **options)
        if status == 0:
            self.last_value = last_value_in(outcome)
        return outcome
