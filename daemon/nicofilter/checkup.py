"""The checks of `nicofilter doctor`. Each says how things are or raises with the mend; none repairs."""

import os
import shutil
import socket
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from nicofilter.autostart import login_item
from nicofilter.background import LOG
from nicofilter.errors import NicofilterError
from nicofilter.extension import BUILT, default_folder, is_ours
from nicofilter.home import DAMAGED, DATABASE
from nicofilter.model.bundle import DEFAULT_BUNDLE, Model
from nicofilter.model.devices import choose_device
from nicofilter.model.manifest import WEIGHTS
from nicofilter.running import HOST, knock, running_port
from nicofilter.store import Store

_PATIENCE_S = 10
_LEAST_FREE_BYTES = 50 * 2**20


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "problem"]
    message: str


class Checkup:
    def __init__(self, folder: Path, port: int, bundle: Path | None, device: str) -> None:
        self._folder, self._port, self._bundle, self._device = folder, port, bundle, device
        self._heavy = False

    def findings(self) -> Iterator[Finding]:
        checks: list[Callable[[], str]]
        checks = [self.daemon, self.bundle, self.device, self.database, self.pairing, self.extension]
        for check in checks:
            try:
                yield Finding(check.__name__, "ok", check())
            except (NicofilterError, OSError) as error:
                yield Finding(check.__name__, "problem", str(error))

    def daemon(self) -> str:
        at_login = login_item(self._folder).installed()
        start = "`nicofilter service install`" if at_login else "`nicofilter serve`"
        if not (port := running_port(self._folder)):
            try:
                socket.create_server((HOST, self._port)).close()
            except OSError:
                raise NicofilterError(
                    f"Not running, and another program holds port {self._port}. Stop that program, or run "
                    f"{start} with another --port and set the same port in the extension."
                ) from None
            log = f" It should start at login: see {self._folder / LOG}." if at_login else ""
            raise NicofilterError(f"Not running.{log} Run {start}.")
        try:
            knock(port, _PATIENCE_S)
        except OSError as error:
            raise NicofilterError(
                f"Not answering on port {port} ({error}). Stop it, and run {start}."
            ) from error
        odd = "" if port == self._port else " The extension must be set to that port."
        login = "It starts at login." if at_login else "`nicofilter service install` starts it at login."
        return f"Answering on port {port}.{odd} {login}"

    def bundle(self) -> str:
        model = Model(self._bundle, "cpu")
        model.read(["こんにちは"])
        self._heavy = WEIGHTS in model.manifest.files
        return f"{model.manifest.name}, in {self._bundle or DEFAULT_BUNDLE}."

    def device(self) -> str:
        return f"The bundle runs on {choose_device(self._device, self._heavy)}."

    def database(self) -> str:
        existing = next(path for path in (self._folder, *self._folder.parents) if path.exists())
        path = self._folder / DATABASE
        if not existing.is_dir() or not all(os.access(p, os.W_OK) for p in (existing, path) if p.exists()):
            raise NicofilterError(f"{path} can't be written. Mend its permissions, or set NICOFILTER_HOME.")
        if shutil.disk_usage(existing).free < _LEAST_FREE_BYTES:
            raise NicofilterError(f"The disk that holds {path} is nearly full. Make room on it.")
        if not path.exists():
            return f"None yet. `nicofilter serve` will make {path}."
        with Store(self._folder) as store:
            store.db.check()
            profile = store.profile()
        if not profile.settings.enabled:
            raise NicofilterError(
                "Sound, but filtering is switched off. Run `nicofilter settings enabled=on`."
            )
        aside = self._folder / DAMAGED
        earlier = f" An earlier, damaged one is set aside in {aside}." if aside.exists() else ""
        return f"{path} is sound. Clicks: {len(profile.clicks):,}. Rules: {len(profile.rules):,}.{earlier}"

    def pairing(self) -> str:
        names = []
        if (self._folder / DATABASE).exists():
            with Store(self._folder) as store:
                names = [client.name for client in store.clients.all()]
        if not names:
            raise NicofilterError(
                "No browser is paired. Run `nicofilter pair`, and type its code into the extension's popup."
            )
        return f"Paired with {', '.join(dict.fromkeys(names))}."

    def extension(self) -> str:
        browsers = [built.name for built in BUILT.iterdir()] if self._folder.exists() else []
        written = {name: default_folder(name) for name in sorted(browsers) if is_ours(default_folder(name))}
        for browser, folder in written.items():
            for file in filter(Path.is_file, (BUILT / browser).rglob("*")):
                copy = folder / file.relative_to(BUILT / browser)
                if not copy.is_file() or copy.read_bytes() != file.read_bytes():
                    raise NicofilterError(
                        f"{folder} is out of date. Run `nicofilter extension --browser {browser}`, "
                        "and reload it in the browser."
                    )
        if not written:
            return "Not in its usual folder, so not checked. `nicofilter extension` writes it there."
        return f"Up to date in {', '.join(map(str, written.values()))}."
