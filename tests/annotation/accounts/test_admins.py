from django.test import Client
from django.utils import timezone

from annotation.accounts import admins, credentials, invites
from annotation.models import Credential, Person
from tests.support.people import (
    NEW_PASSWORD,
    account,
    admin,
    client_of,
    is_signed_in,
    join,
    log,
    opens_api,
    secret_on,
    sign_in,
    twice,
)
from tests.support.study import at_once


def act(client, person, name):
    return client.post(f"/site/people/{person.pk}/", {"act": name}, follow=True)


def test_of_all_set_up_links_only_one_makes_an_admin(database):
    links = [invites.new_set_up_path() for _ in range(3)]
    page = Client().get("/", follow=True).text
    assert ("no admin yet" in page, "/invite/" in page) == (True, False)
    at_once(*(lambda n=n: join(links[n], f"root-{n}") for n in range(3)))
    assert Person.objects.get().is_admin


def test_the_command_makes_the_first_admin_and_lets_one_back_in(sqlite, panch):
    join(panch("admin", "link").out.strip(), "root")
    assert "has an admin" in panch("admin", "link").err
    Client().post(panch("admin", "add", "second").out.strip(), twice(NEW_PASSWORD))
    Client().post(panch("admin", "reset", "root").out.strip(), twice(NEW_PASSWORD))
    assert panch("admin", "list").out.split() == ["root", "second"]
    assert {sign_in(name, NEW_PASSWORD).status_code for name in ("root", "second")} == {302}
    assert "nobody is named" in panch("admin", "reset", "nobody").err


def test_a_reset_link_works_once_lifts_a_lock_and_ends_every_other_way_in(sqlite):
    person, root = account("asha"), client_of(admin())
    before, token = client_of(person), credentials.new_api_token(person)
    assert [sign_in("asha", "wrong").status_code for _ in range(10)][-1] == 429
    replaced, link = (secret_on(act(root, person, "reset")) for _ in range(2))
    assert [Client().get(each).status_code for each in (replaced, link, link)] == [404, 200, 200]
    assert Client().post("/sign-in/", {"secret": link}).status_code == 403
    assert is_signed_in(Client().post(link, twice(NEW_PASSWORD)).client)
    assert Client().post(link, twice("another new one")).status_code == 404
    assert (is_signed_in(before), opens_api(token)) == (False, False)
    assert sign_in("asha", NEW_PASSWORD).status_code == 302
    assert log()[-2:] == [
        ("root", "Made a password-reset link"),
        ("asha", "Set their password by a reset link"),
    ]


def test_an_admins_links_end_with_time_or_with_their_rights(sqlite):
    person, root, leaving = account("asha"), admin(), admin("leaving")
    expired = credentials.new_reset_path(person, by=root)
    Credential.objects.update(expires_at=timezone.now())
    links = [
        credentials.new_reset_path(root, by=leaving),
        invites.create(None, "admin", by=leaving),
    ]
    act(client_of(root), leaving, "withdraw-admin")
    assert [Client().get(link).status_code for link in (expired, *links)] == [404, 404, 410]


def test_the_right_to_create_campaigns_comes_by_invite_or_by_hand(sqlite):
    root = client_of(admin())
    link = secret_on(root.post("/site/people/", {"role": "lead", "days": 7}, follow=True))
    assert [join(link, name).status_code for name in ("lata", "late")] == [302, 410]
    lata = Person.objects.get(may_create_campaigns=True, is_superuser=False)
    assert "May not create" in act(root, lata, "withdraw-creator").text
    assert "May create" in act(root, lata, "grant-creator").text
    assert "not something this page does" in act(root, lata, "other").text
    assert [p.username for p in root.get("/site/people/?q=LAT").context["page"]] == ["lata"]


def test_deactivation_shuts_every_door_until_it_is_undone(sqlite):
    person, root = account("asha"), client_of(admin())
    client, token = client_of(person), credentials.new_api_token(person)
    link = credentials.new_sign_in_path(person)
    act(root, person, "deactivate")
    assert (is_signed_in(client), opens_api(token)) == (False, False)
    assert {sign_in("asha").status_code, Client().get(link).status_code} == {403}
    act(root, person, "reactivate")
    assert sign_in("asha").status_code == 302


def test_the_site_keeps_an_admin_even_when_two_step_down_at_once(database):
    both = [(client_of(person), person) for person in (admin(), admin("second"))]
    pages = at_once(*(lambda pair=pair: act(*pair, "withdraw-admin").text for pair in both))
    assert sorted("site needs an admin" in page for page in pages) == [False, True]
    last = admins.current().get()
    assert "cannot deactivate yourself" in act(client_of(last), last, "deactivate").text
