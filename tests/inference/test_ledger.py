import multiprocessing
from contextlib import suppress

import pytest

from inference.client import ChatClient, Endpoint, Message, Options, sampling
from inference.ledger import CapReached, Caps, Ledger
from inference.metered import MeteredModel, Prices
from tests.inference.server import Raw, scripted_server

OPTIONS = Options(max_tokens=50, temperature=0, json_mode=False, timeout=30, retries=0)


def call_until_refused(ledger):
    with suppress(CapReached):
        while True:
            with ledger.call(at_most_usd=2, seconds=60) as charge:
                charge.usd = 1


@pytest.mark.parametrize("caps", [Caps(calls=25, usd=99), Caps(calls=99, usd=25)])
def test_processes_share_the_caps(tmp_path, caps):
    ledger = Ledger(tmp_path / "ledger.json", caps)
    with multiprocessing.get_context("spawn").Pool(3) as pool:
        pool.map(call_until_refused, [ledger] * 3, chunksize=1)
    account = ledger.read()
    assert (account.calls, account.usd, account.holds) == (25, 25, {})


def test_a_call_that_never_reports_back_is_charged_in_full(tmp_path):
    ledger = Ledger(tmp_path / "ledger.json", Caps(calls=9, usd=1))
    with (
        ledger.call(at_most_usd=1, seconds=0.1),
        pytest.raises(CapReached, match="spend"),
        ledger.call(at_most_usd=1, seconds=60),
    ):
        pass
    assert (ledger.read().calls, ledger.read().usd) == (1, 1)


def test_usage_is_estimated_where_the_server_reports_none(tmp_path):
    ledger = Ledger(tmp_path / "ledger.json", Caps(calls=9, usd=99))
    with scripted_server() as server:
        server.replies = [Raw(200, '{"choices": [{"message": {"content": "12345678"}}]}')]
        model = MeteredModel(ChatClient(Endpoint(server.url, "small")), Prices(1e6, 2e6), ledger)
        assert model.complete([Message("user", "x" * 40)], OPTIONS).usd == 10 + 2 * 2
    assert ledger.read().usd == 14


def test_a_server_s_own_fields_are_sent_only_to_it():
    assert sampling(OPTIONS, "localhost") == {"max_tokens": 50, "temperature": 0}
    assert sampling(OPTIONS, "openrouter.ai")["reasoning"] == {"enabled": False}
    assert sampling(OPTIONS, "api.openai.com") == {"max_completion_tokens": 50, "temperature": 0}
