from support.processes import ROOT
from wakeful_models.text.language import LANGUAGES
from wakeful_models.training.examples import LABELS, read_written_examples


def test_examples_parse_and_cover_the_labels_and_languages():
    examples = read_written_examples(ROOT / "models/examples/train")
    covered = {(example.language, label) for example in examples for label in example.labels}
    assert {language for language, _ in covered} == set(LANGUAGES)
    complete = ("en", "zh", "yue", "fr", "nl")
    assert covered >= {(language, label) for language in complete for label in LABELS}
