from django.test import Client

from annotation.accounts import credentials, invites
from tests.support.databases import everything_stored
from tests.support.people import PASSWORD, account, admin, client_of, lead_of, secret_on
from tests.support.study import campaign_of


def test_no_table_holds_a_token_a_link_or_a_password_even_after_use(sqlite):
    set_up, person, root = invites.new_set_up_path(), account("asha"), client_of(admin())
    lead = client_of(lead_of(campaign_of()).person)
    pages = [
        client_of(person).post("/account/", {"label": "Script"}),
        root.post(f"/site/people/{person.pk}/", {"act": "reset"}),
        lead.post("/campaigns/pilot/people/", {"role": "annotator", "days": 7}),
    ]
    on_the_way = everything_stored()
    token, *links = (secret_on(page.client.get(page.url)) for page in pages)
    links += [set_up, credentials.new_sign_in_path(person)]
    for link in links:
        Client().get(link)
    assert Client().post("/sign-in/", {"secret": token}).status_code == 302
    secrets, stored = [token, *(link.split("/")[-2] for link in links)], everything_stored()
    assert all(credentials.digest(secret) in stored for secret in secrets)
    assert [one for one in (*secrets, PASSWORD) if one in stored + on_the_way] == []
    assert Client().post("/sign-in/", {"secret": credentials.digest(token)}).status_code == 403
