"""Signing in to the staff page, over HTTP and in a browser."""

from tests.server.harness import Client

PASSWORD = "tea-for-the-staff"
FROM_THE_PAGE = {"X-Staff-Page": "1"}


def signed_in(server, name="小王"):
    """A client of the same server, with a staff member's cookie."""
    staff = Client(server.url)
    staff.headers.update(FROM_THE_PAGE)
    staff.post("/staff/session", json={"name": name, "password": PASSWORD}).raise_for_status()
    return staff


def sign_in(page, server, name="小王", tab=""):
    page.goto(f"{server.url}/staff#{tab}")
    page.locator(".sign-in input").first.fill(name)
    page.locator(".sign-in [type=password]").fill(PASSWORD)
    page.locator(".sign-in button").click()
    page.locator(".desk").wait_for()
    return page
