import pytest

from support.processes import ROOT
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import DEFAULT_TAGS
from wakeful_models.training.dialogues import WHOLE_CHAT_KIND, read_dialogues

TEXT = "# Heading\n\n- | hi\n> Go on.\ngrief denied | mum died\n\nrisk suicide | a | b\n"


def read_text(directory, text):
    (directory / "en").mkdir(exist_ok=True)
    (directory / "en/chats_1.txt").write_bytes(text.encode())
    return read_dialogues(directory)


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", " \r\n").rstrip()])
def test_blank_lines_separate_dialogues_however_the_file_was_saved(tmp_path, text):
    first, second = read_text(tmp_path, text)
    assert [turn.role for turn in first.turns] == ["seeker", "counselor", "seeker"]
    assert (first.tags, first.language, first.kind) == ({"grief"}, "en", "chats")
    assert [turn.text for turn in second.turns] == ["a | b"]


def test_unknown_label_is_refused_with_its_line(tmp_path):
    with pytest.raises(WakefulError, match=r"chats_1\.txt, line 5"):
        read_text(tmp_path, TEXT.replace("grief", "greif"))


def test_whole_chats_cover_every_tag_in_both_partitions():
    dialogues = read_dialogues(ROOT / "models/examples/dialogues")
    chats = [dialogue for dialogue in dialogues if dialogue.kind == WHOLE_CHAT_KIND]
    for is_held_out in (True, False):
        tags = {tag for chat in chats if chat.is_held_out == is_held_out for tag in chat.tags}
        assert tags == set(DEFAULT_TAGS)
