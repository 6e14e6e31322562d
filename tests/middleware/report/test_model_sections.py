import copy
import random
from dataclasses import replace

import numpy as np
import pytest

from wakeful.analysis.batch import analyze_conversations
from wakeful.report.answers import Answers
from wakeful.report.message_kinds import MessageKinds
from wakeful.report.page import Page
from wakeful.report.sections import counselor_messages, helpfulness
from wakeful.schemas.turn_outline import TurnOutline
from wakeful.workflows.training.outcome import analyze_sample
from wakeful_models.core.records import Conversation
from wakeful_models.training.outcome.fit import fit_outcome
from wakeful_models.training.outcome.starter import build_outcomes

QUESTIONS = ["When was that?", "And since then?", "Who else knows?", "What happened next?"]
PRAISE, LINK = "You were brave to reach out.", "Please look at our website, www.example.org/help"


def build_chat(number, replies, improved):
    turns = [{"role": "seeker", "text": "I have been so worried about my job and the rent"}]
    for reply in replies:
        turns += [{"role": "counselor", "text": reply}, {"role": "seeker", "text": "I suppose so"}]
    return Conversation(id=number, turns=turns, labels={"improved": improved})


@pytest.fixture(scope="module")
def render_section(build_record, build_report_data, parse_report, analyzer):
    def render(module, chats, models=analyzer, **scope):
        records = [
            build_record(
                chat.id,
                result=analyzed.result,
                answers=Answers(choices=chat.labels),
                outline=[TurnOutline(turn.role, None, 5) for turn in chat.turns],
                load_turns=analyzed.turns.copy,
            )
            for chat, analyzed in zip(chats, analyze_conversations(models, chats), strict=True)
        ]
        section = module.build_section(build_report_data(records, models=models, **scope))
        return parse_report(Page("", "", 5, False, [section]).render_html())

    return render


def replace_predictors(analyzer, **predictors):
    loaded = {name: p for name, p in (analyzer.bundle.predictors | predictors).items() if p}
    clone, turn_pipeline = copy.copy(analyzer), copy.copy(analyzer.turn_pipeline)
    clone.bundle = turn_pipeline.bundle = replace(analyzer.bundle, predictors=loaded)
    clone.turn_pipeline = turn_pipeline
    return clone


def test_themes_are_named_and_quoted_only_on_request(render_section, analyzer):
    rng = random.Random(0)
    chats = [
        build_chat(n, rng.sample([*QUESTIONS, (LINK, PRAISE)[n % 2]], 5), bool(n % 2))
        for n in range(40)
    ]
    sample = analyze_sample(analyzer, build_outcomes("chats", chats))[0]
    model = fit_outcome(sample, analyzer.bundle.encoder.fingerprint).model
    trained = replace_predictors(analyzer, outcome=model)
    page = render_section(counselor_messages, chats, trained)
    themes = {name: row[0] for name, row in page.get_table("By the outcome model").items()}
    assert themes["Praise and reassurance"] == "Better outcomes"
    assert themes["Pointing to other help"] == "Worse outcomes"
    assert "brave" not in page.html
    quoting = render_section(counselor_messages, chats, trained, quotes=True).text
    assert PRAISE in quoting
    assert "example.org" not in quoting


def test_effects_are_adjusted_for_conversation_length(render_section):
    rng = np.random.default_rng(0)
    lengths = rng.choice([2, 8], 80)
    chats = [
        build_chat(
            n, ["Hello, and welcome!", *(QUESTIONS * 2)[:length]], bool(rng.random() < length / 10)
        )
        for n, length in enumerate(lengths)
    ]
    assert "No kind of message went clearly" in render_section(counselor_messages, chats).text


def test_message_kinds_are_classified_in_other_languages(analyzer):
    [analyzed] = analyze_conversations(
        analyzer,
        [build_chat(1, ["你有冇諗過自殺？", "Ga eens naar je huisarts."], True)],
    )
    assert MessageKinds(analyzer.turn_pipeline.encoder).classify(analyzed.turns) == [
        "Asking about safety",
        "Pointing to other help",
    ]


def test_helpfulness_is_plotted_as_association_or_says_what_it_needs(render_section, analyzer):
    chats = [
        build_chat(n, [" ".join([PRAISE] * (n % 5) + QUESTIONS[n % 4 :])], True) for n in range(20)
    ]
    assert "--starter-plots" in render_section(helpfulness, chats).text
    page = render_section(helpfulness, chats, starter_plots=True)
    weights = [float(row[1]) for row in page.get_table("What weighs most").values()]
    assert weights == sorted(weights, reverse=True)
    assert page.html.count('class="dot') == 20 * len(weights) > 0
    assert "That shows no cause" in page.text
    assert "not from your seekers" in page.text
    untrained = replace_predictors(analyzer, helpfulness=None)
    assert "This needs a model" in render_section(helpfulness, chats, untrained).text
