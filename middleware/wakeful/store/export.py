"""Closed sessions as transcripts, with what staff have recorded as their labels."""

from collections.abc import Iterator, Sequence, Set
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, select

from wakeful.schemas.result import Confirmation
from wakeful.settings.root import Settings
from wakeful.store.assessment_labels import add_assessment_labels
from wakeful.store.database import Database
from wakeful.store.records import SELECT_SESSIONS, SessionRecord
from wakeful.store.tables.sessions import sessions, turns
from wakeful.store.tables.staff import surveys, training_copies, warning_feedback
from wakeful_models.core.records import Conversation, MarkedTurn, RiskLevel
from wakeful_models.text.scrub import scrub
from wakeful_models.transcripts.source import Source, SourceRecord
from wakeful_policies.ordering import sort_turns

_BATCH_ROWS = 200


def open_store_source(settings: Settings) -> Source:
    database = Database(settings.database_url.get_secret_value(), must_exist=True)

    def read_records() -> Iterator[SourceRecord]:
        for conversation in iter_stored_conversations(database, settings.tags.risk_tags):
            yield SourceRecord(f"the store, session {conversation.id}", conversation=conversation)

    return Source("the store", read_records)


def iter_stored_conversations(database: Database, risk_tags: Set[str]) -> Iterator[Conversation]:
    """Read in batches, so that a long training run keeps no transaction open."""
    closed = SELECT_SESSIONS.add_columns(training_copies.c.conversation).outerjoin(training_copies)
    closed = closed.where(sessions.c.closed_at.is_not(None)).order_by(sessions.c.id)
    last_id = ""
    while True:
        with database.read() as connection:
            rows = connection.execute(
                closed.where(sessions.c.id > last_id).limit(_BATCH_ROWS)
            ).all()
            batch = [
                Conversation.model_validate_json(row.conversation)
                if row.expired
                else load_conversation(connection, SessionRecord._make(row[:-1]), risk_tags)
                for row in rows
                if row.conversation or not row.expired
            ]
        if not rows:
            return
        yield from batch
        last_id = rows[-1].id


def load_conversation(
    connection: Connection, session: SessionRecord, risk_tags: Set[str]
) -> Conversation:
    """Use the session ID as its `id`, because the conversation ID may be a phone number."""
    query = select(*turns.c["id", "role", "text", "at", "received_at"])
    rows: Sequence[Any] = connection.execute(query.where(turns.c.session_id == session.id)).all()
    marked_turns = [
        MarkedTurn(role=row.role, text=row.text, at=datetime.fromtimestamp(row.at, UTC))
        for row in sort_turns(rows)
    ]
    return Conversation(
        id=session.id, turns=marked_turns, labels=_load_labels(connection, session, risk_tags)
    )


def scrub_conversation(conversation: Conversation) -> Conversation:
    scrubbed_turns = [
        turn.model_copy(update={"text": scrub(turn.text)}) for turn in conversation.turns
    ]
    return conversation.model_copy(update={"turns": scrubbed_turns})


def _load_labels(
    connection: Connection, session: SessionRecord, risk_tags: Set[str]
) -> dict[str, Any]:
    # One value for all of a person's sessions, so that training can keep them in one fold.
    is_same = sessions.c.conversation_id == session.conversation_id
    first = select(sessions.c.id).where(is_same).order_by(sessions.c.number).limit(1)
    labels: dict[str, Any] = {"person": connection.scalar(first), "channel": session.channel}
    level = RiskLevel(session.risk_level or RiskLevel.NOT_ASSESSED)
    is_verified, has_risk_tag = bool(session.override), None
    if session.confirmation:
        labels["tags"] = tags = Confirmation.model_validate_json(session.confirmation).tags
        has_risk_tag = bool(risk_tags & set(tags))
        # The model's own level is a label only where a counselor's tags agree with it.
        is_verified |= level.at_risk == has_risk_tag
    if is_verified and level != RiskLevel.NOT_ASSESSED:
        labels["risk"] = level.value
    add_assessment_labels(connection, session, labels, has_risk_tag)
    answers = connection.execute(select(surveys).filter_by(session_id=session.id))
    if len(survey := {row.moment: row.answers for row in answers}) == 2:
        labels["survey"] = survey
    rated = connection.execute(select(warning_feedback).filter_by(session_id=session.id))
    if feedback := [{"turn": row.turn, "useful": row.useful} for row in rated]:
        labels["early_warning_feedback"] = feedback
    return labels
