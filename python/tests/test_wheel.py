"""The wheel's name and contents. .ci/packaging installs it."""

import zipfile
from pathlib import Path

import neardup_build
import pytest
from packaging.utils import parse_wheel_filename
from packaging.version import Version


@pytest.mark.parametrize(
    ("release", "version"),
    [
        ("v1.2.0", "1.2.0"),
        ("v1.2.0-rc1", "1.2.0rc1"),
        ("v1.2.0-3-gabc-dirty", "1.2.0+3.gabc.dirty"),
        ("0123456", "0+123456"),
        ("devel", "0+devel"),
    ],
)
def test_versions(release, version):
    assert neardup_build.version_of(release) == version == str(Version(version))


@pytest.mark.parametrize("platform", neardup_build.PLATFORM_TAGS)
def test_a_wheel_has_the_command_and_needs_nothing(platform):
    Path("neardup").write_bytes(b"the command")
    neardup_build.main("neardup", platform, "v1.2.0", ".")
    [path] = Path.cwd().glob("*.whl")
    name, version, _, tags = parse_wheel_filename(path.name)
    assert (name, str(version)) == ("neardup", "1.2.0")
    with zipfile.ZipFile(path) as wheel:
        assert wheel.read("neardup-1.2.0.data/scripts/neardup") == b"the command"
        assert {"neardup/py.typed", "neardup/_data/base.py"} <= set(wheel.namelist())
        assert b"Requires-Dist" not in wheel.read("neardup-1.2.0.dist-info/METADATA")
        assert all(f"Tag: {tag}\n".encode() in wheel.read("neardup-1.2.0.dist-info/WHEEL") for tag in tags)
        recorded = wheel.read("neardup-1.2.0.dist-info/RECORD").decode().splitlines()
        assert [line.split(",")[0] for line in recorded] == wheel.namelist()
