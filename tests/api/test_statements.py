"""How many SQL statements the busiest paths take. A `BEGIN` counts as one."""

from sqlalchemy import event

from tests.support.engines import both_databases


@both_databases
def test_a_newcomers_first_daily_takes_twelve_statements_up_to_the_table(site, player):
    site.visitor().daily()
    statements = []
    engine = site.services.database.engine
    event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    game = player.daily()
    assert len(statements) <= 9, statements
    assert player.page(f"/play/{game['id']}").status_code == 200
    assert len(statements) <= 12, statements
