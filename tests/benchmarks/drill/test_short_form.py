import subprocess
import sys

import pytest

from tests.support.services import kill_whole

# Each once. The full drill also kills the sweeper, and everything at once.
FAULTS = ["web", "worker", "redis", "redis-emptied", "redis-frozen", "postgres"]


@pytest.mark.parametrize(("moment", "faults"), [("generation", FAULTS), ("import", ["worker"])])
def test_annotators_work_through_each_fault_and_nothing_is_lost(
    moment, faults, postgres_server, redis_url, pytestconfig, tmp_path
):
    """The drill starts its own servers. These two are asked for to skip where it could not."""
    command = [sys.executable, "-m", "benchmarks.drill", "--rounds=1", "--lease=4"]
    command += [f"--logs={tmp_path}", f"--moments={moment}", "--faults", *faults]
    drill = subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE, text=True)
    try:
        report, _ = drill.communicate()
    finally:
        kill_whole(drill)
    assert drill.returncode == 0, f"{report}\nPanch's logs are in {tmp_path}."
    assert {line.split()[0] for line in report.splitlines() if line} >= set(faults)
    assert report.endswith("Every rule held.\n")
