"""Turning bytes into text. Python decodes UTF-8; for what is not, chardet names the code page and ftfy mends the rest.

Both libraries are imported only when a file needs them.
"""

import codecs
import re
import warnings

from ecrf.errors import EcrfError, EcrfWarning, InputError

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# With all that it knows, chardet misreads short texts. The last two include Shift JIS and GBK.
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp932", "gb18030")
_PRIORS = {"cp1252": 1.1}  # It is much the commonest, and on a few accents chardet nearly ties it with cp1250.
# chardet reads only the start of what it is given, so it is given the bytes outside ASCII, with some text around them.
_AROUND_NON_ASCII = rb"[^\n\x80-\xff]{0,100}+(?:[\x80-\xff][^\n\x80-\xff]{0,100}+)++"
_ASCII_RUN = rb"[\t\n\r -~]{20,}+"
_MARKED_UTF16 = rb"\xff\xfe(?:[\t\n\r -~]\0){4}|\xfe\xff(?:\0[\t\n\r -~]){4}"
_SAMPLE_BYTES = 1 << 14
_STRAY_BYTE = r"[\udc80-\udcff]"  # as the error handler "surrogateescape" gives it


def check_encoding(encoding: str) -> None:
    """Raise `EcrfError` unless `encoding` names a text encoding."""
    try:
        "".encode(encoding)  # unlike codecs.lookup, this refuses codecs that are not for text
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; use a name such as utf-8, cp1251 or shift_jis") from None


def make_decoder(
    head: bytes, encoding: str | None, name: str, remedy: str = "give --encoding"
) -> "_NamedDecoder | _DetectingDecoder":
    """Return an incremental decoder for the file `name`, which starts with `head`.

    If the decoder has to guess, it warns, and `remedy` says how to overrule it.
    """
    if encoding is not None:
        return _NamedDecoder(encoding, name)
    return _MarkedDecoder(name) if head.startswith(UTF16_MARKS) else _DetectingDecoder(name, remedy)


def _mixed_error(name: str) -> EcrfError:
    return InputError(f"{name}: only part of it is UTF-16, as when files are joined; give the files separately")


def _warn(message: str) -> None:
    warnings.warn(message, EcrfWarning, stacklevel=1)


class _NamedDecoder:
    """Decodes a known encoding. Bytes that it does not allow become U+FFFD, with one warning."""

    def __init__(self, encoding: str, name: str) -> None:
        check_encoding(encoding)
        self._decoder = codecs.getincrementaldecoder(encoding)()
        self._fault = f"{name}: not all of it is valid {encoding}"

    def decode(self, data: bytes, final: bool = False) -> str:
        state = self._decoder.getstate()
        try:
            return self._decoder.decode(data, final)
        except UnicodeError:
            if self._decoder.errors == "replace":  # as for UTF-16 without a byte-order mark
                raise InputError(f"{self._fault}; save it as UTF-8, or name its encoding with --encoding") from None
        self._decoder.setstate(state)
        self._decoder.errors = "replace"
        text = self.decode(data, final)
        _warn(f"{self._fault}; what is not was read as \ufffd")
        return text


class _MarkedDecoder(_NamedDecoder):
    """Decodes a file that has UTF-16's byte-order mark. Lines of another encoding would pass for Chinese in it."""

    def __init__(self, name: str) -> None:
        super().__init__("utf-16", name)
        self._name = name

    def decode(self, data: bytes, final: bool = False) -> str:
        for run in re.findall(_ASCII_RUN, data):
            # Most kana are two such bytes too, of which one is "0".
            if b"\n" in run and run.count(b" ") + run.count(b",") > 1 and run.count(b"0") * 5 < len(run):
                raise _mixed_error(self._name)
        return super().decode(data, final)


class _DetectingDecoder(codecs.BufferedIncrementalDecoder):
    """Decodes each chunk as UTF-8, or else in the code page that chardet finds."""

    def __init__(self, name: str, remedy: str) -> None:
        super().__init__()
        self._name, self._remedy = name, remedy
        self._sample = b""
        self._code_page: str | None = None
        self._has_stray_bytes = False

    def _buffer_decode(self, data: bytes, errors: str, final: bool) -> tuple[str, int]:  # type: ignore[override]
        """Return the text, and how many bytes it took. The others start a character that ends in the next chunk."""
        try:
            return codecs.utf_8_decode(data, "strict", final)
        except UnicodeDecodeError:
            if re.search(_MARKED_UTF16, data):
                raise _mixed_error(self._name) from None
            text, used = codecs.utf_8_decode(data, "surrogateescape", final)
        # For one stray byte chardet rules UTF-8 out, and ftfy then restores Western text at best. So they are asked
        # only if such bytes outnumber the sound characters outside ASCII, and are more than one.
        stray = len(text) - len(data[:used].decode("utf-8", "ignore"))
        sound = len(text) - len(text.encode("ascii", "ignore")) - stray
        if stray > sound and (stray > 1 or self._code_page):
            return self._decode_code_page(data, final, has_utf8=sound > 0)
        return self._replace_stray_bytes(text), used

    def _replace_stray_bytes(self, text: str) -> str:
        """Read each stray byte as Windows-1252, from which most were pasted."""
        mended = re.sub(_STRAY_BYTE, lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace"), text)
        if not self._has_stray_bytes and (first := re.search(_STRAY_BYTE, text)):
            self._has_stray_bytes = True
            place = " ".join(mended[max(first.start() - 20, 0) : first.end() + 20].split())
            _warn(f"{self._name}: some bytes are not UTF-8, so they were read as cp1252; check the first, in {place!r}")
        return mended

    def _decode_code_page(self, data: bytes, final: bool, *, has_utf8: bool) -> tuple[str, int]:
        """Decode a chunk in its code page. ftfy, which is slow, restores any UTF-8 that was pasted into it."""
        import chardet
        import ftfy

        previous = self._code_page
        if len(self._sample) < _SAMPLE_BYTES:  # A guess from the first few accents must not settle a long file.
            lines = b"\n".join(line for line in data.split(b"\n") if not line.isascii())  # The pattern is slow.
            self._sample += b"\n" * bool(self._sample) + b"\n".join(re.findall(_AROUND_NON_ASCII, lines))
            guesses = chardet.detect_all(self._sample, True, include_encodings=_CODE_PAGES, compat_names=False)
            guess = max(guesses, key=lambda each: each["confidence"] * _PRIORS.get(each["encoding"] or "", 1.0))
            self._code_page = guess["encoding"]  # None for binary data, which the readers refuse
        if self._code_page not in (None, previous):
            _warn(f"{self._name}: not UTF-8, so read as {self._code_page}; if letters look wrong, {self._remedy}")
        decoder = codecs.getincrementaldecoder(self._code_page or "cp1252")("replace")
        text = decoder.decode(data, final)
        return ftfy.fix_encoding(text) if has_utf8 else text, len(data) - len(decoder.getstate()[0])
