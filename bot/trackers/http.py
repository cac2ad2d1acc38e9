"""Requests to a tracker that is only read, so that each is safe to send again."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import requests

_TIMEOUT = (5, 20)  # seconds to connect, and to answer
_PAUSES = (1.0, 4.0)  # before each further try, unless the tracker says how long
_LONGEST_PAUSE = 30  # a longer wait is left to the next sweep
pause = time.sleep


class TrackerError(Exception):
    """The message may be posted, so it is in Stopgap's own words, and has no URL. It follows "could not be read: "."""


@dataclass(frozen=True)
class Client:
    name: str  # of the tracker, for messages
    credentials: Mapping[str, str] = field(repr=False)  # headers

    def send(self, url: str, body: object = None) -> requests.Response:
        """A POST if there is a body. It follows no redirect. Raises TrackerError if there is no answer."""
        response = self._once(url, body)
        for seconds in _PAUSES:
            asked = response.headers.get("Retry-After", "")
            if re.fullmatch("[0-9]{1,9}", asked):
                seconds = int(asked)
            may_pass = response.status_code == 429 or response.status_code >= 500
            if not may_pass or seconds > _LONGEST_PAUSE:
                break
            pause(seconds)
            response = self._once(url, body)
        if response.status_code == 429:
            raise TrackerError(f"{self.name}'s rate limit is used up")
        return response

    def refusal(self, response: requests.Response, variable: str) -> TrackerError:
        """For an answer that was not expected. `variable` holds the site's address."""
        if 300 <= response.status_code < 400:
            return TrackerError(f"{self.name} answered with a redirect, which is not followed (check {variable})")
        return TrackerError(f"{self.name} answered {response.status_code}")

    def _once(self, url: str, body: object) -> requests.Response:
        try:
            return requests.request(
                "GET" if body is None else "POST",
                url,
                json=body,
                headers={"Accept": "application/json", "User-Agent": "stopgap"},
                auth=self._sign,
                timeout=_TIMEOUT,
                allow_redirects=False,  # neither the credentials nor the tickets' names may go anywhere else
            )
        except requests.Timeout:
            raise TrackerError(f"{self.name} did not answer in time") from None
        except requests.exceptions.SSLError:
            why = f"{self.name}'s certificate was not accepted (REQUESTS_CA_BUNDLE names your own CA)"
            raise TrackerError(why) from None
        except requests.RequestException:
            raise TrackerError(f"{self.name} is unreachable") from None

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Given as `auth`, this also keeps requests from sending what it finds in ~/.netrc."""
        request.headers.update(self.credentials)
        return request
