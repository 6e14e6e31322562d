"""Measures the cost of a block and, given the public sets, the early warning on KokoroChat.

python benchmarks/early_warning_accuracy.py [PUBLIC_SETS]
"""

import random
import sys
import timeit
import zlib
from dataclasses import fields, replace
from pathlib import Path

import networkx as nx
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from wakeful.workflows.evaluation.early_warning import measure_blocks, run_z_tests
from wakeful.workflows.evaluation.tables import print_report
from wakeful_models.early_warning.blocks import (
    BLOCK_MESSAGES,
    BlockType,
    Window,
    build_chat,
    group_blocks_by_type,
)
from wakeful_models.early_warning.features import FEATURE_NAMES, HEAD_COLUMNS
from wakeful_models.early_warning.model import EarlyWarningModel, WarningMetadata, WarningState
from wakeful_models.early_warning.network import (
    MAX_VOCABULARY_SIZE,
    WordNetwork,
    compute_word_distances,
)
from wakeful_models.evaluation.results import Report
from wakeful_models.heads.linear import Features, Head
from wakeful_models.heads.predictor import SessionContext, Unavailable
from wakeful_models.pipeline.bundle import Bundle
from wakeful_models.pipeline.turn_pipeline import TurnPipeline
from wakeful_models.text.chinese import Segmenter
from wakeful_models.text.ngrams import BUCKETS, hash_ngrams
from wakeful_models.training.early_warning.examples import Limits
from wakeful_models.training.early_warning.fit import fit_early_warning
from wakeful_models.training.early_warning.scoring import Scored, score_windows
from wakeful_models.training.public_chats import read_kokorochat

TARGET_AUROC = 0.80
MAX_BLOCK_MS = 1
MIN_SPEEDUP = 50
FOLDS = 5
OTHER_BLOCKS_PER_FOLD = 600
CALM_CHATS_PER_FOLD = 40


def time_milliseconds(step, number: int) -> float:
    return 1_000 * min(timeit.repeat(step, number=number, repeat=5)) / number


def check_block_cost() -> bool:
    """The paper's sizes: 5,000 words and 1,168 reference blocks. A block has 40 words."""
    rng, graph = np.random.default_rng(0), nx.barabasi_albert_graph(MAX_VOCABULARY_SIZE, 10, seed=0)
    words = [
        "".join(chr(97 + int(digit)) for digit in f"{n:04}") for n in range(MAX_VOCABULARY_SIZE)
    ]
    links = np.array(graph.edges)
    network = WordNetwork(words, links, rng.random(len(links)), np.ones(len(links), int))
    *references, block = (rng.choice(MAX_VOCABULARY_SIZE, 40, replace=False) for _ in range(1_169))
    distances = tuple(compute_word_distances(network, references))
    metadata = WarningMetadata(
        encoder="", weights=(1,) * len(FEATURE_NAMES), to_disclosures=distances, to_others=distances
    )
    columns = len(HEAD_COLUMNS)
    head = Head(*(rng.random(shape) for shape in ((384, columns), (BUCKETS, columns), columns)))
    model, segmenter = EarlyWarningModel.from_components(metadata, network, head), Segmenter([])
    state, context = WarningState(), SessionContext(segmenter)
    for part in np.split(block, BLOCK_MESSAGES):
        text = " ".join(words[word] for word in part)
        features = Features(rng.random((1, 384)), [hash_ngrams(text)], [(0, len(text))])
        model.add_message(state, text, features, segmenter)
    assert not isinstance(model.predict(state, context), Unavailable)

    actual = time_milliseconds(lambda: model.predict(state, context), 200)
    adding = time_milliseconds(lambda: model.add_message(state, text, features, segmenter), 200)
    searches = time_milliseconds(
        lambda: [nx.single_source_shortest_path_length(graph, word) for word in block.tolist()], 1
    )
    print(f"Adding a message: {adding:.3f} ms. Scoring a block: {actual:.3f} ms.")
    print(f"networkx's searches alone: {searches:.0f} ms, {searches / actual:.0f} times as long.")
    return actual < MAX_BLOCK_MS and searches / actual >= MIN_SPEEDUP


def predict_tfidf(train, windows):
    blocks = group_blocks_by_type(train)
    prior, other = blocks[BlockType.PRIOR], blocks[BlockType.OTHER]
    seen = prior + random.Random(0).sample(
        other, min(len(other), Limits(MAX_VOCABULARY_SIZE).other_blocks)
    )
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True, min_df=2)
    model = LogisticRegression(class_weight="balanced", solver="liblinear").fit(
        vectorizer.fit_transform("\n".join(window.texts) for window in seen),
        np.arange(len(seen)) < len(prior),
    )
    return model.predict_proba(vectorizer.transform("\n".join(w.texts) for w in windows))[:, 1]


