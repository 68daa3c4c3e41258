import copy
import json
import pickle

from occdash.errors import InputError
from occdash.notices import Notice, joined, plainly
from occdash.store.documents import read_document, write_document

NOTICE = Notice("“a (--b)” may mean a blank: say so.", "missing_markers", columns=["a (--b)"], kind="filler")


def facts(notice):
    return notice, notice.plain, notice.options, notice.columns, notice.kind


def test_a_notice_is_the_string_that_a_command_prints():
    assert json.loads(json.dumps(NOTICE)) == NOTICE == "“a (--b)” may mean a blank: say so (--missing-markers)."
    assert plainly(joined("First.", NOTICE)) == "First. “a (--b)” may mean a blank: say so."


def test_a_notice_keeps_its_remedy_when_it_is_raised_copied_or_stored(tmp_path):
    write_document(tmp_path / "result.json", {"warnings": [(NOTICE, "plain")]})
    [[stored, plain]] = read_document(tmp_path / "result.json")["warnings"]
    twins = [stored, str(InputError(NOTICE)), copy.deepcopy(NOTICE), pickle.loads(pickle.dumps(NOTICE))]
    assert [facts(twin) for twin in twins] == [facts(NOTICE)] * 4 and plain == "plain"


def test_a_warning_that_an_earlier_release_stored_gets_its_remedy(tmp_path):
    old = "Name a time or a group column (--time, --group)."
    (tmp_path / "result.json").write_text(json.dumps({"format": 1, "content": {"warnings": [old]}}))
    [notice] = read_document(tmp_path / "result.json")["warnings"]
    assert facts(notice) == (old, "Name a time or a group column.", ("time", "group"), (), "")
