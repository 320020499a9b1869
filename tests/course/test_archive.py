import io

import pytest

pytest.importorskip("nbgrader")

from classroom import zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.course import archive


@pytest.mark.parametrize(
    ("path", "student", "file", "notes"),
    [
        ("leesam_123_4567_set1.ipynb", "leesam_123", "set1.ipynb", []),
        ("núñezzoë_LATE_123_4567_set1 (2)-1.ipynb", "núñezzoë_123", "set1 (2)-1.ipynb", ["late"]),
        ("lee_sam_late_123_4567_week_1_2_final.ipynb", "lee_sam_123", "week_1_2_final.ipynb", ["late"]),
        ("LATE_anon_aB3xZ_4567_set1.ipynb", "anon_aB3xZ", "set1.ipynb", ["late"]),
        ("leesam_123_text.html", "leesam_123", "text.html", []),
        ("submissions/leesam_123_4567_set1.ipynb", "leesam_123", "set1.ipynb", []),
        ("Lee [Sam]_12_assignsubmission_file/set1.ipynb", "Lee [Sam]_12", "set1.ipynb", []),
        ("Zoe\u0308 O'Neil_12_assignsubmission_file_/work/a_1_2_b.ipynb", "Zoë O'Neil_12", "a_1_2_b.ipynb", []),
        ("李 明_12_assignsubmission_file_set1.ipynb", "李 明_12", "set1.ipynb", []),
        ("Set 1/Participant_12_assignsubmission_onlinetext/onlinetext.html", "Participant_12", "onlinetext.html", []),
        ("ada/set1.ipynb", "ada_set1.ipynb", "set1.ipynb", ["the file's name does not say whose it is"]),
    ],
)
def test_a_file_is_traced_to_its_student(path, student, file, notes):
    (bundle,) = archive.bundles(zipped(io.BytesIO(), {path: "work", f"__MACOSX/._{path}": "", ".DS_Store": ""}))
    assert (bundle.student, [upload.name for upload in bundle.uploads], bundle.notes) == (student, [file], notes)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])  # Windows writes the second when it zips a folder again
def test_accents_survive_a_zip_that_does_not_declare_its_encoding(encoding):
    name = "zoë".encode(encoding)
    blank = "?" * len(name)
    data = zipped(io.BytesIO(), {f"{blank}_1_2_a.ipynb": "work", "ada_3_4_a.ipynb": "work"}).getvalue()
    data = data.replace(f"{blank}_1_2".encode(), name + b"_1_2")
    assert [bundle.student for bundle in archive.bundles(io.BytesIO(data))] == ["zoë_1", "ada_3"]


def test_a_bad_file_costs_only_itself(monkeypatch):
    monkeypatch.setattr(archive, "MOST_MEGABYTES", 1)
    files = {"a_1_1_a.ipynb": "spoil me", "b_2_2_b.csv": "0" * 10**6 + "0", "b_2_3_b.ipynb": "work", "c_3_4_c.zip": "?"}
    data = zipped(io.BytesIO(), files).getvalue().replace(b"spoil me", b"spoilt!!")
    damaged, large, false_zip = archive.bundles(io.BytesIO(data))
    assert damaged.notes == ["a.ipynb could not be unpacked"]
    assert large.notes == ["b.csv was left out, since the submission is over 1 MB"]
    assert [upload.data for upload in large.uploads] == [b"work"]
    assert false_zip.notes == ["c.zip could not be unpacked"]


def test_a_students_own_zip_gives_up_the_notebook_and_its_neighbours():
    names = ["work/env/lib/random.py", "work/helper.py", "work/a.ipynb", "work/.ipynb_checkpoints/a-checkpoint.ipynb"]
    own = zipped(io.BytesIO(), dict.fromkeys(names, "text")).getvalue()
    (bundle,) = archive.bundles(zipped(io.BytesIO(), {"ada_1_2_work.zip": own}))
    assert [upload.name for upload in bundle.uploads] == ["work.zip", "a.ipynb", "helper.py"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["..", "/", "\\", "C:", ".", " ", "é" * 150, "_1_2_", "_assignsubmission_file"])))
def test_no_path_gives_a_name_that_leaves_its_folder(parts):
    (bundle,) = archive.bundles(zipped(io.BytesIO(), {"".join(parts) + "x": "work"}))
    assert bundle.uploads or "leaves the folder" in bundle.notes[-1]
    for name in [bundle.student, *(upload.name for upload in bundle.uploads)]:
        assert name[0] != "."
        assert not set(name) & set("/\\:")
        assert len(name.encode()) < 255
