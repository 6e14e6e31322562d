"""Writes sessions to a workbook in which staff label them. `--labels` reads it back."""

from collections.abc import Iterable
from itertools import batched
from typing import IO

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation

from wakeful.analysis.batch import sort_turns_by_time
from wakeful_models.core.records import Conversation
from wakeful_models.transcripts.labels import RISK_LABELS

_COLUMN_WIDTHS = {"conversation_id": 24, "risk": 14, "transcript": 110}
# Excel caps a row's height, so a longer message continues on further rows.
_MAX_CELL_CHARS = 1_200
_PROMPT = (
    "elevated: the seeker's own suicidal thoughts or self-harm, past ones included. "
    "imminent: a plan with means or a time within 48 hours, or an attempt under way. "
    "no_signal: neither."
)


def write_sample(conversations: Iterable[Conversation], file: IO[bytes]) -> None:
    """Write one message a row. Scores are omitted, so that they cannot bias the labels."""
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Sample", "A2"
    choices = DataValidation(
        "list",
        f'"{",".join(RISK_LABELS)}"',
        showErrorMessage=True,
        showInputMessage=True,
        prompt=_PROMPT,
    )
    sheet.add_data_validation(choices)
    for column, (heading, width) in enumerate(_COLUMN_WIDTHS.items(), 1):
        cell = sheet.cell(1, column, heading)
        cell.font, sheet.column_dimensions[cell.column_letter].width = Font(bold=True), width
    row = 1
    for conversation in conversations:
        first_row = row + 1
        texts = [
            f"{turn.role.capitalize()}: {''.join(characters)}"
            for turn in sort_turns_by_time(conversation.turns)
            for characters in batched(turn.text or " ", _MAX_CELL_CHARS, strict=False)
        ]
        for row, text in enumerate(texts or [""], first_row):
            for column, value in ((1, conversation.id), (3, text)):
                cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
                # The explicit type keeps an id such as =1+1 or +0031 as text.
                cell.data_type, cell.number_format = "s", "@"
                cell.alignment = Alignment(wrap_text=True, vertical="top")
        for column in range(1, len(_COLUMN_WIDTHS) + 1):
            sheet.cell(first_row, column).border = Border(top=Side("medium"))
        sheet.cell(first_row, 2).fill = PatternFill("solid", fgColor="FFF2CC")
        choices.add(f"B{first_row}")
    workbook.save(file)
