"""Fits a helpfulness model: the best regressor on the cues, blended with the linear features."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from wakeful_models.core.arrays import Floats
from wakeful_models.encoder.runtime import Encoder
from wakeful_models.helpfulness.cues import SPEAKERS, SYNCHRONY, CueExtractor
from wakeful_models.helpfulness.lexicon import Lexicon, WordLists
from wakeful_models.helpfulness.linear_features import LinearFeatureModel
from wakeful_models.helpfulness.model import HelpfulnessMetadata, HelpfulnessModel
from wakeful_models.helpfulness.weights import LinearTerms, Weights
from wakeful_models.training.helpfulness import regressors, validation
from wakeful_models.training.helpfulness.linear_features import fit_linear_features
from wakeful_models.training.helpfulness.regressors import FOREST, REGRESSORS, Examples, Regression
from wakeful_models.training.helpfulness.sample import Rated, Sample
from wakeful_models.training.helpfulness.topics import find_topics
from wakeful_models.training.helpfulness.word_lists import LISTED_LANGUAGES
from wakeful_models.training.progress import track_progress

ALL_CUES = "all"
SOURCE_SETS = {
    **{source: (source,) for source in (*SPEAKERS, SYNCHRONY)},
    "both speakers": SPEAKERS,
    ALL_CUES: (*SPEAKERS, SYNCHRONY),
}

# Our English lists know 86% of Counsel Chat's words, and under 15% of French or Dutch chat.
_COVERED_SHARE = 0.5
_MIN_PER_LANGUAGE = 10
# Prior coefficients: the regressor's, then each linear feature's.
_PRIOR_BLEND = np.array([0.6, 0.1, 0.2, 0.4])
_PRIOR_BLEND_SCALE = 0.2


@dataclass(frozen=True)
class Fit:
    """A model, and the out-of-fold scores of each variant tried."""

    model: HelpfulnessModel
    scores: Floats
    by_regressor: dict[str, dict[str, Floats]]
    """Keyed by regressor name, then by cue source set."""
    by_cue_count: dict[int, Floats]


def build_usable_sample(source_name: str, rated: Sequence[Rated], lists: WordLists) -> Sample:
    """Drop unrateable conversations. Language support is inferred from word list coverage."""
    lexicon, shares = Lexicon(lists), defaultdict(list)
    for item in rated:
        if item.language not in (None, *LISTED_LANGUAGES) and item.exchange.seeker.words:
            shares[item.language].append(lexicon.compute_coverage(item.exchange.seeker.words))
    covered = {*LISTED_LANGUAGES} | {
        language
        for language, item in shares.items()
        if len(item) >= _MIN_PER_LANGUAGE and np.mean(item) >= _COVERED_SHARE
    }
    return Sample.from_rated(
        source_name, ((item, item.exchange.find_problem(item.language, covered)) for item in rated)
    )


def build_examples(sample: Sample, extractor: CueExtractor) -> Examples:
    rows = np.array([extractor.extract_cues(rated.exchange) for rated in sample.rated])
    return Examples(rows, sample.targets, sample.weights)


def fit_model(sample: Sample, lists: WordLists, encoder: Encoder) -> Fit:
    topics = find_topics(sample, Lexicon(lists), encoder)
    extractor = CueExtractor(lists, topics)
    examples = build_examples(sample, extractor)
    by_regressor = _compare_regressors(sample, examples, extractor)
    name = validation.select_best(
        sample, {name: by_source[ALL_CUES] for name, by_source in by_regressor.items()}
    )
    columns, scores = np.arange(len(extractor.cues)), by_regressor[name][ALL_CUES]
    by_cue_count = validation.validate_selection(sample, examples)
    by_cue_count[len(columns)] = by_regressor[FOREST][ALL_CUES]
    count = validation.select_best(sample, by_cue_count)
    if validation.select_best(sample, {False: scores, True: by_cue_count[count]}):
        name, scores = FOREST, by_cue_count[count]
        columns = np.asarray(validation.rank_cues(examples)[:count])
    regression = regressors.fit_regressor(name, examples, columns, regressors.FINAL_TREES)

    linear_features, feature_values = fit_linear_features(sample)
    mean = float(np.average(sample.targets, weights=sample.weights))
    components = np.column_stack([scores - mean, feature_values])
    blend = _fit_blend(sample, components, mean)
    languages = Counter(rated.language for rated in sample.rated if rated.language)
    sessions = sum(rated.exchange.is_session for rated in sample.rated)
    metadata = HelpfulnessMetadata(
        encoder=encoder.fingerprint,
        regressor=name,
        intercept=mean + blend[0] * (regression.intercept - mean),
        label_range=(float(sample.labels.min()), float(sample.labels.max())),
        covered_languages=sorted({*LISTED_LANGUAGES, *languages}),
        learnt_languages=sorted(k for k, n in languages.items() if n >= _MIN_PER_LANGUAGE),
        learnt_from_sessions=2 * sessions > len(sample.rated),
        topics=topics,
        word_lists=lists,
    )
    model = HelpfulnessModel(
        metadata, extractor, _build_weights(sample, regression, linear_features, blend)
    )
    blended = np.clip(mean + components @ blend, *metadata.label_range)
    return Fit(model, blended, by_regressor, by_cue_count)


def _compare_regressors(
    sample: Sample, examples: Examples, extractor: CueExtractor
) -> dict[str, dict[str, Floats]]:
    scores: dict[str, dict[str, Floats]] = {name: {} for name in REGRESSORS}
    for title in track_progress(list(SOURCE_SETS), "Comparing the five regressors"):
        columns = np.flatnonzero([cue.source in SOURCE_SETS[title] for cue in extractor.cues])
        for name, by_source in scores.items():
            by_source[title] = validation.validate(name, sample, examples, columns)
    return scores


def _fit_blend(sample: Sample, components: Floats, mean: float) -> Floats:
    """Fit non-negative least squares on out-of-fold scores, regularised towards `_PRIOR_BLEND`."""
    roots, prior_weight = np.sqrt(sample.weights), sample.targets.std() / _PRIOR_BLEND_SCALE
    design = np.vstack([components * roots[:, None], prior_weight * np.eye(len(_PRIOR_BLEND))])
    targets = np.concatenate([(sample.targets - mean) * roots, prior_weight * _PRIOR_BLEND])
    return np.asarray(nnls(design, targets)[0])


def _build_weights(
    sample: Sample, regression: Regression, linear_features: LinearFeatureModel, blend: Floats
) -> Weights:
    feature_values = np.array(
        [linear_features.extract_features(rated.exchange) for rated in sample.rated]
    )
    cues, feature_terms = (
        regression.line,
        regressors.build_zero_line(feature_values, sample.weights),
    )
    line = LinearTerms(
        slopes=np.concatenate([blend[0] * cues.slopes, blend[1:]]),
        means=np.concatenate([cues.means, feature_terms.means]),
        lowest=np.concatenate([cues.lowest, feature_terms.lowest]),
        highest=np.concatenate([cues.highest, feature_terms.highest]),
    )
    return Weights(line, regressors.scale_leaves(regression.forest, blend[0]), linear_features)
