"""Panch as it is installed, with no checkout in reach."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

from annotation.models import Campaign
from tests.support.services import eventually

ROOT = Path(__file__).parents[2]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def committed_copy(folder):
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=folder)
    return folder


def installed(what, folder):
    """Returns its files. It borrows the tests' libraries, but not their way to the checkout."""
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    pip = (sys.executable, "-m", "pip", "--python", folder / "bin/python")
    run(*pip, "install", "--no-deps", "--no-compile", what)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    files = (path for path in packages.rglob("*") if path.is_file())
    return {p.relative_to(packages): p.read_bytes() for p in files if "dist-info" not in str(p)}


def test_the_demo_runs_from_a_wheel_and_a_git_url_installs_the_same(site, sqlite, tmp_path):
    source = committed_copy(tmp_path / "source")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    from_git = installed(f"git+{source.as_uri()}", tmp_path / "from-git")
    assert installed(wheel, tmp_path / "from-wheel") == from_git
    shutil.rmtree(source)

    site.command = [tmp_path / "from-wheel/bin/panch"]
    site.environment["DATABASE_URL"] = sqlite
    demo, address = site.serve("demo")
    browser = build_opener(HTTPCookieProcessor())
    link = re.search(r"http\S+/sign-in/\w+/", site.output(demo))[0]
    browser.open(link)
    for campaign in Campaign.objects.all():
        page = browser.open(f"{address}/campaigns/{campaign.slug}/results/").read().decode()
        assert campaign.title in page
        for asset in re.findall(r'"(/static/[^"]+)"', page):
            assert browser.open(address + asset).read()
    eventually(lambda: Campaign.objects.get(slug="demo").task_count, seconds=600)
    assert Campaign.objects.get(slug="demo").corpus.runs.get().model == "starter"
