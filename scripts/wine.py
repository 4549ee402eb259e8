"""Run scripts/scenario.py as a Windows user, under Wine.

Builds Debian 13, Wine, Python, PowerShell and the pinned claude.exe inside FOLDER, and installs
nothing outside it. A later run reuses them. The scenario itself has no network but loopback.
Needs root on x86-64 Debian or Ubuntu, with git, pip, micromamba and iproute2.
"""

import argparse
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import scenario
from check import ROOT, pinned_sdk

sys.path.insert(0, str(ROOT / "src"))
from tss.install.library import requirements

PYTHON_VERSION = "3.12"
WINDOWS_WHEELS = ("--platform", "win_amd64", "--python-version", PYTHON_VERSION)

# Run in private mount and network namespaces, with Debian's folder and then a command.
ENTER = """
ip link set lo up
mount --rbind /proc "$0/proc"
mount --rbind /dev "$0/dev"
exec chroot "$0" env -i HOME=/home USER=me PATH=/usr/bin:/bin LANG=C.UTF-8 \
    WINEPREFIX=/prefix WINEDEBUG=-all WINEDLLOVERRIDES=mshtml= "$@"
"""
# Windows programs get pipes, and this prefix's wineserver ends with the command.
SESSION = """
set -o pipefail
true | env "$@" 2>&1 | cat
code=$?
/usr/lib/wine/wineserver -k
exit $code
"""


def run(*command, **options):
    print("$", *command, flush=True)
    subprocess.run([str(word) for word in command], check=True, **options)


def download_wheels(folder, *requirements):
    pip = (sys.executable, "-m", "pip", "download", "--quiet", "--only-binary", ":all:")
    run(*pip, *WINDOWS_WHEELS, "--dest", folder, *requirements)


class Machine:
    def __init__(self, folder):
        self.folder = folder
        self.debian = folder / "debian"
        self.drive_c = self.debian / "prefix/drive_c"

    def inside(self, *command):
        """Run a command, which may start with variables, in Debian. Returns its exit code."""
        enter = ("unshare", "--mount", "--net", "sh", "-ec", ENTER, self.debian)
        return subprocess.run([*enter, "bash", "-c", SESSION, "bash", *command]).returncode

    def conda_package(self, *packages):
        """Unpack conda-forge's Windows build, and return the folder."""
        prefix = self.folder / "unpacked"
        shutil.rmtree(prefix, ignore_errors=True)
        create = ("micromamba", "create", "--quiet", "--yes", "--platform", "win-64")
        run(*create, "-r", self.folder / "conda", "-p", prefix, "-c", "conda-forge", *packages)
        return prefix

    def add_debian(self):
        shutil.rmtree(self.debian, ignore_errors=True)
        tool = self.folder / "debootstrap"
        run("apt-get", "download", "debootstrap", cwd=self.folder)
        run("dpkg", "--extract", max(self.folder.glob("debootstrap_*.deb")), tool)
        environment = {**os.environ, "DEBOOTSTRAP_DIR": str(tool / "usr/share/debootstrap")}
        program = tool / "usr/sbin/debootstrap"
        run(program, "--variant=minbase", "trixie", self.debian, env=environment)

    def add_wine(self):
        for name in ("resolv.conf", "hosts"):
            shutil.copy(f"/etc/{name}", self.debian / "etc")
        apt = ("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "--yes")
        run("chroot", self.debian, *apt, "--no-install-recommends", "wine", "wine64")
        # Without mscoree, Wine does not ask to download Mono. PowerShell needs it back later.
        if self.inside("WINEDLLOVERRIDES=mscoree,mshtml=", "wineboot", "--init"):
            sys.exit("Wine could not make its prefix.")

    def add_python(self):
        prefix = self.conda_package(f"python={PYTHON_VERSION}", "pip")
        # On Linux, micromamba unpacks pip into the Linux layout.
        packages = prefix / f"lib/python{PYTHON_VERSION}/site-packages"
        shutil.copytree(packages, prefix / "Lib/site-packages", dirs_exist_ok=True)
        shutil.rmtree(prefix / "lib")
        shutil.rmtree(prefix / "bin")
        prefix.rename(self.drive_c / "Python")

    def add_powershell(self):
        (self.conda_package("powershell") / "powershell").rename(self.drive_c / "PowerShell")

    def add_claude(self):
        download_wheels(self.folder / "sdk", "--no-deps", pinned_sdk())
        (wheel,) = (self.folder / "sdk").glob("*.whl")
        (self.drive_c / "Claude").mkdir(exist_ok=True)
        with zipfile.ZipFile(wheel) as archive:
            program = archive.read("claude_agent_sdk/_bundled/claude.exe")
        (self.drive_c / "Claude/claude.exe").write_bytes(program)
        wheel.unlink()

    def build(self):
        parts = {
            "debian": self.add_debian,
            "wine": self.add_wine,
            "python": self.add_python,
            "powershell": self.add_powershell,
            pinned_sdk(): self.add_claude,
        }
        (self.folder / "built").mkdir(parents=True, exist_ok=True)
        for name, add in parts.items():
            if not (self.folder / "built" / name).exists():
                add()
                (self.folder / "built" / name).touch()

    def run_scenario(self, arguments):
        # pip reads markers as for this machine, so typer's Windows-only colorama is named.
        download_wheels(self.drive_c / "wheels", *requirements(), "colorama")
        shutil.rmtree(self.drive_c / "clones", ignore_errors=True)
        scenario.make_clones(self.drive_c / "clones")
        return self.inside(
            *("PIP_NO_INDEX=1", r"PIP_FIND_LINKS=C:\wheels", r"WINEPATH=C:\Python;C:\PowerShell"),
            *("wine", r"C:\Python\python.exe", "-u", r"C:\clones\current\scripts\scenario.py"),
            *("--claude", r"C:\Claude\claude.exe", "--clones", r"C:\clones", "--policies"),
            *arguments,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("stories", nargs="*", metavar="STORY", help="run only these")
    options = parser.parse_args()
    if os.geteuid() != 0:
        sys.exit("This needs root, for chroot and namespaces.")
    programs = ("apt-get", "git", "micromamba", "ip", "unshare", "chroot")
    if absent := [program for program in programs if not shutil.which(program)]:
        sys.exit(f"Install {' and '.join(absent)} first.")
    machine = Machine(options.folder.resolve())
    if any(machine.folder.glob("*")) and not (machine.folder / "built").is_dir():
        sys.exit(f"{machine.folder} holds other files. Name an empty or a new folder.")
    machine.build()
    return machine.run_scenario(options.stories)


if __name__ == "__main__":
    sys.exit(main())
