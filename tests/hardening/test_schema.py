"""Generated requests, well-formed and not, against the API's own description."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.client import ok
from tests.support.engines import only_postgres
from tests.support.races import Room

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def a_players_things(site):
    """A cookie, and real values for the paths, without which few requests would get past a 404."""
    player = site.visitor()
    won = site.win_quickly(player, player.daily())
    league = ok(player.post("/leagues", json={"name": "Fuzzed"}))
    real = {
        "game_id": player.start("heart")["id"],
        "variant": "pyramid",
        "date": "today",
        "period": "month",
        "room_code": Room(player, site.visitor()).code,
        "challenge_code": ok(player.post(f"/games/{won['id']}/challenge"))["code"],
        "league_id": league["id"],
        "member_id": league["members"][0]["id"],
    }
    return player, real


def fuzz(site, operation):
    player, real = a_players_things(site)
    cases = st.one_of(
        [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
    )
    statuses = set()

    @settings(max_examples=16, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(cases, st.booleans())
    def check(case, uses_real_paths):
        if uses_real_paths and case.path_parameters:
            case.path_parameters |= {
                name: real[name] for name in case.path_parameters if name in real
            }
        response = case.call(cookies=dict(player.cookies))
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    check()
    return statuses


@only_postgres
def test_no_request_gets_a_5xx_or_an_answer_outside_the_schema(open_site):
    site = open_site(rate_limits=False)
    api = schemathesis.openapi.from_url(f"{site.url}/openapi.json")
    operations = [result.ok() for result in api.get_all_operations()]
    statuses = {operation.label: fuzz(site, operation) for operation in operations}
    assert len(statuses) > 45
    assert sum(min(seen) < 300 for seen in statuses.values()) > 25
