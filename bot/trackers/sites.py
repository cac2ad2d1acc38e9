"""Trackers that run on many sites, and whose tickets are cited by URL. The operator lists the sites to read."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from bot.diagnosis import Diagnosis
from bot.errors import StopgapError
from bot.model import Ticket, host_of
from bot.settings import RepositoryList, Settings, check_site
from bot.trackers.http import Client, TrackerError
from bot.trackers.protocol import TrackerContext

_MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError)


@dataclass(frozen=True)
class Site:
    url: str  # with no slash at its end
    client: Client

    def path_of(self, ref: str) -> str | None:
        """What follows the site's address in the ref, whichever scheme that has."""
        address = re.escape(self.url.partition("://")[2])
        if match := re.fullmatch(rf"(?i:https?://{address})/(.*)", ref):
            return match[1]
        return None


@dataclass(frozen=True)
class Product:
    """What differs between one such tracker and another."""

    name: str
    token_header: str
    site_of: Callable[[str], str | None]  # the likely address of a ref's site, if the ref looks like this tracker's
    is_on: Callable[[Site, str], bool]
    read: Callable[[Site, Sequence[str]], Iterator[tuple[str, Ticket]]]  # by ref. It raises TrackerError.
    try_access: Callable[[Site], None]

    def variable(self, ending: str) -> str:
        return f"STOPGAP_{self.name.upper()}_{ending}"


@dataclass(frozen=True)
class _Access:
    urls: tuple[str, ...] = ()
    token: str = field(default="", repr=False)  # for the first site
    repositories: RepositoryList | None = None
    is_off: bool = False


class SiteTracker:
    """For one run: each ticket is asked for once, and a site that has failed is not asked again."""

    def __init__(self, product: Product, sites: Sequence[Site], not_set_up: Callable[[str], Ticket]) -> None:
        self._product = product
        self._sites = sites
        self._not_set_up = not_set_up
        self._known: dict[str, Ticket] = {}
        self._failures: dict[str, str] = {}  # by site

    def handles(self, ref: str) -> bool:
        return bool(self._site(ref) or self._product.site_of(ref))

    def fetch(self, refs: Sequence[str]) -> dict[str, Ticket]:
        by_site = defaultdict(list)
        for ref in refs:
            if ref in self._known:
                continue
            if site := self._site(ref):
                by_site[site.url].append(ref)
            else:
                self._known[ref] = self._not_set_up(ref)
        for site in self._sites:
            if wanted := by_site.get(site.url):
                self._read(site, wanted)
        return {ref: self._known[ref] for ref in refs}

    def _site(self, ref: str) -> Site | None:
        return next((site for site in self._sites if self._product.is_on(site, ref)), None)

    def _read(self, site: Site, refs: Sequence[str]) -> None:
        if site.url not in self._failures:
            try:
                self._known.update(self._product.read(site, refs))
            except TrackerError as error:
                self._failures[site.url] = str(error)
            except _MALFORMED:
                self._failures[site.url] = _not_the_api(self._product)
        for ref in refs:
            if ref not in self._known:
                self._known[ref] = Ticket(ref, "unreadable", self._failures[site.url])


def open_sites(product: Product, context: TrackerContext) -> SiteTracker:
    access, repository = _access(product, context.settings), context.issues.repository
    variable = product.variable("URLS")
    is_served = not access.repositories or access.repositories.has(repository.name)

    def not_set_up(ref: str) -> Ticket:
        if not access.urls and not access.is_off and host_of(ref) in context.dashboard_record().sites:
            remedy = f"set {variable}, to `off` if it is gone for good"
            return Ticket(ref, "unreadable", f"earlier runs had {product.name}, and this one has not ({remedy})")
        if not is_served:
            return Ticket(ref, "no-tracker", f"this repository is not in {product.variable('REPOSITORIES')}")
        site = product.site_of(ref)
        if access.urls:
            return Ticket(ref, "no-tracker", f"its site is not set up (add {site} to {variable})")
        return Ticket(ref, "no-tracker", f"its tracker is not set up (set {variable}={site} in Stopgap's environment)")

    if not is_served:
        return SiteTracker(product, [], not_set_up)
    # What a token alone can see must not reach a public repository.
    return SiteTracker(product, _sites(product, access, signed_in=repository.private), not_set_up)


def check_sites(product: Product, settings: Settings) -> None:
    _access(product, settings)


def diagnose_sites(product: Product, settings: Settings) -> Iterator[Diagnosis]:
    sites = _sites(product, _access(product, settings), signed_in=True)
    if not sites:
        yield Diagnosis("skip", "Not set up.")
    for site in sites:
        advice = f"Check the {product.variable('')} settings and the network."
        try:
            product.try_access(site)
        except TrackerError as error:
            yield Diagnosis("FAIL", f"{site.url} could not be read: {error}. {advice}")
        except _MALFORMED:
            yield Diagnosis("FAIL", f"{site.url} could not be read: {_not_the_api(product)}. {advice}")
        else:
            yield Diagnosis("ok", f"{site.url} answers.")


def time_of(text: str | None) -> datetime | None:
    if not text:
        return None
    return datetime.fromisoformat(text).astimezone(UTC)


def titled(ticket: Ticket, title: object) -> Ticket:
    """Any title that was read may be shown, as no token is sent for a public repository."""
    if ticket.known and isinstance(title, str):
        return replace(ticket, title=title)
    return ticket


def _not_the_api(product: Product) -> str:
    return f"the answer was not from {product.name}'s API"


def _sites(product: Product, access: _Access, *, signed_in: bool) -> list[Site]:
    sites = []
    for url in access.urls:
        credentials: Mapping[str, str] = {}
        if access.token and signed_in and url == access.urls[0]:
            credentials = {product.token_header: access.token}
        sites.append(Site(url, Client(product.name, credentials)))
    return sites


def _access(product: Product, settings: Settings) -> _Access:
    """No message repeats a value: a credential may have been put in the wrong variable."""
    of_urls, of_token, of_repositories = map(product.variable, ("URLS", "TOKEN", "REPOSITORIES"))
    urls, token = settings.words(of_urls), settings.env.get(of_token, "").strip()
    if [url.lower() for url in urls] == ["off"]:
        return _Access(is_off=True)
    if token and not urls:
        raise StopgapError(f"{of_token} is set, and {of_urls} is not. Set it to the token's site, or to `off`.")
    if not re.fullmatch(r"[!-~]*", token):
        raise StopgapError(f"{of_token} holds spaces or odd characters. Copy it again.")
    for url in urls:
        example = f"https://{product.name.lower()}.example.com"
        check_site(url, of_urls, example, has_token=bool(token) and url == urls[0])
    repositories = None
    if token or settings.words(of_repositories):
        repositories = settings.repository_list(of_repositories, product.name)
    return _Access(tuple(dict.fromkeys(url.rstrip("/") for url in urls)), token, repositories)
