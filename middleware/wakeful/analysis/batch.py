"""Analyses whole conversations, each as one closed session."""

import os
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass

from wakeful.analysis.analyzer import Analyzer
from wakeful.schemas.result import Result, SessionFacts
from wakeful_models.core.records import Conversation, MarkedTurn, Role, is_delivered
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.pipeline.assessment import Assessment

# A few seconds of work, so that the workers finish at about the same time.
_CHUNK_CHARS = 10_000
_CHUNK_CONVERSATIONS = 500


@dataclass(frozen=True)
class AnalyzedConversation:
    turns: list[EncodedTurn]
    assessment: Assessment
    result: Result
    conversation: Conversation
    risk_scores: list[float]
    """For each of `turns`, the risk score of the latest seeker turn up to it."""


type ChunkMapper = Callable[
    [Analyzer, Iterable[list[Conversation]]], Iterator[list[AnalyzedConversation]]
]
chunk_mapper = ContextVar[ChunkMapper]("chunk_mapper")
"""Replaces this process's thread pool while it is set. See `cluster.use_cluster`."""


def analyze_conversations(
    analyzer: Analyzer, conversations: Iterable[Conversation]
) -> Iterator[AnalyzedConversation]:
    """Yield results in input order, reading `conversations` only a bounded distance ahead."""
    for chunk in chunk_mapper.get(map_on_threads)(analyzer, _split_into_chunks(conversations)):
        yield from chunk


def map_on_threads(
    analyzer: Analyzer, chunks: Iterable[list[Conversation]]
) -> Iterator[list[AnalyzedConversation]]:
    thread_count = os.process_cpu_count() or 1
    with ThreadPoolExecutor(thread_count) as pool:
        futures: deque[Future[list[AnalyzedConversation]]] = deque()
        for chunk in chunks:
            futures.append(pool.submit(analyze_chunk, analyzer, chunk))
            if len(futures) > thread_count:
                yield futures.popleft().result()
        for future in futures:
            yield future.result()


def _split_into_chunks(conversations: Iterable[Conversation]) -> Iterator[list[Conversation]]:
    chunk, char_count = [], 0
    for conversation in conversations:
        chunk.append(conversation)
        char_count += sum(len(turn.text) for turn in conversation.turns)
        if char_count >= _CHUNK_CHARS or len(chunk) >= _CHUNK_CONVERSATIONS:
            yield chunk
            chunk, char_count = [], 0
    if chunk:
        yield chunk


def analyze_chunk(analyzer: Analyzer, chunk: list[Conversation]) -> list[AnalyzedConversation]:
    ordered = [sort_turns_by_time(conversation.turns) for conversation in chunk]
    encoded = iter(
        analyzer.turn_pipeline.encode([turn.text for turns in ordered for turn in turns])
    )
    analyzed = []
    for conversation, source_turns in zip(chunk, ordered, strict=True):
        turns = [
            EncodedTurn(
                None, turn.role, turn.text, turn.at.timestamp() if turn.at else None, next(encoded)
            )
            for turn in source_turns
        ]
        assessment = Assessment()
        delivered, risk_scores = [], []
        for turn, source_turn in zip(turns, source_turns, strict=True):
            analyzer.process_turn(assessment, turn, source_turn.unread_count)
            risk_scores.append(assessment.risk.turn_score)
            if turn.role == Role.SEEKER or is_delivered(source_turn.delivery):
                delivered.append(turn)
        channel = (conversation.labels or {}).get("channel")
        facts = SessionFacts(
            id=conversation.id,
            session_id=str(uuid.uuid5(uuid.NAMESPACE_OID, conversation.id)),
            turn_count=len(turns),
            counselor=_find_last_counselor(source_turns),
            channel=channel if isinstance(channel, str) else None,
        )
        result = analyzer.build_result(
            facts, assessment, analyzer.classify_departure(delivered), delivered
        )
        analyzed.append(AnalyzedConversation(turns, assessment, result, conversation, risk_scores))
    return analyzed


def sort_turns_by_time(turns: list[MarkedTurn]) -> list[MarkedTurn]:
    """Sort stably by `at`. A turn without `at` inherits the value of the preceding turn."""
    timed_turns, at = [], float("-inf")
    for turn in turns:
        at = turn.at.timestamp() if turn.at else at
        timed_turns.append((at, turn))
    return [turn for _, turn in sorted(timed_turns, key=lambda pair: pair[0])]


def _find_last_counselor(turns: list[MarkedTurn]) -> str | None:
    names = (turn.counselor for turn in reversed(turns) if turn.role == Role.COUNSELOR)
    return next(filter(None, names), None)
