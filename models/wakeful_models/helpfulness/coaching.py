"""Explains one rating by its cues' SHAP values. Not for the serving path: it imports shap."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from pydantic import Field

from wakeful_models.core.arrays import Floats
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.heads.predictor import Unavailable
from wakeful_models.helpfulness.cues import Cue
from wakeful_models.helpfulness.linear_features import LINEAR_FEATURES
from wakeful_models.helpfulness.model import Helpfulness, HelpfulnessModel
from wakeful_models.helpfulness.shapley import ForestExplainer
from wakeful_models.helpfulness.speech import Exchange, iter_replies
from wakeful_models.helpfulness.styles import STYLES
from wakeful_models.text.chinese import Segmenter

_MAX_NAMED_CUES = 5
_DECIMAL_PLACES = 5


class Explanation(Helpfulness):
    base: float = Field(description="The average score, to which the SHAP values add.")
    raised_by: list[str] = Field(description="The counselor's and synchrony cues that added most.")
    lowered_by: list[str]
    styles: dict[str, float]
    by_source: dict[str, float]
    by_type: dict[str, float]
    shap: dict[str, float] = Field(description="For each cue that the model uses.")
    values: dict[str, float] = Field(description="Those cues as measured. Rates are per 100 words.")


class Coach:
    def __init__(self, model: HelpfulnessModel, segmenter: Segmenter) -> None:
        self._model, self._segmenter = model, segmenter
        line, forest = model.weights.line, model.weights.forest
        self._forest = ForestExplainer(forest)
        self._columns = np.union1d(np.flatnonzero(line.slopes), forest.used_columns)
        cues = model.cues
        self.cues = [cues[column] for column in self._columns]
        self._names = [cue.name for cue in self.cues]

    def explain(
        self, turns: Sequence[EncodedTurn], language: str | None
    ) -> Explanation | Unavailable:
        exchange = Exchange.from_turns(turns, self._segmenter)
        language = exchange.resolve_language(language)
        if reason := self._model.get_unavailable_reason(exchange, language):
            return Unavailable(reason)
        return self.explain_exchange(exchange, language)

    def explain_replies(
        self, turns: Sequence[EncodedTurn], language: str | None
    ) -> dict[int, Explanation | Unavailable]:
        """Explain each reply with only the seeker turns it answers, keyed by first turn index."""
        # Detect the language on the whole session, as one reply may be too short.
        language = Exchange.from_turns(turns, self._segmenter).resolve_language(language)
        return {
            index: self.explain(reply_turns, language) for index, reply_turns in iter_replies(turns)
        }

    def explain_exchange(self, exchange: Exchange, language: str | None) -> Explanation:
        row = self._model.extract_features(exchange)
        effects = (
            self._model.weights.line.compute_effects(row)
            + self._forest.compute_values(row[None])[0]
        )
        shap = self._name_columns(effects)
        # Seeker cues and linear features are not actionable for a counselor.
        actionable = [
            c.name for c in self.cues if c.source != "seeker" and c not in LINEAR_FEATURES
        ]
        ranked = sorted(actionable, key=shap.__getitem__)
        return Explanation(
            **dict(self._model.rate_exchange(exchange, language)),
            base=round(self._model.metadata.intercept + self._forest.base, _DECIMAL_PLACES),
            raised_by=[name for name in reversed(ranked[-_MAX_NAMED_CUES:]) if shap[name] > 0],
            lowered_by=[name for name in ranked[:_MAX_NAMED_CUES] if shap[name] < 0],
            styles={
                style: round(sum(shap.get(name, 0) for name in sorted(names)), _DECIMAL_PLACES)
                for style, names in STYLES.items()
            },
            by_source=self._sum_by(shap, lambda cue: cue.source),
            by_type=self._sum_by(shap, lambda cue: cue.group),
            shap=shap,
            values=self._name_columns(row),
        )

    def _name_columns(self, row: Floats) -> dict[str, float]:
        values = row[self._columns].astype(float).round(_DECIMAL_PLACES).tolist()
        return dict(zip(self._names, values, strict=True))

    def _sum_by(self, shap: dict[str, float], key: Callable[[Cue], str]) -> dict[str, float]:
        sums: dict[str, float] = defaultdict(float)
        for cue in self.cues:
            sums[key(cue)] += shap[cue.name]
        return {name: round(total, _DECIMAL_PLACES) for name, total in sums.items()}
