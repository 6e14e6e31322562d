"""Assembles the page: headline figures, omissions and the selected sections."""

from dataclasses import replace
from datetime import datetime
from types import ModuleType

from wakeful.report.data import ReportData
from wakeful.report.formatting import capitalize, format_date, format_period
from wakeful.report.omissions import Omissions
from wakeful.report.page import Page, Section, build_empty_section
from wakeful.report.sections import (
    breakdown,
    counselor_messages,
    departure,
    helpfulness,
    keywords,
    models,
    outcomes,
    people,
    previous,
    risk,
    tags,
    volume,
    waits,
)
from wakeful.report.suppression import TOO_FEW
from wakeful.report.totals import ALL
from wakeful.settings.report import SectionName

_SECTIONS: dict[SectionName, ModuleType] = {
    "people": people,
    "volume": volume,
    "previous": previous,
    "outcomes": outcomes,
    "risk": risk,
    "waits": waits,
    "tags": tags,
    "endings": departure,
    "breakdown": breakdown,
    "keywords": keywords,
    "messages": counselor_messages,
    "helpfulness": helpfulness,
    "models": models,
}
_TEXT_SECTIONS = (keywords, counselor_messages, helpfulness)


def compose_page(data: ReportData, omissions: Omissions, source: str) -> Page:
    policy, scope, modules = data.policy, data.scope, _select_sections(data)
    today = format_date(datetime.now(data.zone).date())
    versions = ", ".join(sorted(data.totals.bundles)[:3])
    origin = f"From {source}. Made on {today}, with models {versions}."
    period = "Too few conversations to report on without pointing at someone"
    page = Page(period, origin, policy.min_size, False, [], title=data.settings.title)
    if data.totals.is_too_small(policy.min_compared):
        requirement = (
            f"This needs at least {policy.min_compared} conversations, "
            f"from at least {policy.min_size} people."
        )
        return replace(page, sections=[build_empty_section(m.TITLE, requirement) for m in modules])
    period = "The conversations have no dates"
    if timeline := data.timeline:
        period = format_period(scope.first or timeline.first, scope.last or timeline.last)
    sections = [_build_section(data, module) for module in modules]
    headlines = {"Conversations": policy.format_count(data.counts[ALL])}
    for section in sections:
        headlines |= {n: figure for n, figure in section.headlines.items() if figure != TOO_FEW}
    cautions = _list_cautions(data, omissions)
    return replace(
        page,
        period=period,
        quotes=scope.quotes,
        sections=sections,
        headlines=headlines,
        cautions=cautions,
    )


def _select_sections(data: ReportData) -> list[ModuleType]:
    """Return the configured sections or, by default, those that the options and source allow."""
    if data.settings.sections:
        return [_SECTIONS[name] for name in dict.fromkeys(data.settings.sections)]
    applies = {
        previous: data.scope.previous_dates,
        breakdown: data.settings.by,
        keywords: data.loaded_analyzer,
        counselor_messages: data.loaded_analyzer,
        helpfulness: data.loaded_analyzer and data.can_plot("helpfulness"),
    }
    return [module for module in _SECTIONS.values() if applies.get(module, True)]


def _build_section(data: ReportData, module: ModuleType) -> Section:
    if module in _TEXT_SECTIONS and not data.loaded_analyzer:
        return build_empty_section(module.TITLE, "This needs the transcripts, not their results.")
    section: Section = module.build_section(data)
    return section


def _list_cautions(data: ReportData, omissions: Omissions) -> list[str]:
    counts, policy, cautions = data.counts, data.policy, []
    if counts["unvalidated"] >= policy.min_size:
        share = policy.format_share(counts["unvalidated"], counts[ALL])
        cautions.append(
            f"{capitalize(share.text)} of conversations are "
            "in a language that Wakeful was not built for. Their risk levels and tags are "
            "unchecked, and it knows few of their goodbyes, so too many may count as left early."
        )
    omitted = {
        "Conversations left out, as they could not be read": omissions.unreadable,
        "Conversations left out, as they have no date": omissions.undated,
        "Conversations left out, as they are still open": omissions.unfinished,
        "Labels left out, as they could not be read": omissions.bad_labels,
        "Conversations with no reply times or words, as their text has been deleted or omitted": (
            counts["expired"]
        ),
    }
    return cautions + [
        f"{reason}: {policy.format_count(n).text}." for reason, n in omitted.items() if n
    ]
