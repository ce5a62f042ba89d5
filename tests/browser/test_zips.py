"""The files that go to the browsers' stores."""

import json
import shutil
import subprocess
from zipfile import ZipFile

from .viewer import EXTENSION


def test_each_zip_holds_its_whole_build_with_the_optional_sites_locked(built, tmp_path):
    subprocess.run([shutil.which("npm"), "run", "--silent", "zip", "--", tmp_path], cwd=EXTENSION, check=True)
    for browser in ("chromium", "firefox"):
        with ZipFile(next(tmp_path.glob(f"nicofilter-*-{browser}.zip"))) as archive:
            packed = {name: archive.read(name) for name in archive.namelist()}
        folder = built / browser
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        assert packed.pop("LICENSE")
        assert packed == {name: path.read_bytes() for name, path in files.items()}
        assert json.loads(packed["manifest.json"])["host_permissions"] == [
            "http://127.0.0.1/*",
            "https://www.nicovideo.jp/*",
        ]
    with ZipFile(next(tmp_path.glob("nicofilter-*-source.zip"))) as archive:
        names = archive.namelist()
    assert {"package-lock.json", "build/build.ts", "src/sites/x.ts", "BUILD.txt"} <= set(names)
    assert not any("node_modules" in name for name in names)
