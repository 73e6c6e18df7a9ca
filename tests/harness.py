"""Ways to see a page: by calling its scenes, by running its script in-process, and in Chromium."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import numpy as np
from streamlit.testing.v1 import AppTest

from pages.common.compute import Compute
from pages.common.data.sources import Source, load_source, load_study
from pages.common.packing import packed_stage
from pages.common.screen import Pointer
from pages.common.script import script as whole_script
from pages.common.settings import as_texts
from pages.kit.data.uploads import Uploads
from pages.kit.layout.sitemap import ENTRIES, SECTIONS
from pages.kit.settings.view import View
from pages.scenes import page_named
from pages.scenes.exercises import make_exercise

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted(path.stem for path in (ROOT / "pages").glob("[!_]*.py"))


_COMPUTE = Compute()


class Called:
    """A scene that was called directly."""

    def __init__(self, page, study, settings):
        self.page, self.study, self.settings = page, study, settings
        self.screen = page.screen(study, settings, _COMPUTE)
        self.facts = self.screen.facts

    @cached_property
    def frames(self):
        """The frames as the browser gets them: each has its sentence, and its figures as plain dicts."""
        return _frames(packed_stage(self.screen, self.settings.scene))

    @property
    def frame(self):
        return self.frames[self.screen.position(self.settings)]

    def every_fact(self):
        """What a lesson could quote in this view."""
        return self.page.facts(self.study, self.settings, _COMPUTE) | self.facts

    def move(self, kind, x=0, y=0, id=None):
        """The scene after a click or a drag."""
        settings = self.screen.moves[kind](self.settings, Pointer(x, y, id=id))
        upload = Source(self.study.unedited, self.study.title, "", private=True) if self.study else None
        study = self.study and load_study(load_source(settings, _COMPUTE, upload), settings, _COMPUTE)
        return Called(self.page, study, settings)

    def choose(self, *choices):
        """The scene after these choices in its picture."""
        return self.move("choose", id=choices[0]).choose(*choices[1:]) if choices else self

    def check_code(self):
        """Run the shown script. Each variable that is named like a fact must equal it."""
        variables = {}
        exec(whole_script(self.study, self.screen.code), variables)
        known = self.facts if self.facts.keys() & variables.keys() else self.every_fact()
        shared = known.keys() & variables.keys()
        assert shared, "the script gives none of the page's facts"
        for name in shared:
            if np.asarray(known[name]).dtype.kind == "f":
                np.testing.assert_allclose(variables[name], known[name], rtol=1e-6, atol=1e-9, err_msg=name)
            else:
                np.testing.assert_equal(variables[name], known[name], err_msg=name)


def call_scene(name, upload=None, **settings):
    """A scene on its example, on the data that the settings name, or on an uploaded ``BagSet``."""
    page, source = (
        page_named(name),
        None if upload is None else Source(upload, "upload.csv", "", private=True),
    )
    texts = as_texts(({"data": "upload"} if source else {}) | settings)
    assert texts.get("scene", page.scenes[0].name) in [scene.name for scene in page.scenes]
    return Called(page, *page.open(texts, _COMPUTE, source, strict=True))


def called(app):
    """The scene that a running page shows, called directly."""
    run = state(app).last_run
    return Called(page_named(state(app).page), run.study, run.settings)


def open_page(name, *, upload=None, **settings):
    """A page as a link opens it."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=300)
    if upload is not None:
        app.session_state["_view"] = View(
            kept={Uploads: Uploads({"own": Source(upload, "upload.csv", "", private=True)})}
        )
    app.query_params.update({key: str(value) for key, value in settings.items()})
    return healthy(app.switch_page(f"pages/{name}.py").run())


def with_data(name, data, **settings):
    """A page after the visitor has uploaded ``data``."""
    return open_page(name, upload=data, **{"data": "upload", **settings})


def healthy(app):
    assert not app.exception, "the page raised: its traceback is in the captured log"
    return app


def state(app):
    return app.session_state["_view"]


def facts(app):
    return state(app).last_run.facts


def every_fact(app):
    """What a lesson could quote in this view."""
    return (called(app).every_fact() if state(app).last_run.screen else {}) | facts(app)


def component_data(app, name):
    return [
        json.loads(component.proto.json)
        for component in app.get("bidi_component")
        if component.proto.component_name == f"milcore_{name}"
    ]


