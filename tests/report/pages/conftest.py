import pytest

from tests.browsing import chromium, tab  # noqa: F401


@pytest.fixture
def page(tab):  # noqa: F811
    """A tab's page, which must ask for no outside host and log no error."""
    yield tab.page
    assert tab.outside == []
    assert tab.errors == []
