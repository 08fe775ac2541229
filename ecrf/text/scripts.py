"""Recognises Chinese, Japanese and Korean letters. A regular expression for them takes 3 ms to compile."""


def is_cjk(character: str) -> bool:
    """Whether a character is kana, a Chinese character or a Hangul syllable."""
    return "\u3040" <= character <= "\u30ff" or "\u3400" <= character <= "\u9fff" or "\uac00" <= character <= "\ud7af"


def has_cjk(text: str) -> bool:
    """Whether a text has Chinese, Japanese or Korean letters."""
    return not text.isascii() and max(text) >= "\u3040" and any(map(is_cjk, text))
