import pytest
from playwright.sync_api import expect

from tests.support.live_server import ADMIN

pytestmark = pytest.mark.slow


def test_every_example_of_docs_succeeds_with_no_internet_and_behind_a_path_prefix(page, town_server):
    prefix, strays = f"{town_server.url}/maps/", []

    def proxy(route):
        if not route.request.url.startswith(prefix):
            strays.append(route.request.url)
            return route.abort()
        address = route.request.url.replace("/maps/", "/", 1)
        return route.fulfill(response=route.fetch(url=address, headers=route.request.headers | ADMIN))

    page.route("**/*", proxy)
    page.goto(f"{prefix}docs")
    paths = town_server.get("/openapi.json").json()["paths"]
    operations = page.locator(".opblock")
    expect(operations).to_have_count(sum(map(len, paths.values())))
    page.add_style_tag(content="* { animation: none !important; transition: none !important }")
    for operation in operations.all():
        operation.locator(".opblock-summary-control").click()
        operation.get_by_role("button", name="Try it out").click()
        with page.expect_response(f"{prefix}**") as answered:
            operation.get_by_role("button", name="Execute").click()
        assert answered.value.status == 200, answered.value.text()
        operation.locator(".opblock-summary-control").click()
    assert strays == []
    town_server.delete("/v1/traffic", headers=ADMIN)
