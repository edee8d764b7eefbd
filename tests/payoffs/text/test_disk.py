import os
import threading

import pytest

from payoffs.text.disk import MOST_BYTES, read_text, write_whole
from payoffs.text.errors import SizeupError

TEXT = "name = “Zoë”\nskill = 13\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and modes")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_way_of_saving_gives_the_same_text(tmp_path, encoding, line_end):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04\x14\x00", "workbook.*CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not plain text"),
        (b"{\\rtf1 hello}", "rich text"),
        ("abc".encode("utf-16")[:-1], "damaged"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(SizeupError, match=f"a.csv: .*{message}"):
        read_text(tmp_path / "a.csv")


def test_a_code_fence_is_dropped_and_lines_keep_their_numbers(tmp_path):
    write_whole(tmp_path / "a", f"```toml\n{TEXT}```\n")
    assert read_text(tmp_path / "a") == "\n" + TEXT


def test_the_size_limit_is_exact(tmp_path):
    (tmp_path / "a").write_bytes(b"x" * MOST_BYTES)
    assert len(read_text(tmp_path / "a")) == MOST_BYTES
    (tmp_path / "a").write_bytes(b"x" * (MOST_BYTES + 1))
    with pytest.raises(SizeupError, match="limit of 10 MB"):
        read_text(tmp_path / "a")


@posix
def test_the_limit_holds_for_a_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    feeder = threading.Thread(target=write_whole, args=(pipe, b"x" * (MOST_BYTES + 1)))
    feeder.start()
    with pytest.raises(SizeupError, match="limit of 10 MB"):
        read_text(pipe)
    feeder.join()
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Sorra.gcs", "no such file. Did you mean '.*sora.gcs'"),
        ("zzzzzz", r"no such file\.$"),
        ("npcs/sora.gcs", "no folder '.*npcs'"),
        (".", "a folder"),
        ("a\0b", "cannot read"),
        ("x" * 5000, "cannot read|no such file"),
    ],
    ids=lambda value: value[:12],
)
def test_a_wrong_name_says_what_is_wrong(tmp_path, name, message):
    (tmp_path / "sora.gcs").touch()
    with pytest.raises(SizeupError, match=message):
        read_text(tmp_path / name)


def test_writing_replaces_only_when_allowed(tmp_path):
    write_whole(tmp_path / "a", "old", replace=False)
    write_whole(tmp_path / "a", TEXT)
    with pytest.raises(SizeupError, match="already exists"):
        write_whole(tmp_path / "a", "new", replace=False)
    assert (tmp_path / "a").read_bytes() == TEXT.encode()
    assert os.listdir(tmp_path) == ["a"]


@pytest.mark.parametrize(
    ("mishap", "raised"),
    [(OSError(28, "No space left"), SizeupError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch, mishap, raised):
    def fail(_):
        raise mishap

    write_whole(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_whole(tmp_path / "a", "new")
    assert os.listdir(tmp_path) == ["a"]
    assert read_text(tmp_path / "a") == "old"


@posix
def test_a_new_file_has_the_usual_permissions(tmp_path):
    write_whole(tmp_path / "ours", "")
    (tmp_path / "usual").touch()
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_writing_to_a_wrong_place(tmp_path):
    with pytest.raises(SizeupError, match=r"no folder '.*cards'"):
        write_whole(tmp_path / "cards" / "a", "")
    with pytest.raises(SizeupError, match="cannot write"):
        write_whole(tmp_path, "")


@posix
def test_links_and_permissions_survive(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_whole(tmp_path / "link", "new")
    assert read_text(tmp_path / "real") == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_the_next_write_clears_what_a_kill_left(tmp_path):
    (tmp_path / ".sizeup-0123456789abcdef.tmp").write_text("half")
    os.utime(tmp_path / ".sizeup-0123456789abcdef.tmp", (0, 0))
    (tmp_path / "mine.tmp").touch()
    write_whole(tmp_path / "a", "new")
    assert sorted(os.listdir(tmp_path)) == ["a", "mine.tmp"]


@pytest.mark.parametrize("replace", [True, False])
def test_two_writers_in_one_folder_both_finish(tmp_path, monkeypatch, replace):
    def meanwhile(_):
        monkeypatch.undo()
        write_whole(tmp_path / "b", "theirs")

    monkeypatch.setattr(os, "fsync", meanwhile)
    write_whole(tmp_path / "a", "ours", replace=replace)
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {"a": "ours", "b": "theirs"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["5", "0;½\n7;7\n", ";José\nMüller;\u22123\n", "龍,1\n", ""])
def test_a_short_file_is_not_garbled(tmp_path, encoding, text):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize("text", ["ß\t", "José,1\n2,3"])
def test_windows_text_is_not_taken_for_unicode(tmp_path, text):
    (tmp_path / "m.csv").write_bytes(text.encode("cp1252"))
    assert read_text(tmp_path / "m.csv") == text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Иван Грозный", "cp1251"),
        ("Jiří Dvořák", "cp1250"),
        ("Françoise Müller", "cp1252"),
        ("宮本むさし", "cp932"),
        ("少林寺的和尚", "gb18030"),
    ],
)
def test_names_keep_their_letters(tmp_path, name, encoding):
    text = f'[fighters.boss]\nname = "{name}"\nlike = "hard 13"\n'
    (tmp_path / "c.toml").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "c.toml") == text
