import re

from tests.server.harness import Visitor, table


def private_link(visitor):
    return re.search(r'href="/api/(owner/[^"]+)"', visitor.expect("GET", "uploads").text)[1]


def uploads(visitor):
    return set(re.findall(r'data-upload-id="(\w+)"', visitor.expect("GET", "uploads").text))


def test_the_private_link_gives_the_uploads_back_and_loses_none_made_meanwhile(server, ann):
    first = ann.send(table())
    link = private_link(ann)
    later = ann.send(table())
    without_cookie = Visitor(server.url)
    meanwhile = without_cookie.send(table())
    assert "2 uploads" in without_cookie.expect("GET", link).text
    assert uploads(without_cookie) == {meanwhile}
    without_cookie.expect("POST", link, allow_redirects=False)
    assert uploads(without_cookie) == uploads(ann) == {first, later, meanwhile}
    assert private_link(without_cookie) == link
    without_cookie.expect("DELETE", f"uploads/{first}")


def test_a_mistyped_link_changes_nothing(ann):
    upload = ann.send(table())
    assert ann.ask("POST", private_link(ann)[:-1]).status_code == 404
    assert uploads(ann) == {upload}
