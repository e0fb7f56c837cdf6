import numba
import numpy as np
import pytest

from eac_widgets._kernels import disk_cache
from eac_widgets._kernels.jit import kernel


def first(values):
    return values[0]


def compiles(dtype=np.float64):
    """Whether a kernel that is new to this process has to compile."""
    fresh = kernel(first)
    assert fresh(np.arange(7, 9, dtype=dtype)) == 7
    return bool(fresh.stats.cache_misses)


@pytest.fixture
def roots(monkeypatch, tmp_path):
    """The installed package's folder and the user's own."""
    disk_cache.folders()  # Reads the real sources, once.
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(disk_cache, "_SOURCES", tmp_path / "package")
    monkeypatch.setattr(disk_cache, "_user_root", lambda: tmp_path / "home")
    return tmp_path / "package", tmp_path / "home"


def forbid_writing(monkeypatch, root):
    """Permissions would not stop a test that runs as root."""
    write = disk_cache._write

    def guarded(path, content):
        if path.is_relative_to(root):
            raise PermissionError(path)
        write(path, content)

    monkeypatch.setattr(disk_cache, "_write", guarded)


def test_each_signature_compiles_once(roots):
    assert [compiles(dtype) for dtype in (float, np.int16, float, np.int16)] == [1, 1, 0, 0]


def test_users_read_the_package_and_save_the_rest_at_home(roots, monkeypatch):
    package, home = roots
    assert compiles()
    forbid_writing(monkeypatch, package)
    assert not compiles()
    assert [compiles(np.int16), compiles(np.int16)] == [True, False]
    assert len(list(home.rglob("*.pickle"))) == 1
    assert disk_cache.is_private(disk_cache.writable_folder())


def test_what_an_admin_has_at_home_is_compiled_again_for_everyone(roots, monkeypatch):
    with monkeypatch.context() as patch:
        forbid_writing(patch, roots[0])
        assert compiles()
    disk_cache.use_only(disk_cache.writable_folder())
    assert compiles()
    assert any(roots[0].rglob("*.pickle"))


@pytest.mark.parametrize("kept", [0, 200])
def test_a_file_cut_short_is_replaced(roots, kept):
    compiles()
    (path,) = roots[0].rglob("*.pickle")
    path.write_bytes(path.read_bytes()[:kept])
    assert [compiles(), compiles()] == [True, False]


def test_an_edit_to_any_source_is_noticed(roots, monkeypatch):
    monkeypatch.setattr(disk_cache, "_build", disk_cache._build.__wrapped__)
    assert [compiles(), compiles()] == [True, False]
    (roots[0] / "callee.py").write_text("LIMIT = 2")
    assert compiles()
