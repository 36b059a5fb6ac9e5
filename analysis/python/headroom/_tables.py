"""The command's CSV as frames."""

import re
from typing import IO

import pandas as pd

# A job named 007 or NA is neither a number nor missing.
TEXT_COLUMNS = frozenset(
    "job user queue state reason name project stage host outcome action rule partition resource status modelled"
    " within_noise".split()
)
FORMULA_GUARD = r"^'(?=[=+\-@\t\r])"


def read_table(output: IO[bytes]) -> pd.DataFrame:
    """Text is categorical, and empty where it is empty. An empty number is NaN."""
    frame = pd.read_csv(output, dtype=dict.fromkeys(TEXT_COLUMNS, "category"), keep_default_na=False, na_values=[""])
    for name in frame.columns.intersection(list(TEXT_COLUMNS)):
        column = frame[name].cat.rename_categories(without_guard)
        frame[name] = column.cat.add_categories("").fillna("") if column.hasnans else column
    return frame


def without_guard(cell: str) -> str:
    """The apostrophe is there for spreadsheets."""
    return re.sub(FORMULA_GUARD, "", cell)
