import pytest

from tests.harness import Visitor, chromium, serve


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def address():
    with serve() as running:
        yield running


@pytest.fixture
def new_visitor(browser, address):
    """Makes visitors. None may meet a script error or log one, or send a request to any other server."""
    visitors = []

    def make(at=address, **context):
        visitors.append(Visitor(browser, at, **context))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
        assert not visitor.errors, sorted(set(visitor.errors))
        assert not [
            url for url in visitor.requests if not url.startswith((visitor.address, "blob:", "data:"))
        ]


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