def control(app, name):
    """The widget of a setting, or None. Its key changes when something else changes the setting."""
    kinds = ("selectbox", "multiselect", "slider", "select_slider", "number_input", "button_group", "toggle")
    widgets = [widget for kind in (*kinds, "text_input", "text_area") for widget in getattr(app, kind)]
    return next((widget for widget in widgets if (widget.key or "").split("--")[0] == name), None)


def act(app, widget):
    """AppTest does not follow the app to another page, as a browser does."""
    healthy(widget.run())
    return app.switch_page(f"pages/{state(app).page}.py")


def press(app, name):
    return act(app, app.button(key=name).click())


def open_step(lesson):
    app = open_page("lessons", lesson=lesson)
    return app.switch_page(f"pages/{state(app).page}.py")


def panel(app, kind):
    """What the lesson's panel says."""
    return "".join(
        each.proto.body for each in app.get("html") if f'class="mil-lesson-{kind}"' in each.proto.body
    )


def exercise(task, sheet, ground="manhattan"):
    return make_exercise(task, sheet, ground)


def stages(app):
    """Each stage's frames, by its name, which is its scene's."""
    return {json.loads(data["content"])["name"]: _frames(data) for data in component_data(app, "stage")}


def _frames(stage):
    content = json.loads(stage["content"])
    return [
        frame | {"figures": [_unpacked(figure, content["pool"]) for figure in frame["figures"]]}
        for frame in content["frames"]
    ]


def _unpacked(figure, pool):
    """A drawing gets its ``shapes`` by key, and all its ``words``."""
    if "panels" not in figure:
        return {"data": [pool[at] for at in figure["data"]], "layout": pool[figure["layout"]]}
    shapes = [pool[at] for panel in figure["panels"] for at in pool[panel]["shapes"]]
    keys = [(shape["tag"], shape["key"], repr(shape.get("when"))) for shape in shapes]
    assert len(set(keys)) == len(keys), [key for key in keys if keys.count(key) > 1][:3]
    assert not re.search(r"\b(nan|inf|None)\b", repr([shape["attributes"] for shape in shapes]))
    words = [shape["text"] for shape in shapes if "text" in shape]
    return {"shapes": {shape["key"]: shape for shape in shapes}, "words": words}


def scenes(app):
    return [scene["name"] for tabs in component_data(app, "scenes") for scene in tabs["scenes"]]


def sentences(app):
    """The page's own sentences, and then the sentence and the note of each stage's first frame."""
    own = [element.proto.body for element in app.get("html") if 'class="mil-say"' in element.proto.body]
    return own + [frames[0][part] for frames in stages(app).values() for part in ("sentence", "note")]


def check_shown_code(app):
    assert any("import" in code.value and code.language == "python" for code in app.code)
    called(app).check_code()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*options, port=None, base="", script="app.py", **environment):
    """A dashboard of its own on loopback. Yields its address."""
    port = port or free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        script,
        "--server.headless=true",
        f"--server.port={port}",
    ]
    server = subprocess.Popen(
        [*command, f"--server.baseUrlPath={base}", *options],
        cwd=ROOT,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.DEVNULL,
    )
    address = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    try:
        wait_until_up(address, server)
        yield address
    finally:
        server.terminate()
        server.wait()


def wait_until_up(address, server):
    while server.poll() is None:
        try:
            return build_opener(ProxyHandler({})).open(f"{address}/_stcore/health", timeout=5).close()
        except OSError:
            time.sleep(0.2)
    raise RuntimeError("the server ended before it answered")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    quiet = ["background-networking", "component-update", "sync", "quic", "gpu"]
    # Each new window would otherwise start processes for an address bar that nobody sees.
    unseen = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI"
    quiet.append(f"features={unseen},SpareRendererForSitePerProcess,PaintHolding")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path,
            args=[*(f"--disable-{name}" for name in quiet), "--enable-unsafe-swiftshader"],
        )
        yield browser
        browser.close()


