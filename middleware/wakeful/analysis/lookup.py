"""Loads the current result and the encoded turns of a stored session."""

from wakeful.analysis.analyzer import Analyzer
from wakeful.schemas.result import Result
from wakeful.store import queue
from wakeful.store.database import Connection
from wakeful.store.records import SessionRecord
from wakeful.store.sessions import build_session_facts, list_recent_sessions
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import RiskLevel, Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.pipeline.assessment import Assessment
from wakeful_policies.ordering import sort_turns


class NoSuchSessionError(WakefulError):
    def __init__(self) -> None:
        super().__init__("session_id: there is no such session.")


def require_session(connection: Connection, session_id: str) -> SessionRecord:
    if "\0" in session_id or (session := queue.load_session(connection, session_id)) is None:
        raise NoSuchSessionError
    return session


def get_current_result(connection: Connection, analyzer: Analyzer, session_id: str) -> Result:
    # Query this first: if analysis commits between the two reads, the result is `not_assessed`.
    had_pending_turn = "\0" not in session_id and queue.has_pending_seeker_turn(
        connection, session_id
    )
    session = require_session(connection, session_id)
    facts = build_session_facts(session, list_recent_sessions(connection, session))
    if session.result:
        result = Result.model_validate_json(session.result).model_copy(update=dict(facts))
    else:
        result = analyzer.build_result(facts, Assessment(), None)
    if result.analyzed_count < result.turn_count and (
        had_pending_turn or queue.has_pending_seeker_turn(connection, session_id)
    ):
        result.risk.level = result.risk.level.at_least(RiskLevel.NOT_ASSESSED)
    return result


def load_encoded_turns(
    connection: Connection, analyzer: Analyzer, session_id: str
) -> list[EncodedTurn]:
    encoder = analyzer.turn_pipeline.encoder
    return [
        EncodedTurn(
            row.message_id,
            Role(row.role),
            row.text,
            row.at,
            queue.decode_stored_vectors(row, encoder)
            or analyzer.turn_pipeline.encode([row.text])[0],
        )
        for row in sort_turns(queue.list_analyzed_turns(connection, session_id))
    ]
