"""Generated files say what their sources say."""

from scripts.generate import pages


def test_the_generated_pages_are_current():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "run `python scripts/generate.py`"
