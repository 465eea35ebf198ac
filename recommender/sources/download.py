"""Polite requests to one archive: one at a time, only to its hosts, capped in size and resumable."""

import hashlib
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry, parse_url

from tarab.errors import TarabError
from tarab.recommender.config import Config

MAX_BYTES = 100_000_000
_MAX_REPLY = 20_000_000
_MAX_WAIT = 60  # seconds that a 429 may ask for
_ATTEMPTS = 8  # redirects and waits together


class Refused(TarabError):
    """The archive is out of reach or wants no more requests, so the next would fail too."""


class Client:
    """`site` is the archive's address. Its other `domains`, and their subdomains, are reached by https."""

    def __init__(self, label: str, site: str, domains: tuple[str, ...], config: Config, pause: float) -> None:
        if config.offline:
            raise Refused(f"{label} is not contacted while TARAB_OFFLINE is set; unset it.")
        self._label, self._site, self._domains, self._pause = label, site, domains, pause
        self._folder = config.home / "downloads" / (parse_url(site).host or "")
        self._session = requests.Session()
        self._session.headers["User-Agent"] = (
            f"Tarab/{version('tarab')} ({config.contact or 'music recommender'})"
        )
        self._next = 0.0

    def allows(self, url: str) -> bool:
        try:
            address, site = parse_url(url), parse_url(self._site)
        except ValueError:
            return False
        within = any(f".{address.host}".endswith(f".{domain}") for domain in self._domains)
        own = (address.scheme, address.netloc) == (site.scheme, site.netloc)
        return not address.auth and (own or (within and address.scheme == "https" and not address.port))

    def json(self, path: str, query: Mapping[str, Any] | None = None) -> dict[str, Any]:
        with self._get(self._site + path, query) as response:
            body = b"".join(_chunks(response, _MAX_REPLY))
        try:
            return dict(json.loads(body or b"{}"))
        except (ValueError, TypeError, RecursionError) as error:
            raise Refused(f"{self._label} sent a reply that can't be read; try again later.") from error

    def file(self, url: str, suffix: str) -> Path:
        """Download once. The name is a hash of the address, so an archive never chooses a path."""
        target = self._folder / (hashlib.sha256(url.encode()).hexdigest()[:24] + suffix)
        if target.exists():
            return target
        part = target.with_suffix(".part")
        have = part.stat().st_size if part.exists() else 0
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with self._get(url, headers={"Range": f"bytes={have}-"} if have else {}) as response:
                have = have if response.status_code == 206 else 0
                with part.open("ab" if have else "wb") as file:
                    file.writelines(_chunks(response, MAX_BYTES - have))
        except OSError as error:
            raise Refused(f"{self._folder} can't be written ({error.strerror}); free some space.") from error
        except Refused:
            raise
        except TarabError:
            part.unlink(missing_ok=True)  # too large, or gone: there is nothing to resume
            raise
        return part.replace(target)

    @contextmanager
    def _get(
        self, url: str, query: Mapping[str, Any] | None = None, headers: Mapping[str, str] | None = None
    ) -> Iterator[requests.Response]:
        try:
            for _ in range(_ATTEMPTS):
                if not self.allows(url):
                    raise TarabError(f"it lies outside {self._label}'s own hosts")
                time.sleep(max(0, self._next - time.monotonic()))
                options: dict[str, Any] = {"stream": True, "timeout": 30, "allow_redirects": False}
                with self._session.get(url, params=query, headers=headers, **options) as response:
                    self._next = time.monotonic() + self._pause
                    if response.is_redirect:
                        url, query = urljoin(response.url, response.headers["Location"]), None
                    elif response.status_code in (429, 503):
                        if (wait := _retry_after(response)) > _MAX_WAIT:
                            break
                        self._next += wait
                    elif not response.ok:
                        raise TarabError(f"{self._label} answered with status {response.status_code}")
                    else:
                        yield response
                        return
        except requests.RequestException as error:
            problem = f"{self._label} can't be reached, or broke off"
            raise Refused(f"{problem}; check the network and add it again to resume.") from error
        raise Refused(f"{self._label} wants no more requests for now; add it again later to resume.")


def _retry_after(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "5"))
    except InvalidHeader:
        return float("inf")


def _chunks(response: requests.Response, limit: int) -> Iterator[bytes]:
    too_large = TarabError(f"it is over the limit of {max(1, limit // 10**6)} MB")
    if (stated := response.headers.get("Content-Length", "")).isdecimal() and float(stated) > limit:
        raise too_large
    for chunk in response.iter_content(1 << 14):
        if (limit := limit - len(chunk)) < 0:
            raise too_large
        yield chunk
