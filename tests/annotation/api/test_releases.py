import hashlib

from tests.annotation.api.calling import as_lead
from tests.support import releases, study, translation


def test_a_release_is_asked_for_downloaded_and_deleted(sqlite):
    api = as_lead(releases.judged(documents=4))
    asked = api.post("releases/", name="v1", ids_only=True, split="2/1/1")
    own = f"releases/{asked['id']}"
    assert (asked["state"], asked["choices"]["shares"]) == ("queued", [2, 1, 1])
    assert api.refusal("GET", f"{own}.zip")[0] == 409

    translation.work("default")
    [made] = api.rows("releases/")
    assert made == api.get(f"{own}/")
    zipped = b"".join(api.client.get(api.address(f"{own}.zip")))
    assert (made["state"], made["sha256"]) == ("ready", hashlib.sha256(zipped).hexdigest())
    assert api.refusal("POST", "releases/", {"name": "V1"})[0] == 409

    api("DELETE", f"{own}/")
    assert api.rows("releases/") == []


def test_a_refusal_names_its_cause(sqlite):
    api = as_lead(study.campaign_of(tasks=2))
    assert "name: Use letters" in api.refusal("POST", "releases/", {"name": "../v1"})[1]
    assert "o vote counts yet" in api.refusal("POST", "releases/", {"name": "v1"})[1]
