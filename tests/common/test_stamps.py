import shutil

import pytest

from tss.common.stamps import all_unchanged, stamp, watched


@pytest.fixture(params=[2, 20], ids=["by path", "by folder"])
def files(request, tmp_path):
    paths = [tmp_path / "skills" / f"é {n}" / "SKILL.md" for n in range(request.param)]
    for path in [*paths, tmp_path / "settings.json"]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("one")
    return [tmp_path / "settings.json", *paths]


def edit(path):
    path.write_text("three")


def replace_the_folder(path):
    old = path.parents[1].rename(path.parents[2] / "old")
    shutil.copytree(old, path.parents[1])


def put_a_file_in_the_folders_place(path):
    shutil.rmtree(path.parents[1])
    path.parents[1].write_text("")


@pytest.mark.parametrize(
    "change",
    [
        edit,
        lambda path: edit(path.parents[2] / "settings.json"),
        lambda path: path.unlink(),
        lambda path: shutil.rmtree(path.parents[1]),
        replace_the_folder,
        put_a_file_in_the_folders_place,
    ],
)
def test_any_change_shows(files, change):
    groups = watched({str(path): stamp(str(path)) for path in files}, {})
    assert all_unchanged(groups)
    change(files[-1])
    assert not all_unchanged(groups)


def test_nothing_watched_is_unchanged():
    assert all_unchanged(watched({}, {}))
