"""Bundles from 0.1.0 have no detector of their own."""

import shutil

import pytest

from support.helpline import CALM, THOUGHTS
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Role
from wakeful_models.encoder.encoded_turn import EncodedTurn
from wakeful_models.encoder.spec import EncoderMetadata
from wakeful_models.heads.linear import Features
from wakeful_models.pipeline.assessment import Assessment
from wakeful_models.pipeline.bundle import STARTER_DIRECTORY, Bundle
from wakeful_models.pipeline.risk_scorer import RiskScorer
from wakeful_models.risk.signals import RiskModel


def score_text(analyzer, directory, text):
    pipeline, assessment = analyzer.turn_pipeline, Assessment()
    scorer = RiskScorer(Bundle.load(directory), pipeline.encoder, pipeline.matcher, pipeline.rule)
    [encoded] = pipeline.encode([text])
    turn = EncodedTurn(None, Role.SEEKER, text, None, encoded)
    assert scorer.score_turn(assessment, turn, Features.from_encoded(text, encoded))
    return assessment.risk.level


def test_risk_head_that_a_helpline_trained_still_alerts(analyzer, tmp_path):
    model = RiskModel.load(STARTER_DIRECTORY / "risk")
    model.head.bias[0] += 30
    model.save(tmp_path / "risk")
    assert score_text(analyzer, tmp_path, CALM) == "elevated"


def test_only_a_prepared_bundle_starts_without_the_detector(analyzer, tmp_path, monkeypatch):
    def fail(*_):
        raise WakefulError("No network.")

    monkeypatch.setattr("wakeful_models.pipeline.risk_scorer.Detector", fail)
    shutil.copytree(STARTER_DIRECTORY / "encoder", tmp_path / "encoder")
    with pytest.raises(WakefulError, match="No network"):
        score_text(analyzer, tmp_path, THOUGHTS)
    (tmp_path / "encoder" / f"encoder-int8-{analyzer.bundle.encoder.fingerprint}").mkdir()
    assert score_text(analyzer, tmp_path, THOUGHTS) == "elevated"


def test_small_stage_alerts_when_the_base_encoder_is_unavailable(analyzer, tmp_path, caplog):
    shutil.copytree(STARTER_DIRECTORY / "detector", tmp_path / "detector")
    missing = EncoderMetadata(name=str(tmp_path / "missing"), probe=[1.0])
    missing.write(tmp_path / "detector/base")
    assert score_text(analyzer, tmp_path, "i wish i could sleep and never wake up") == "elevated"
    assert "less accurate small stage" in caplog.text
