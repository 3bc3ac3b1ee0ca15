"""A damaged file is refused, and a run that fails or dies leaves nothing that could mislead or leak."""

import resource
import signal
import subprocess
import sys

import anndata as ad
import h5py
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncometric import InputError, MetricClassifier, load_model, store
from synthetic import BASE, BASE_LABELS, QUERY, run, write

BLOCK = 4096


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.h5ad"
    MetricClassifier().fit(BASE, BASE_LABELS).save(path)
    return path


def refused_or_intact(model, content):
    damaged = model.with_stem("damaged")
    damaged.write_bytes(content)
    try:
        opened = load_model(damaged)
    except InputError:
        return True
    assert opened.model_.model_id == load_model(model).model_.model_id
    return False


def test_each_zeroed_block_is_refused_unless_it_held_nothing(model):
    whole = model.read_bytes()
    starts = [start for start in range(0, len(whole) - 2 * BLOCK, BLOCK) if any(whole[start : start + BLOCK])]
    assert all(refused_or_intact(model, whole[:start] + bytes(BLOCK) + whole[start + BLOCK :]) for start in starts)
    assert not refused_or_intact(model, whole[:-BLOCK] + bytes(BLOCK))


@given(st.floats(0, 0.9), st.integers(0, 7))
def test_a_flipped_bit_is_refused(model, place, bit):
    content = bytearray(model.read_bytes())
    content[int(place * len(content))] ^= 1 << bit
    assert refused_or_intact(model, content)


def test_a_model_that_another_program_saved_again_opens_unless_it_was_changed(model, tmp_path):
    data = ad.read_h5ad(model)
    data.write_h5ad(tmp_path / "same.h5ad", compression="gzip")
    assert load_model(tmp_path / "same.h5ad").model_.model_id == load_model(model).model_.model_id
    data.uns["oncometric"]["classes"] = data.uns["oncometric"]["classes"][::-1]
    data.write_h5ad(tmp_path / "swapped.h5ad")
    with pytest.raises(InputError, match="were changed"):
        load_model(tmp_path / "swapped.h5ad")


def test_a_renamed_limit_is_an_error_and_not_a_skipped_check(model, tmp_path):
    (tmp_path / "m.h5ad").write_bytes(model.read_bytes())
    with h5py.File(tmp_path / "m.h5ad", "r+") as file:
        limits = file["uns/oncometric/classifier/limits"]
        limits.move(next(iter(limits)), "renamed")
    with pytest.raises(InputError, match="not a whole model"):
        load_model(tmp_path / "m.h5ad")


@pytest.mark.parametrize("command", ["train", "report"])
def test_a_failed_write_gives_one_message_and_keeps_the_earlier_file(command, model, tmp_path):
    inputs = write(tmp_path, BASE, BASE_LABELS) if command == "train" else [model]
    earlier = tmp_path / "out" / "result"
    earlier.parent.mkdir()
    earlier.write_text("earlier")
    finished = subprocess.run(
        [sys.executable, "-B", "-m", "oncometric", command, *inputs, "--output", earlier],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048)),
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 2
    assert finished.stderr.count("Error") == 1
    assert "could not be written" in finished.stderr
    assert "Traceback" not in finished.stderr
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


# The command line, which signals itself once its first draft is written.
DYING = """
import os, signal, sys
from oncometric import cli
from oncometric.store import writing
signal.signal(signal.SIGHUP, signal.SIG_DFL)
write_tsv = writing.write_tsv
writing.write_tsv = lambda *what: (write_tsv(*what), os.kill(os.getpid(), int(sys.argv[1])))
cli.main(sys.argv[2:])
"""


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_terminated_run_cleans_up_and_the_next_run_clears_what_a_killed_one_left(ending, model, tmp_path):
    arguments = ["classify", model, *write(tmp_path, QUERY, name="query"), "--outdir", tmp_path / "out"]
    assert subprocess.run([sys.executable, "-c", DYING, str(ending.value), *arguments]).returncode
    assert bool(list(tmp_path.glob("out/*"))) == (ending == signal.SIGKILL)
    assert not list(tmp_path.glob("out/*.tsv"))
    run(*arguments)
    assert not list(tmp_path.glob("out/.*"))


def test_a_living_runs_drafts_are_left_alone(tmp_path):
    with store.staged([tmp_path], []) as first:
        (first[tmp_path] / "first").write_text("")
        with store.staged([tmp_path], []) as second:
            (second[tmp_path] / "second").write_text("")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "second"]
