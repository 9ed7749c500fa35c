import pytest

from lineage_assets_tests.browser import browser, page  # noqa: F401
from lineage_assets_tests.explorer.driver import Explorer, serving
from lineage_assets_tests.explorer.shop import build_shop, client_of


@pytest.fixture(scope="session")
def published_shop(tmp_path_factory):
    return build_shop(tmp_path_factory.mktemp("shop"))


@pytest.fixture
def shop(published_shop):
    """Shared by all tests, each of which starts with no manual edits."""
    (published_shop.folder / "lineage-edits.yaml").unlink(missing_ok=True)
    return published_shop


@pytest.fixture
def client(shop):
    return client_of(shop)


@pytest.fixture
def explorer(shop, page):  # noqa: F811
    with serving(shop) as address:
        yield Explorer(page, address)
    assert page.faults == []
