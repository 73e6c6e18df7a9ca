"""Each private part of Streamlit that we use is there, and only one module uses any."""

import ast
import inspect
import re
from functools import cache
from pkgutil import resolve_name
from types import SimpleNamespace

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from pages.kit import internals
from tests.harness import ROOT

BROWSER = ROOT / "pages" / "kit" / "browser"
SELECTOR = re.compile(r'data-testid="(\w+)"|\.(st[A-Z]\w+)|(data-test-[\w-]+|data-stale)(?:="(notRunning)")?')
NAMES = [
    "starlette.formparsers:MultiPartParser.spool_max_size",
    "streamlit.cli_util:open_browser",
    "streamlit.config:set_option",
    "streamlit.logger:set_log_level",
    "streamlit.net_util:get_external_ip",
    "streamlit.runtime:exists",
    "streamlit.runtime:get_instance",
    "streamlit.runtime:Runtime.close_session",
    "streamlit.runtime:Runtime.is_active_session",
    "streamlit.runtime:Runtime.media_file_mgr",
    "streamlit.runtime:Runtime.uploaded_file_mgr",
    "streamlit.runtime.app_session:AppSession.session_state",
    "streamlit.runtime.forward_msg_queue:_LIFECYCLE_MSG_TYPES",
    "streamlit.runtime.media_file_manager:MediaFileManager._delete_file",
    "streamlit.runtime.media_file_manager:MediaFileManager._drop_deferred_id",
    "streamlit.runtime.media_file_manager:MediaFileManager.remove_orphaned_files",
    "streamlit.runtime.scriptrunner:get_script_run_ctx",
    "streamlit.runtime.session_manager:SessionManager.get_session_info",
    "streamlit.runtime.state:SessionState.clear",
    "streamlit.runtime.uploaded_file_manager:UploadedFileManager.remove_session_files",
    "streamlit.web.bootstrap:_maybe_print_skills_recommendation",
    "streamlit.web.bootstrap:_print_url",
    "streamlit.web.bootstrap:_update_global_skills_in_background",
    "streamlit.web.cli:main",
    "streamlit.web.server.server_util:get_display_address",
    "streamlit.web.server.server_util:get_url",
]
# These exist only on objects, or matter only if Streamlit itself goes through them.
MENTIONS = [
    ("streamlit.runtime:Runtime", "self._session_mgr"),
    ("streamlit.runtime.scriptrunner:ScriptRunContext", "session_id"),
    ("streamlit.runtime.scriptrunner:ScriptRunContext", "is_history_navigation"),
    ("streamlit.runtime.state:SessionState", "_new_widget_state.widget_metadata"),
    ("streamlit.web.bootstrap", "net_util.get_external_ip"),
    ("streamlit.web.bootstrap", "    _maybe_print_skills_recommendation()"),
    ("streamlit.web.bootstrap", "    _update_global_skills_in_background()"),
    ("streamlit.web.server.server_util", "net_util.get_external_ip"),
    ("starlette.formparsers", "self.spool_max_size"),
]


def selectors(path):
    return {part for found in SELECTOR.findall(path.read_text("utf-8")) for part in found if part}


@cache
def words_of_the_front_end():
    scripts = internals.STATIC_FOLDER.glob("js/*.js")
    return {word for path in scripts for word in re.findall(r"[\w-]{5,}", path.read_text("utf-8"))}


@pytest.mark.parametrize("name", NAMES)
def test_a_private_name_exists(name):
    assert resolve_name(name) is not None


@pytest.mark.parametrize(("owner", "mention"), MENTIONS)
def test_a_private_part_is_still_in_use(owner, mention):
    assert mention in inspect.getsource(resolve_name(owner))


@pytest.mark.parametrize("find", [internals.katex_script, internals.style_sheet])
def test_a_bundled_file_has_katex(find):
    assert "katex" in find().read_text("utf-8")


@pytest.mark.parametrize("name", sorted(set().union(*map(selectors, BROWSER.glob("streamlit.*")))))
def test_the_page_has_what_we_select(name):
    is_known = name in words_of_the_front_end()
    assert is_known


def test_a_replacement_of_what_is_gone_fails_aloud(monkeypatch):
    monkeypatch.delattr("streamlit.net_util.get_external_ip")
    with pytest.raises(AttributeError, match="get_external_ip"):
        internals.keep_everything_local()


def test_the_address_of_a_download_outlasts_the_start_of_a_run():
    internals.keep_downloads_across_runs()
    queue, answer, drawn = ForwardMsgQueue(), ForwardMsg(), ForwardMsg()
    answer.backend_operation_response.deferred_file.url = "/media/talk.toml"
    drawn.delta.new_element.markdown.body = "From the run before"
    queue.enqueue(answer)
    queue.enqueue(drawn)
    queue.clear(retain_lifecycle_msgs=True)
    assert queue.flush() == [answer]


def test_a_button_and_its_file_outlast_other_runs_for_a_while_and_then_go(monkeypatch):
    internals.keep_downloads_across_runs()
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    monkeypatch.setattr("streamlit.runtime.get_instance", lambda: SimpleNamespace(media_file_mgr=files))

    def sweep_at(second):
        monkeypatch.setattr(internals, "monotonic", lambda: second)
        files.remove_orphaned_files()
        internals.sweep_downloads()

    old = files.add_deferred(lambda: b"a talk", "text/plain", "1.0")
    sweep_at(0)
    files.clear_session_refs()
    sweep_at(1000)
    made = files.execute_deferred(old).removeprefix("/media/")
    shown = files.add_deferred(lambda: b"a later talk", "text/plain", "1.0")
    for second in (1001, 1005, 1010):
        sweep_at(second)
    assert files.read_file(made).content == b"a talk"
    sweep_at(1060)
    assert files.read_file(made) is None
    with pytest.raises(MediaFileStorageError, match="not found"):
        files.execute_deferred(old)
    assert files.execute_deferred(shown).startswith("/media/")


def test_no_other_file_knows_the_internals():
    assert not [path.name for path in BROWSER.glob("*.*") if path.stem != "streamlit" and selectors(path)]
    for path in {ROOT / "app.py", *(ROOT / "pages").rglob("*.py")} - {ROOT / "pages/kit/internals.py"}:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert not (node.module or "").startswith("streamlit"), path
            elif isinstance(node, ast.Import):
                assert not any(alias.name.startswith("streamlit.") for alias in node.names), path