def simulate_live_warnings(
    model, turn_pipeline: TurnPipeline, chats
) -> tuple[list[bool], list[bool]]:
    """Whether the sliding window ever raises it: before each disclosure, and in calm chats."""
    disclosing = [chat for chat in chats if (chat.disclosure or 0) >= BLOCK_MESSAGES]
    calm = [chat for chat in chats if chat.disclosure is None]
    calm = random.Random(0).sample(calm, CALM_CHATS_PER_FOLD)
    windows = [
        Window.ending_at(chat, end)
        for chat in disclosing + calm
        for end in range(BLOCK_MESSAGES, (chat.disclosure or len(chat.texts)) + 1)
    ]
    scored = score_windows(model, turn_pipeline, windows)
    raised = {window.chat for window, up in zip(windows, scored.raised, strict=True) if up}
    return [chat in raised for chat in disclosing], [chat in raised for chat in calm]


def check_auroc(conversations, turn_pipeline: TurnPipeline) -> bool:
    """Five-fold by counselor, with everything rebuilt in each fold, the word network too."""
    chats = [build_chat(item.id, item.turns) for item in conversations]
    hashes = {
        chat: zlib.crc32(str(item.labels["counselor"]).encode())
        for chat, item in zip(chats, conversations, strict=True)
    }
    windows, y_true, parts, tfidf, live = [], [], [], [], []
    for fold in range(FOLDS):
        train = [chat for chat in chats if hashes[chat] // 2 % FOLDS != fold]
        test = [chat for chat in chats if hashes[chat] // 2 % FOLDS == fold]
        blocks = group_blocks_by_type(test)
        prior, other = blocks[BlockType.PRIOR], blocks[BlockType.OTHER]
        test_windows = prior + random.Random(0).sample(
            other, min(len(other), OTHER_BLOCKS_PER_FOLD)
        )
        subset_labels = np.arange(len(test_windows)) < len(prior)
        model = fit_early_warning(
            "KokoroChat", train, turn_pipeline, Limits(MAX_VOCABULARY_SIZE)
        ).model
        scored = score_windows(model, turn_pipeline, test_windows)
        # These have no intercept, so they are comparable between folds only once centred.
        centred = scored.message_scores - np.median(scored.message_scores)
        parts.append(replace(scored, message_scores=centred))
        tests = run_z_tests(
            model.extractor.network,
            turn_pipeline.matcher.segmenter,
            test_windows,
            subset_labels,
            parts[-1],
        )
        print(f"Fold {fold + 1}.", *tests, sep="\n  ")
        windows += test_windows
        y_true += list(subset_labels)
        tfidf += list(predict_tfidf(train, test_windows))
        live.append(simulate_live_warnings(model, turn_pipeline, test))

    warned, calm = (np.concatenate(side).mean() for side in zip(*live, strict=True))
    print(
        f"Live, it is raised before {warned:.0%} of disclosures, and in {calm:.0%} of calm chats."
    )

    # The method's settings were chosen on the counselors whose hash is even.
    untouched = np.array([hashes[window.chat] % 2 == 1 for window in windows])
    columns = [np.concatenate([getattr(p, field.name) for p in parts]) for field in fields(Scored)]
    for title, rows in {
        "All counselors": np.arange(len(windows)),
        "Counselors that no choice was made on": np.flatnonzero(untouched),
    }.items():
        subset_labels, scored = (
            np.array(y_true)[rows],
            Scored(*(column[rows] for column in columns)),
        )
        table = measure_blocks(
            [windows[r] for r in rows], subset_labels, scored, np.array(tfidf)[rows]
        )
        notes = [f"{subset_labels.sum()} prior blocks and {(~subset_labels).sum()} other blocks."]
        print_report(
            Report(task=title, bundle=turn_pipeline.bundle.version, notes=notes, rows=table)
        )
    return table[0].metrics["auroc"].value >= TARGET_AUROC


def cache_encodings(turn_pipeline: TurnPipeline) -> TurnPipeline:
    """Cache `encode` by text, as the folds share most of their messages."""
    encode, cache = turn_pipeline.encode, {}

    def encode_new(texts, threads=1):
        new = [text for text in texts if text not in cache]
        cache.update(zip(new, encode(new, threads), strict=True))
        return [cache[text] for text in texts]

    turn_pipeline.encode = encode_new
    return turn_pipeline


def main(public_directory: Path | None = None) -> None:
    misses = [] if check_block_cost() else ["the cost of a block"]
    if public_directory:
        conversations = read_kokorochat(public_directory / "kokorochat/dialogues.jsonl.gz")
        if not check_auroc(conversations, cache_encodings(TurnPipeline(Bundle.load()))):
            misses.append(f"AUROC {TARGET_AUROC}")
    sys.exit(f"Missed: {' and '.join(misses)}." if misses else 0)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
