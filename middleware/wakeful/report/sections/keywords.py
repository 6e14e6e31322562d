"""Keywords by tag, with their co-occurrence graphs and their map."""

from collections.abc import Sequence

import numpy as np

from wakeful.report.data import ReportData
from wakeful.report.formatting import join_names
from wakeful.report.keywords import TagKeywords, find_keywords, list_sampled_tags
from wakeful.report.page import (
    Block,
    Cell,
    Chart,
    Grid,
    Placeholder,
    Section,
    Table,
    build_empty_section,
)
from wakeful.report.word_charts import draw_word_graph, draw_word_map
from wakeful.schemas.display_names import get_display_name

TITLE = "Words behind the tags"

_COLORS = ("blue", "amber", "green", "red", "purple", "sky")
_MAX_GRAPHS = 4
_MIN_MAP_WORDS = 4


def build_section(data: ReportData) -> Section:
    policy, turn_count = data.policy, data.scope.keyword_turns
    if not turn_count:
        return build_empty_section(TITLE, "This needs `--keyword-turns` above 0.")
    if not (tags := list_sampled_tags(data)):
        requirement = (
            f"the text of at least {policy.min_compared} people's conversations with one tag"
        )
        return build_empty_section(TITLE, f"This needs {requirement}.")
    results = find_keywords(data, tags)
    if not results:
        return build_empty_section(
            TITLE, f"This needs keywords that at least {policy.min_size} people used."
        )
    rows: list[list[Cell]] = [
        [
            get_display_name(result.tag),
            policy.format_count(result.people),
            " · ".join(f"{word}\u00a0({count})" for word, count in result.uses.items()),
        ]
        for result in results
    ]
    note = (
        f"In brackets: how many of those people used the word. Words were found by asking the "
        f"model what it relied on (deleting each word in turn) in a sample of at most {turn_count} "
        f"messages, then counted in {len(data.sample):,} conversations, each from another person. "
        f"A word shows only if at least {policy.min_size} people used it."
    )
    table = Table(
        "Keywords by tag", ["Tag", "People", "Keywords, the most telling first"], rows, note
    )
    leading = join_names([f"“{word}”" for word in list(results[0].uses)[:3]])
    finding = (
        f"Under {get_display_name(results[0].tag).lower()}, the most telling words were {leading}."
    )
    return Section(
        TITLE, finding, [table, _build_graphs(results, policy.min_size), _build_map(data, results)]
    )


def _build_graphs(results: Sequence[TagKeywords], min_count: int) -> Block:
    title = "Keywords that occur together"
    graphs = [
        Chart(get_display_name(result.tag), draw_word_graph(result.uses, result.links, color))
        for result, color in zip(results, _COLORS, strict=False)
        if result.links
    ]
    if not graphs:
        return Placeholder(title, f"This needs two keywords that {min_count} people used together.")
    note = "The thicker a line, the more people used both words in one conversation."
    return Grid(graphs[:_MAX_GRAPHS], 2, title, note)


def _build_map(data: ReportData, results: Sequence[TagKeywords]) -> Block:
    title, colors = "Map of keywords", dict[str, tuple[float, str]]()
    mapped = list(zip(results, _COLORS, strict=False))
    for result, color in mapped:
        for word, count in result.uses.items():
            colors[word] = max(colors.get(word, (0, "")), (count / result.people, color))
    if len(colors) < _MIN_MAP_WORDS:
        return Placeholder(title, f"This needs at least {_MIN_MAP_WORDS} keywords.")
    encoded = data.analyzer.turn_pipeline.encoder.encode(list(colors))
    vectors = np.array([item.vectors[0] for item in encoded], np.float32)
    return Chart(
        title,
        draw_word_map(list(colors), vectors, [color for _, color in colors.values()]),
        "Words that the model reads as alike lie close together. The directions mean nothing.",
        [(color, get_display_name(result.tag)) for result, color in mapped],
    )
