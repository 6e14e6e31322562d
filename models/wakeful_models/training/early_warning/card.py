"""The model card sections of an early-warning model."""

from pathlib import Path

from sklearn.metrics import roc_auc_score

from wakeful_models.early_warning.blocks import BlockType
from wakeful_models.early_warning.features import FEATURE_NAMES
from wakeful_models.training.early_warning.examples import FEEDBACK
from wakeful_models.training.early_warning.fit import Trained
from wakeful_models.training.early_warning.statistics import ZTest
from wakeful_models.training.model_card import write_model_card


def write_card(directory: Path, trained: Trained, data: str, verdict: str) -> Path:
    """`data` says what it learnt from, and `verdict` whether it is switched on, and why."""
    y_true, counts, metadata = trained.y_true, trained.counts, trained.model.metadata
    s_scores, raised = (
        trained.features[:, FEATURE_NAMES.index("s_score")],
        trained.scores >= metadata.threshold,
    )
    s_score_test = ZTest.from_samples(s_scores[y_true], s_scores[~y_true])
    calm_count = (trained.calm_peaks >= metadata.threshold).sum()
    summary = f"""\
It scores a seeker's latest ten messages for a coming disclosure of suicidal thoughts or self-harm.

{verdict}"""
    data = f"""\
{data}

| Learnt from | Count |
|---|---|
| Disclosure blocks | {counts[BlockType.DISCLOSURE]} |
| Prior blocks | {counts[BlockType.PRIOR]} |
| Other blocks | {counts[BlockType.OTHER]} |
| Windows that a counselor judged | {counts[FEEDBACK]} |
| Words in the network | {len(metadata.to_others)} |"""
    results = f"""\
Prior blocks against other blocks, by five-fold cross-validation that keeps each conversation
whole. The word network needs no labels and is built once for all folds. The threshold was chosen
on these same blocks, so measure on other conversations with `wakeful evaluate early-warning`.

| Measure | Result |
|---|---|
| AUROC | {trained.auroc:.3f} |
| AUROC of the paper's s-score alone | {roc_auc_score(y_true, -s_scores):.3f} |
| Threshold | {metadata.threshold:.3f} |
| Prior blocks raised | {raised[y_true].mean():.1%} |
| Other blocks raised | {raised[~y_true].mean():.1%} |
| Whole calm chats ever raised | {calm_count} of {len(trained.calm_peaks)} |
| Modularity: steps within a block, against random words | {trained.modularity} |
| s-score: prior blocks, against other blocks | {s_score_test} |"""
    limits = """\
It foresees what a seeker may say, not what they may do, and a
quiet signal is no sign of safety. Disclosures are rare, so most raised signals lead to none.

A model that is switched on holds a list of the words that it learnt from. The list has no word
that fewer than three conversations use, and no numbers, web addresses or handles. Guard it as you
guard the transcripts."""
    return write_model_card(
        directory, name="early warning", summary=summary, data=data, results=results, limits=limits
    )
