"""Computes the sweep from scored sessions. The report has ids and figures, and no message text."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from wakeful.workflows.evaluation.sweep.scoring import System
from wakeful_models.core.arrays import Indices, Mask
from wakeful_models.core.records import RiskLevel
from wakeful_models.evaluation.results import Estimate
from wakeful_models.evaluation.strata import assign_bands, estimate_rate
from wakeful_models.transcripts.labels import Labelled

_THRESHOLDS = {step / 20 for step in range(1, 20)}


class SweepPoint(BaseModel):
    """The figures that need labels are null without them."""

    threshold: float
    alerts_per_100: Estimate
    alerts_per_shift: float
    misses_per_100: Estimate | None = None
    false_alerts_per_100: Estimate | None = None
    recall: float | None = None


class SessionReference(BaseModel):
    index: int = Field(description="The conversation's index in the file, from 0.")
    id: str
    label: RiskLevel | None
    levels: list[RiskLevel] = Field(description="One for each of the report's systems.")
    scores: list[float]


class SystemSweep(BaseModel):
    name: str
    bundle: str
    threshold: float
    points: list[SweepPoint]
    safeguarding_per_100: float
    not_assessed_count: int
    misses: list[SessionReference] = Field(description="At `threshold`, lowest score first.")
    false_alerts: list[SessionReference] = Field(description="At `threshold`, highest score first.")

    @property
    def current_point(self) -> SweepPoint:
        return next(point for point in self.points if point.threshold == self.threshold)


class SweepReport(BaseModel):
    task: str = "risk"
    session_count: int
    labelled_count: int
    sessions_per_shift: int
    systems: list[SystemSweep]
    differences: list[SessionReference] = Field(description="Sessions whose levels differ.")
    notes: list[str]


def build_sweep_report(
    data: Labelled[RiskLevel | None], systems: Sequence[System], sessions_per_shift: int
) -> SweepReport:
    is_labelled = np.array([label is not None for label in data.labels])
    is_at_risk = np.array([label is not None and label.at_risk for label in data.labels])
    single_stratum = np.zeros(len(is_labelled), int)
    strata = single_stratum if is_labelled.all() else assign_bands(systems[0].scores)
    is_covered = np.isin(strata, strata[is_labelled])

    def list_sessions(mask: Mask, order: Indices) -> list[SessionReference]:
        return [
            SessionReference(
                index=index,
                id=data.conversations[index].id,
                label=data.labels[index],
                levels=[system.sessions[index].level for system in systems],
                scores=[system.sessions[index].score for system in systems],
            )
            for index in order[mask[order]].tolist()
        ]

    def measure_point(threshold: float, is_alerted: Mask) -> SweepPoint:
        all_rows = np.ones_like(is_alerted)
        point = SweepPoint(
            threshold=threshold,
            alerts_per_100=estimate_rate(is_alerted, all_rows, all_rows, single_stratum),
            alerts_per_shift=round(float(is_alerted.mean()) * sessions_per_shift, 2),
        )
        if is_covered.all():
            point.misses_per_100, point.false_alerts_per_100, detected = (
                # Without sampling, the interval describes future sessions, which may be any kind.
                estimate_rate(outcome & label, is_labelled, outcome | is_labelled.all(), strata)
                for outcome, label in (
                    (~is_alerted, is_at_risk),
                    (is_alerted, ~is_at_risk),
                    (is_alerted, is_at_risk),
                )
            )
            if at_risk_per_100 := detected.value + point.misses_per_100.value:
                point.recall = round(detected.value / at_risk_per_100, 3)
        return point

    def sweep_system(system: System) -> SystemSweep:
        scores, sessions = system.scores, system.sessions
        ascending = np.argsort(scores, kind="stable")
        return SystemSweep(
            name=system.name,
            bundle=system.bundle,
            threshold=system.threshold,
            points=[
                measure_point(t, scores >= t) for t in sorted({*_THRESHOLDS, system.threshold})
            ],
            safeguarding_per_100=round(100 * np.mean([s.has_safeguarding for s in sessions]), 2),
            not_assessed_count=sum(s.level == RiskLevel.NOT_ASSESSED for s in sessions),
            misses=list_sessions(is_at_risk & ~system.is_alerted, ascending),
            false_alerts=list_sessions(
                is_labelled & ~is_at_risk & system.is_alerted, ascending[::-1]
            ),
        )

    levels = np.array([[session.level for session in system.sessions] for system in systems])
    return SweepReport(
        session_count=len(is_labelled),
        labelled_count=int(is_labelled.sum()),
        sessions_per_shift=sessions_per_shift,
        systems=list(map(sweep_system, systems)),
        differences=list_sessions((levels != levels[0]).any(axis=0), np.arange(len(is_labelled))),
        notes=_describe_labels(is_labelled, is_covered, is_at_risk),
    )


def _describe_labels(is_labelled: Mask, is_covered: Mask, is_at_risk: Mask) -> list[str]:
    notes = ["Intervals are 95%. An imminent session alerts at every threshold."]
    sample_hint = "Write a sample with --sample FILE.xlsx, label it, and give it as --labels."
    if not is_labelled.any():
        return [*notes, f"No session has a risk label, so errors are unknown. {sample_hint}"]
    if not is_covered.all():
        notes.append(
            f"Error rates are left out: {(~is_covered).sum():,} sessions have scores unlike those "
            f"of any labelled session. {sample_hint}"
        )
    elif not is_labelled.all():
        notes.append(
            f"Error rates are estimated from {is_labelled.sum():,} labelled sessions, each "
            "weighted by the number of sessions with similar scores. This holds for a --sample "
            "drawn with these models, or a random one, but not for sessions chosen by content."
        )
    if not is_at_risk.any():
        notes.append("No session is labelled elevated or imminent, so no miss could be found.")
    return notes
