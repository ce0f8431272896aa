"""Check the token with which Prolific signs a participant's address."""

import logging
import time
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import jwt
from django.conf import settings

from annotation.prolific.arrivals import PARAMETERS, TOKEN, Arrival
from annotation.prolific.refusals import OPEN_AGAIN, TurnedAway

log = logging.getLogger(__name__)

ISSUER = "https://www.prolific.com"
ALGORITHM = "RS256"
KEYS_KEPT_SECONDS = 24 * 3600
FETCH_SECONDS = 3
REST_AFTER_FAILURE_SECONDS = 10
CLOCK_SKEW_SECONDS = 10


class KeyServer(jwt.PyJWKClient):
    """Backs off after a failed fetch, so that a crowd of arrivals cannot tie up web threads."""

    def __init__(self, address: str) -> None:
        super().__init__(address, lifespan=KEYS_KEPT_SECONDS, timeout=FETCH_SECONDS)
        self.rests_until = 0.0

    def fetch_data(self) -> Any:
        if time.monotonic() >= self.rests_until:
            try:
                return super().fetch_data()
            except (jwt.PyJWTError, OSError, ValueError) as error:
                log.warning("Prolific's keys cannot be fetched: %s", error)
                self.rests_until = time.monotonic() + REST_AFTER_FAILURE_SECONDS
        advice = f"The server with Prolific’s keys does not answer. Wait a minute. {OPEN_AGAIN}"
        raise TurnedAway("Your address cannot be checked just now", advice, 503)


def verify(arrival: Arrival, *, workspace_id: str) -> None:
    if not arrival.token:
        raise TurnedAway("This address is not signed by Prolific", OPEN_AGAIN)
    try:
        claims = _decoded(arrival)
        _compare(claims, arrival, workspace_id)
    except jwt.ExpiredSignatureError as error:
        advice = f"It works for two minutes only. {OPEN_AGAIN}"
        raise TurnedAway("This address has expired", advice) from error
    except (jwt.PyJWTError, ValueError) as error:
        log.warning("A Prolific token was refused: %r", str(error)[:200])
        advice = f"{OPEN_AGAIN} If this happens again, tell the researcher."
        raise TurnedAway("The signature on this address is not valid", advice) from error


def _decoded(arrival: Arrival) -> dict[str, Any]:
    if jwt.get_unverified_header(arrival.token).get("alg") != ALGORITHM:
        raise jwt.InvalidAlgorithmError(f"it is not signed with {ALGORITHM}")
    return jwt.decode(
        arrival.token,
        _key_server(settings.PROLIFIC_KEYS_URL).get_signing_key_from_jwt(arrival.token),
        algorithms=[ALGORITHM],
        issuer=ISSUER,
        subject=arrival.session_id,
        leeway=CLOCK_SKEW_SECONDS,
        # The audience is compared below, since a query can be written in many ways.
        options={"require": ["exp", "iss", "sub", "aud", "prolific"], "verify_aud": False},
    )


def _compare(claims: dict[str, Any], arrival: Arrival, workspace_id: str) -> None:
    audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    if not any(_is_address_of(arrival, str(audience)) for audience in audiences):
        raise jwt.InvalidAudienceError("it is for another address; is PANCH_URL right?")
    signed = claims["prolific"] if isinstance(claims["prolific"], dict) else {}
    if any(signed.get(name) != arrival.parameters[name] for name in PARAMETERS):
        raise jwt.InvalidTokenError("its ids differ from those in the address")
    if workspace_id and signed.get("workspace_id") != workspace_id:
        raise jwt.InvalidTokenError("it is from another workspace")


def _is_address_of(arrival: Arrival, audience: str) -> bool:
    query = dict(parse_qsl(urlsplit(audience).query, keep_blank_values=True))
    query.pop(TOKEN, None)
    return audience.partition("?")[0] == arrival.address and query == arrival.parameters


@cache
def _key_server(address: str) -> KeyServer:
    return KeyServer(address)
