"""Signing in to the staff page, over HTTP and in a browser."""

from tests.server.harness import Client

PASSWORD = "tea-for-the-staff"
FROM_THE_PAGE = {"X-Staff-Page": "1"}


def signed_in(server, name="小王"):
    """A client of the same server, with a staff member's cookie."""
    with Client(server.url) as first:
        first.post(
            "/staff/session", json={"name": name, "password": PASSWORD}, headers=FROM_THE_PAGE
        ).raise_for_status()
    staff = Client(server.url)
    staff.headers.update(FROM_THE_PAGE)
    staff.cookies = first.cookies
    return staff


def sign_in(page, server, name="小王", tab=""):
    page.goto(f"{server.url}/staff#{tab}")
    page.locator(".sign-in input").first.fill(name)
    page.locator(".sign-in [type=password]").fill(PASSWORD)
    page.locator(".sign-in button").click()
    page.locator(".desk").wait_for()
    return page


def inbox(staff, done=False):
    return staff.get("/staff/api/inbox?done" if done else "/staff/api/inbox").json()["entries"]


def act(staff, entry, action, **body):
    return staff.post(f"/staff/api/inbox/{entry['id']}/{action}", json=body)


def arrive(staff, available=True):
    staff.post("/staff/api/inbox/presence", json={"available": available}).raise_for_status()


def news(server, conversation, version=None):
    """What the customer's page is told. With a version, it waits for the next."""
    return server.post("/api/handover", json={"conversation": conversation, "version": version}).json()
