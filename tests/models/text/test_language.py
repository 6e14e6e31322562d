import numpy as np
import pytest

from wakeful_models.text import language


@pytest.mark.parametrize(
    ("text", "code"),
    [("ando nervioso x la chamba nueva", "es"), ("眠れなくてつらいです", "ja")],
)
def test_language_is_supported(analyze_turns, text, code):
    result = analyze_turns(text).language
    assert (result.code, result.status) == (code, "supported")


def test_truncated_cache_is_rebuilt_and_an_unwritable_one_is_not_needed(tmp_path, monkeypatch):
    monkeypatch.setenv("WAKEFUL_CACHE_DIR", str(tmp_path))
    expected = language._load_tables()["pc"]
    [path] = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:1_000])
    np.testing.assert_array_equal(language._load_tables()["pc"], expected)
    assert path.stat().st_size > 1_000
    monkeypatch.setenv("WAKEFUL_CACHE_DIR", str(path / "not-a-directory"))
    np.testing.assert_array_equal(language._load_tables()["pc"], expected)
