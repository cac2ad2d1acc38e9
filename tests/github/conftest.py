import pytest


@pytest.fixture
def again(stopgap, code, repo, hub, monkeypatch):
    """A sweep in a new process, with the data folder that the last one left."""
    monkeypatch.setattr("bot.github.client.clock", lambda: hub.now.timestamp())

    def run(*args, expect=0):
        monkeypatch.setattr("bot.github.tokens._minted", {})
        hub.requests.clear()
        hub.counted.clear()
        result = stopgap("sweep", code.path, "--repo", "acme/widget", "--format", "json", *args)
        assert expect is None or result.code == expect, result.err
        return result

    return run
