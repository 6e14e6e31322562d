"""Confirming a session's tags, which also closes it."""

from wakeful.analysis.lookup import get_current_result
from wakeful.schemas.display_names import get_display_name
from wakeful.schemas.result import Confirmation
from wakeful.schemas.staff_forms import TagChoice
from wakeful.staff.actions import ConflictError, RepeatedAction, StaffActions, require_text
from wakeful.store import staff_records as records
from wakeful.store.records import SessionRecord
from wakeful.store.sessions import close_on_request
from wakeful_models.core.errors import WakefulError


def get_confirmation(session: SessionRecord) -> Confirmation:
    """Return the stored confirmation, or an empty one with version 0."""
    if session.confirmation:
        return Confirmation.model_validate_json(session.confirmation)
    return Confirmation(by="", tags=[], primary=[], version=0)


def confirm_tags(
    actions: StaffActions, session_id: str, form: TagChoice, blind: bool = False
) -> None:
    """Store the tags and close the session. A `blind` review never replaces a confirmation."""
    known_tags = actions.analyzer.bundle.tags.tags
    tags, primary = sorted({*form.tags, *form.primary}), sorted(set(form.primary))
    if not set(tags) <= set(known_tags):
        raise WakefulError(f"tags: one is unknown. Use only these: {', '.join(known_tags)}.")
    with actions.begin_action(session_id, "confirmed tags") as (connection, session):
        require_text(session)
        now, current = actions.clock(), get_confirmation(session)
        review = records.find_review(connection, session_id, actions.actor)
        if current.version and not blind:
            _check_replacement(current, review, tags, primary, form.version)
        if session.closed_at is None and records.has_seeker_turn_after(
            connection, session_id, form.last_seen
        ):
            raise ConflictError("The seeker has written again. Read it and check the tags first.")
        # A blind review is kept: a revision made after seeing the suggestions is not blind.
        if not (review and review.blind):
            suggested = get_current_result(connection, actions.analyzer, session_id).suggested_tags
            review = records.Review(now, blind, suggested, tags, primary)
            records.save_review(connection, session_id, actions.actor, review)
        if not (blind and current.version):
            confirmation = Confirmation(
                by=actions.actor, tags=tags, primary=primary, version=current.version + 1
            ).model_dump_json()
            records.update_and_reanalyze(
                connection, session_id, now, confirmation=confirmation, to_review_at=None
            )
        close_on_request(connection, session_id, now)


def _check_replacement(
    current: Confirmation,
    review: records.Review | None,
    tags: list[str],
    primary: list[str],
    seen_version: int | None,
) -> None:
    """Raise unless `tags` and `primary` are a new choice by someone who has seen `current`."""
    if (tags, primary) == (current.tags, current.primary):
        raise RepeatedAction
    if seen_version == current.version:
        return
    if review and review.blind and (tags, primary) == (review.tags, review.primary_tags):
        raise RepeatedAction
    if seen_version is not None:
        names = "; ".join(map(get_display_name, current.tags)) or "no tags"
        raise ConflictError(
            f"{current.by} has confirmed this session meanwhile, with: {names}. "
            "Confirm again to replace that."
        )