class Visitor:
    """One browser tab, with its own storage. ``page`` is Playwright's."""

    def __init__(self, browser, address, width=1366, height=768, **context):
        self.address, self.requests, self.errors = address, [], []
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.page = self.context.new_page()
        # This only ends a hang. Compare can take over a minute on a slow machine whose cores are shared.
        self.page.set_default_timeout(180_000)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.context.on("weberror", lambda event: self.errors.append(event.error.stack))
        self.context.on("console", self._hear_console)

    def _hear_console(self, message):
        # On a deep link, Streamlit finds its server by also trying the page's own path, which answers 404.
        probe = rf"/({'|'.join(PAGES)})/_stcore/(health|host-config)$"
        if message.type == "error" and not re.search(probe, message.location["url"]):
            self.errors.append(f"{message.text} ({message.location['url']})")

    def assert_quiet(self):
        """No script has failed or logged an error, and no request has gone to any other server."""
        assert not self.errors, sorted(set(self.errors))
        foreign = [url for url in self.requests if not url.startswith((self.address, "blob:", "data:"))]
        assert not foreign, foreign

    def open(self, name, **settings):
        self.page.goto(f"{self.address}/{'' if name == 'start' else name}?{urlencode(settings)}")
        self.page.wait_for_selector("h1")
        return self.settle()

    def settle(self, quiet=600):
        """Wait until the script has ended and all figures are drawn, and that has held for a moment."""
        self.page.evaluate("window.busyAt = performance.now()")
        self.page.wait_for_function(
            """(quiet) => {
                const running = !document.querySelector('[data-test-script-state="notRunning"]')
                const undrawn = [...document.querySelectorAll('[class*="st-key-stage-"]')]
                    .some((box) => !box.querySelector('.mil-stage[data-draws]'))
                const unheard = document.querySelector('[class^=mil-][aria-busy=true], [data-moving]')
                const loading = document.querySelector('[data-testid="stSkeleton"]')
                if (running || undrawn || unheard || loading) window.busyAt = performance.now()
                return performance.now() - window.busyAt > quiet
            }""",
            arg=quiet,
            polling=50,
        )
        return self

    def menu_entry(self, name):
        """Open the menu that holds a page. Returns its entry."""
        section = next(title for title, entries in SECTIONS.items() if ENTRIES[name] in entries)
        header = self.page.locator('[data-testid="stHeader"]')
        if not section:
            return header.get_by_role("link", name=ENTRIES[name].title, exact=True).first
        header.get_by_text(section, exact=True).first.click()
        return self.page.get_by_role("menuitem", name=ENTRIES[name].title, exact=True)

    def stage(self, key):
        return self.page.locator(f'.mil-stage[data-stage="{key}"]')

    def shape(self, key):
        """The middle of a drawing's shape on the screen."""
        box = self.page.locator(f'[data-key="{key}"]').first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def choose(self, *choices):
        """Click the shapes that stand for these choices."""
        for choice in choices:
            box = self.page.locator(f'[data-choice="{choice}"]').last.bounding_box()
            self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return self.settle(300)

    def shows_data(self, name):
        """Wait until the choice of data reads so."""
        script = "(name) => document.querySelector('.st-key-chooser input')?.value === name"
        self.page.wait_for_function(script, arg=name)
        return self.settle()

    def scene(self, title):
        self.page.get_by_role("tab", name=title, exact=True).click()
        return self.settle()

    def pixel(self, key, x, y, figure=0):
        """Where a point of a figure's data is on the screen."""
        node = self.stage(key).locator(".mil-figure").nth(figure)
        node.scroll_into_view_if_needed()
        return node.evaluate(
            """(node, [x, y]) => {
                const box = node.getBoundingClientRect(), { xaxis, yaxis } = node._fullLayout
                return [box.left + xaxis._offset + xaxis.c2p(x), box.top + yaxis._offset + yaxis.c2p(y)]
            }""",
            [float(x), float(y)],
        )

    def click(self, key, x, y, figure=0):
        self.page.mouse.click(*self.pixel(key, x, y, figure))
        return self.settle()

    def drag(self, key, start, end, figure=0):
        here, there = self.pixel(key, *start, figure), self.pixel(key, *end, figure)
        self.page.mouse.move(*here)
        self.page.mouse.down()
        self.page.mouse.move(*there, steps=6)
        self.page.mouse.up()
        return self.settle()

    def upload(self, path, index=0):
        self.page.locator("input[type=file]").nth(index).set_input_files(path)
        return self.settle()

    def text(self):
        return self.page.locator('[data-testid="stMain"]').inner_text()
