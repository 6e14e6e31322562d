from wakeful_models.core.records import Priority, Role
from wakeful_models.heads.linear import Features
from wakeful_models.tags.model import TagModel, TagTotals
from wakeful_models.training.dialogue_tags import refine_starter_tags
from wakeful_models.training.dialogues import Dialogue, DialogueTurn


def test_refinement_learns_from_chats_and_keeps_the_pooling_of_single_posts(
    analyzer, tmp_path, monkeypatch
):
    monkeypatch.setattr("wakeful_models.training.logistic._MAX_ITERATIONS", 8)
    labels_by_text = {"the blue tram left": {"grief"}, "I fixed my bicycle": set()}
    turns = [
        DialogueTurn(Role.SEEKER, f"{text} on day {day}", frozenset(labels))
        for text, labels in labels_by_text.items()
        for day in range(15)
    ]
    original, encoder = analyzer.bundle.tags, analyzer.turn_pipeline.encoder
    original.save(tmp_path)
    refine_starter_tags(tmp_path, [Dialogue([turn] * 2, "en", "chats") for turn in turns], encoder)
    refined, text = TagModel.load(tmp_path), "the blue tram left"

    def compute_grief_score(model):
        totals, features = TagTotals(), Features.from_encoded(text, *encoder.encode([text]))
        totals.add(model.head.compute_logits(features), features.spans)
        return model.compute_scores(totals, Priority.LOW)["grief"]

    assert compute_grief_score(refined) > 2 * compute_grief_score(original)
    for actual, expected in zip(refined.metadata.pooling, original.metadata.pooling, strict=True):
        assert actual[:3] + actual[6:] == expected[:3] + expected[6:]
