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
        visitor.assert_quiet()


@pytest.fixture(scope="module")
def returning(browser, address):
    """One visitor for a tour of all pages. With the scripts in its cache, they open twice as fast."""
    visitor = Visitor(browser, address, reduced_motion="reduce")
    yield visitor
    visitor.context.close()


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
