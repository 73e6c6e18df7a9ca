"""The data that a visitor has brought. It stays in the server's memory, and only they can pick it."""

from dataclasses import dataclass, field

from milcore.bags import BagSet
from pages.common.data.generators import GENERATORS
from pages.common.data.sources import DRAWN, UPLOAD, Source, files
from pages.kit.settings import view


@dataclass
class Uploads:
    by_name: dict[str, Source] = field(default_factory=dict)
    """The latest is last. The setting ``upload`` names one, so that edits never land on another's bags."""


def use_data(data: BagSet, title: str, code: str) -> None:
    """Make a visitor's own data current. It stays in their picker until they bring other data."""
    name, uploads = data.fingerprint[:8], view.kept(Uploads)
    view.change_data(data=UPLOAD, upload=name)
    edited = {entry.get("upload") for entry in view.current().set_aside} - {name}
    uploads.by_name = {other: source for other, source in uploads.by_name.items() if other in edited}
    uploads.by_name[name] = Source(data, title, code, private=True)


def upload_name() -> str:
    """Return the name of the upload that the view names, or else of the latest."""
    return view.get("upload") or next(reversed(view.kept(Uploads).by_name), "")


def upload() -> Source | None:
    return view.kept(Uploads).by_name.get(upload_name())


def is_here(data: str) -> bool:
    """Tell whether this visitor can open the data that a link names."""
    return data in (*GENERATORS, DRAWN, *files()) or (data == UPLOAD and upload() is not None)
