"""Joins labels and survey answers from a second table to their conversations."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wakeful_models.core.errors import WakefulError
from wakeful_models.transcripts.columns import build_label_schema, build_message_schema
from wakeful_models.transcripts.groups import group_rows
from wakeful_models.transcripts.label_cells import LabelParser
from wakeful_models.transcripts.layout import Layout
from wakeful_models.transcripts.source import SourceRecord
from wakeful_models.transcripts.tables import Row, merge_other_cells, read_tables

logger = logging.getLogger(__name__)


def join_labels(
    records: Iterable[SourceRecord], path: Path, layout: Layout
) -> Iterator[SourceRecord]:
    """Yield `records` with the labels from the table at `path`, which override existing ones."""
    cells = LabelParser(layout)
    with group_rows(_read_label_rows(path, layout)) as groups:
        for record in records:
            if record.conversation and (matches := groups.take_rows(record.conversation.id)):
                rows = [Row(*row) for row in matches]
                labels = (record.conversation.labels or {}) | cells.parse_labels(
                    [r.cells for r in rows]
                )
                columns = record.conversation.columns | merge_other_cells(rows)
                record = replace(
                    record,
                    location=f"{record.location} (labels: {rows[0].format_location(path)})",
                    conversation=record.conversation.model_copy(
                        update={"labels": labels, "columns": columns}
                    ),
                )
            yield record
        unmatched_count, first_row = groups.count_untaken_keys()
        if unmatched_count == groups.count:
            raise WakefulError(
                f"{path}: no row has the id of a conversation. Use the ids that `wakeful analyze` "
                "gives, and check that a spreadsheet has not dropped their leading zeros or +."
            )
        if unmatched_count:
            location = Row(*first_row).format_location(path)
            logger.warning(
                "Labelled ids that match no conversation: %d, from %s.", unmatched_count, location
            )


def _read_label_rows(path: Path, layout: Layout) -> Iterator[tuple[str, Row]]:
    schema, has_label_columns = build_label_schema(layout), False
    for table in read_tables(path, schema, layout.encoding, None):
        # One workbook may hold the messages on one sheet and the labels on another.
        has_messages = table.sheet and not build_message_schema(layout).find_missing_fields(
            table.header
        )
        if len(table.columns) == 1 or has_messages:
            continue
        has_label_columns = True
        for row in table.rows:
            if row.error_message:
                raise WakefulError(f"{row.format_location(path)}: {row.error_message}")
            yield row.conversation_id, row
    if not has_label_columns:
        raise WakefulError(
            f"{path}: there is no column of labels. Use the headings {', '.join(schema.fields)}, "
            f"or name yours in {schema.setting} in the settings."
        )
