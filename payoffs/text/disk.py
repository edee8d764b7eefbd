"""Text from the disk however it was saved, and files written whole or not at all."""

import difflib
import os
import re
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, TypeAlias, cast

from payoffs.text.errors import OptionName, SizeupError, within
from payoffs.text.spelling import plain, quote

AnyPath: TypeAlias = str | os.PathLike[str]

MOST_BYTES = 10 * 2**20
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030"),
)
_ABANDONED_AFTER = 60  # seconds; a younger draft may be another writer's

# What no report may replace, by its ending or by what it holds. A damaged one counts too.
_KEPT_ENDINGS = {".gcs": "a sheet", ".gca4": "a sheet", ".gca5": "a sheet", ".toml": "a campaign"}
_KEPT_CONTENTS = {
    r'(?is)\A\s*[{/](?=.*"format"\s*:).*"(command|turns)"\s*:': "a fight log",
    r'(?is)\A\s*[{/].*"attr_id"': "a sheet",
    (
        r"(?i)\A(\s*+#.*+)*+\s*+"  # its first line after any comments
        r"((format|contest|preset) *=|\[(rules|fighters|styles|effects)\b)"
    ): "a campaign",
}
_reports: ContextVar[Mapping[OptionName, AnyPath]] = ContextVar("reports")


def path_text(path: object) -> str:
    """A path as text. Refuses what is no path."""
    if isinstance(path, str | os.PathLike) and isinstance(text := os.fspath(path), str):
        return text
    raise SizeupError(f"{quote(repr(path))} is not the path of a file.")


def named(path: AnyPath) -> str:
    """A path as a message shows it."""
    name = plain(path_text(path)) or "''"
    return name if len(name) <= 200 else f"...{name[-197:]}"


def same_file(one: AnyPath, other: AnyPath) -> bool:
    """Whether two paths lead to one file, which need not exist yet."""
    one, other = os.path.expanduser(one), os.path.expanduser(other)
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
    except ValueError:  # a null character, which no path has
        return False


def read_text(path: AnyPath) -> str:
    """A file's text, with `\\n` line ends; `-` is stdin. Errors start with its name."""
    with within(named(path)):
        text = _decode(_read_bytes(os.path.expanduser(path)))
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    fenced = re.fullmatch(r"```\w*(\n.*\n)```\s*", text, re.DOTALL)  # as pasted from a page
    return fenced[1] if fenced else text


def _read_bytes(path: str) -> bytes:
    if path == "-" and sys.stdin is None:
        raise SizeupError("there is no input to read.")
    if os.path.isdir(path):
        raise SizeupError("this is a folder, not a file.")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            content = file.read(MOST_BYTES + 1)  # a pipe or a device does not know its size
            option = _report_over(file)
    except (FileNotFoundError, NotADirectoryError):
        raise SizeupError(f"no such file.{_suggestion(Path(path))}") from None
    except (OSError, ValueError) as error:
        raise SizeupError(f"cannot read it: {_reason(error)}.") from None
    if option:
        raise SizeupError(option, " would write a report over this input. Give another name.")
    if len(content) > MOST_BYTES:
        raise SizeupError(f"the file is over the limit of {MOST_BYTES // 2**20} MB.")
    return content


def _suggestion(missing: Path) -> str:
    try:
        names = {name.casefold(): name for name in sorted(os.listdir(missing.parent))}
    except OSError:
        return f" There is no folder '{named(missing.parent)}' to look in."
    close = difflib.get_close_matches(missing.name.casefold(), names, n=1, cutoff=0.66)
    return f" Did you mean '{named(missing.parent / names[close[0]])}'?" if close else ""


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def _decode(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=MOST_BYTES)
    with suppress(UnicodeDecodeError):
        if found["encoding"] and not content.startswith(b"{\\rtf"):
            return content.decode(found["encoding"])
    raise SizeupError(
        "this is not plain text, or it is damaged. Save a workbook as CSV, and a document or rich"
        " text as UTF-8 text."
    )


@contextmanager
def writing_reports(reports: Mapping[OptionName, AnyPath]) -> Iterator[None]:
    """Do work that ends by writing these files, each given with the option that names it.

    One that is a log, a campaign or a sheet is refused at once, and any other when it is read.
    """
    for option, path in reports.items():
        if kind := _kept_as(os.path.expanduser(path)):
            raise SizeupError(
                option, f" would write a report over {named(path)}, {kind}. Give another name."
            )
    token = _reports.set(reports)
    try:
        yield
    finally:
        _reports.reset(token)


def awaits_report(path: AnyPath) -> bool:
    """Whether the work in hand will end by writing a report at a path."""
    return any(same_file(path, report) for report in _reports.get({}).values())


def _kept_as(path: str) -> str | None:
    """What a file is, if no report may replace it."""
    if not os.path.isfile(path):
        return None
    for spelling in (path, os.path.realpath(path)):
        if kind := _KEPT_ENDINGS.get(Path(spelling).suffix.lower()):
            return kind
    try:
        text = read_text(path)
    except SizeupError:
        return None
    return next((kind for sign, kind in _KEPT_CONTENTS.items() if re.search(sign, text)), None)


def _report_over(file: BinaryIO) -> OptionName | None:
    """The option whose report would replace an open file, if there is one."""
    for option, path in _reports.get({}).items():
        target = os.path.expanduser(path)
        with suppress(OSError):  # a stream in memory has no number
            if os.path.isfile(target) and os.path.samestat(os.stat(target), os.stat(file.fileno())):
                return option
    return None


def write_whole(path: AnyPath, content: str | bytes, *, replace: bool = True) -> None:
    """Write a file so that a kill at any moment leaves the old content or the new."""
    payload = content.encode(errors="replace") if isinstance(content, str) else content
    with within(named(path)):
        target = Path(os.path.expanduser(path))
        if not replace and os.path.lexists(target):
            raise SizeupError("it already exists. Move it, or choose another name.")
        if not os.path.isdir(target.parent):
            raise SizeupError(f"there is no folder '{named(target.parent)}' to write in.")
        try:
            _write(target, payload)
        except BrokenPipeError:
            raise  # the reader has left, which is nobody's mistake
        except (OSError, ValueError) as error:
            raise SizeupError(f"cannot write it: {_reason(error)}.") from None


def _write(target: Path, payload: bytes) -> None:
    import safer

    if target.exists() and not target.is_file():
        target.write_bytes(payload)  # a pipe or a device must be fed, not swapped for a file
        return
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only")
    folder = target.resolve().parent
    draft = folder / f".sizeup-{os.urandom(8).hex()}.tmp"
    with safer.open(target, "wb", temp_file=draft) as file:
        file.write(payload)
        file.flush()
        os.fsync(cast(BinaryIO, file).fileno())
    for left_by_a_kill in folder.glob(".sizeup-*.tmp"):
        with suppress(OSError):
            if time.time() - left_by_a_kill.stat().st_mtime > _ABANDONED_AFTER:
                left_by_a_kill.unlink()
