"""Build the wheel, which holds the package and the command.

pip calls the hooks of PEP 517 and 660, which compile the command with Go.
`make dist` has compiled it already, and runs: neardup_build.py BINARY OS/ARCH RELEASE FOLDER
"""

import base64
import hashlib
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
CHECKOUT = PROJECT.parent

# The binary is static, so one wheel serves both glibc and musl. Go sets the oldest macOS.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class UnsupportedOperation(Exception):
    """Tells a build tool to go straight to the wheel."""


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    return compile_and_pack(package_files(), Path(wheel_directory))


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    return compile_and_pack({"neardup.pth": os.fsencode(PROJECT) + b"\n"}, Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("the source is the whole repository; build a wheel from a clone of it")


def package_files() -> dict[str, bytes]:
    package = PROJECT / "neardup"
    paths = sorted([*package.rglob("*.py"), package / "py.typed"])
    return {path.relative_to(PROJECT).as_posix(): path.read_bytes() for path in paths}


def compile_and_pack(files: dict[str, bytes], folder: Path) -> str:
    release = describe_checkout()
    platform_tag = re.sub(r"[-.]", "_", sysconfig.get_platform())
    with tempfile.TemporaryDirectory() as scratch:
        binary = compile_command(release, Path(scratch))
        return pack(files, binary, platform_tag, release, folder)


def describe_checkout() -> str:
    """Name the release as the Makefile does."""
    command = ["git", "describe", "--tags", "--always", "--dirty"]
    try:
        return subprocess.check_output(command, cwd=CHECKOUT, text=True, stderr=subprocess.DEVNULL).strip()
    except (OSError, subprocess.CalledProcessError):
        return "devel"


def compile_command(release: str, folder: Path) -> Path:
    """Compile the command for this machine, into the folder."""
    if not (CHECKOUT / "go.mod").exists():
        raise SystemExit("neardup is built from the whole repository, and this is only its folder python/.")
    if shutil.which("go") is None:
        raise SystemExit("Building neardup needs Go on the PATH. A wheel from `make dist` needs none.")
    binary = folder / ("neardup.exe" if os.name == "nt" else "neardup")
    flags = ["-trimpath", "-ldflags", f"-s -w -X main.release={release}", "-o", str(binary)]
    environment = os.environ | {"CGO_ENABLED": "0", "GOOS": "", "GOARCH": ""}
    subprocess.run(["go", "build", *flags, "./cmd/neardup"], cwd=CHECKOUT, env=environment, check=True)
    return binary


def version_of(release: str) -> str:
    """Spell what `git describe` says as PEP 440 wants it: v1.2.0-3-gabc is 1.2.0+3.gabc."""
    tagged = re.fullmatch(r"v?(\d+(?:\.\d+)+)(?:-?((?:a|b|rc)\d+))?(-.*)?", release)
    public, rest = "0", release
    if tagged:
        public = tagged[1] + (tagged[2] or "")
        rest = tagged[3] or ""
    parts = re.findall("[a-z0-9]+", rest.lower())
    local = ".".join(str(int(part)) if part.isdigit() else part for part in parts)
    return f"{public}+{local}" if local else public


def metadata(version: str) -> bytes:
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return as_lines(
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Classifier: {classifier}" for classifier in project["classifiers"]),
    )


def as_lines(*lines: str) -> bytes:
    return "".join(line + "\n" for line in lines).encode()


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(data)}"


def pack(files: dict[str, bytes], binary: Path, platform_tags: str, release: str, folder: Path) -> str:
    """Write a wheel into the folder, and return its name."""
    version = version_of(release)
    stem = f"neardup-{version}"
    script = f"{stem}.data/scripts/{binary.name}"  # an installer puts these on the PATH
    record = f"{stem}.dist-info/RECORD"
    tags = [f"Tag: py3-none-{tag}" for tag in platform_tags.split(".")]

    files = files | {script: binary.read_bytes()}
    files[f"{stem}.dist-info/METADATA"] = metadata(version)
    files[f"{stem}.dist-info/WHEEL"] = as_lines(
        "Wheel-Version: 1.0", "Generator: neardup_build", "Root-Is-Purelib: false", *tags
    )
    files[record] = as_lines(*(record_line(name, data) for name, data in files.items()), f"{record},,")

    wheel_name = f"{stem}-py3-none-{platform_tags}.whl"
    with zipfile.ZipFile(folder / wheel_name, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that the same source gives the same bytes
            mode = 0o755 if name == script else 0o644
            entry.external_attr = (stat.S_IFREG | mode) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel_name


def main(binary: str, platform: str, release: str, folder: str) -> None:
    if platform in PLATFORM_TAGS:
        pack(package_files(), Path(binary), PLATFORM_TAGS[platform], release, Path(folder))
    else:
        print(f"No wheel is made for {platform}; `pip install ./python` works there.", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
