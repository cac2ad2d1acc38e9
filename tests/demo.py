"""`script/demo`: one workaround's life, with the real `stopgap serve` and the GitHub stand-in.

It imports only what Stopgap itself depends on, so that it runs without the test tools.
"""

import io
import os
import signal
import sys
import time
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from tests.support.fleet import fleet_of
from tests.support.hub import APP_LOGIN, ROLES, Hub
from tests.support.hub_http import serve
from tests.support.repos import Code
from tests.support.transcript import chapter, code, post, tell
from tests.support.webhooks import delivery

PATIENCE = 60  # seconds for a step, which only a fault or a very busy machine uses up
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
MAINTAINER = "maintainer"
NAME = "WORKAROUND_ISSUE_7"
CLEAN = """\
Kernel choose_kernel(const Problem& /*problem*/)
{
    return Kernel::vectorised;
}
"""
WORKED_AROUND = f"""\
// The vectorised kernel rounds wrongly for half precision.
#define {NAME} 1

Kernel choose_kernel(const Problem& problem)
{{
#if {NAME}
    if(problem.is_half())
        return Kernel::scalar;
#endif
    return Kernel::vectorised;
}}
"""


class Failed(Exception):
    pass


class Story:
    def __init__(self, fleet):
        self.fleet, self.hub = fleet, fleet.hub
        self.code = Code(fleet.folder / "git/acme/widget")
        self.code.commit({"src/conv.cpp": CLEAN, ".github/stopgap.yml": "policy: {reopen_after_days: 0}\n"})
        self.repo = self.hub.repo("acme/widget", git_dir=str(self.code.path))
        ROLES[MAINTAINER] = "admin"
        self.issue = self.repo.issue(7, title="Wrong results in half precision")

    def start(self):
        self.server = self.fleet.serve()
        self.expect("find the repository", lambda: any("swept" in line for line in self.server.lines))

    def link(self):
        chapter("1. A workaround is linked")
        tell(f'Issue #7 of acme/widget is open: "{self.issue.title}". A developer pushes a way around it:')
        code(WORKED_AROUND)
        self.code.commit({"src/conv.cpp": WORKED_AROUND}, f"{self.hub.now:%Y-%m-%d}", "Avoid the vectorised kernel")
        self.send("push", ref="refs/heads/main")
        self.expect(
            "label #7 and list the workaround", lambda: "workaround" in self.issue.labels and self.said(1, NAME)
        )
        tell("Stopgap reads the issue's number in the macro's name, and ties the two together.")
        self.show_comment()

    def close(self):
        chapter("2. Its issue is closed")
        tell("The kernel is mended, and a maintainer closes #7. Nobody remembers the macro, so the slow path stays.")
        with self.hub.changed:
            self.issue.close(by=MAINTAINER)
        self.send("issues", action="closed", issue={"number": 7})

    def reopen(self):
        chapter("3. Stopgap comments, and reopens it")
        self.expect("comment on #7 and reopen it", lambda: self.issue.open and self.said(2, "still in the code"))
        self.show_comment()
        tell("By default it waits a week before it reopens. This repository's config says `reopen_after_days: 0`.")

    def answer(self):
        chapter("4. A maintainer answers with a command")
        tell("A closed issue is no proof, so Stopgap leaves the decision to a person. This one saw the fix go in.")
        with self.hub.changed:
            command = self.issue.say(f"/stopgap remove {NAME}", MAINTAINER)
        post("A maintainer, on #7", command.body)
        comment = {"body": command.body, "user": {"type": "User"}}
        self.send("issue_comment", action="created", issue={"number": 7}, comment=comment)
        self.expect("open a pull request and reply", lambda: self.hub.pulls and self.said(3, "draft pull request"))
        self.show_comment()

    def patch(self):
        chapter("5. The removal patch follows")
        (self.pull,) = self.hub.pulls.values()
        after = self.code.git("show", f"{self.pull.branch}:src/conv.cpp")
        self.expect("remove the workaround and nothing else", lambda: self.pull.draft and after == CLEAN.strip())
        post(f"Stopgap, in draft pull request #{self.pull.number}: {self.pull.title}", self.pull.body)
        patch = self.code.git("diff", f"main...{self.pull.branch}")
        code(patch[patch.index("--- ") :])

    def merge(self):
        chapter("6. The workaround is gone")
        tell("The maintainer merges it. Stopgap takes its labels off, and edits its first comment.")
        with self.hub.changed:
            self.code.git("merge", "--quiet", self.pull.branch)
            self.pull.open, self.repo.issues[self.pull.number].pull = False, "merged"
            self.repo.issues[self.pull.number].close()
            self.issue.close()  # as GitHub does for "Closes #7"
        self.send("push", ref="refs/heads/main")
        self.expect("clear #7", lambda: not (self.issue.labels or self.issue.open) and len(self.comments) == 3)
        self.show_comment(0)

    @property
    def comments(self):
        return [comment.body for comment in self.issue.comments if comment.author == APP_LOGIN]

    def said(self, count, text):
        return len(self.comments) == count and text in self.comments[-1]

    def show_comment(self, index=-1):
        state, labels = "open" if self.issue.open else "closed", ", ".join(self.issue.labels) or "none"
        post(f"Stopgap, on #7 ({state}; labels: {labels})", self.comments[index])

    def send(self, event, **payload):
        request = delivery(event, str(uuid.uuid4()), **payload)
        status = requests.post(f"{self.fleet.url}/webhook", **request, timeout=PATIENCE).status_code
        if status != 202:
            raise Failed(f"The server answered the {event} webhook with {status}.")

    def expect(self, what, condition):
        """Waits until the server has nothing left to do, so that one write too many fails it too."""
        deadline = time.monotonic() + PATIENCE
        while self.fleet.waiting or not condition():
            if time.monotonic() > deadline or self.server.popen.poll() is not None:
                raise Failed(f"Stopgap did not {what}. Its log ends:\n{''.join(self.server.lines[-15:])}")
            time.sleep(0.05)


def isolate(folder):
    """No credential, proxy or git setting of the caller's reaches anything that is started here."""
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH") if name in os.environ}
    os.environ.clear()
    os.environ.update(kept, HOME=folder, TMPDIR=folder, GIT_CONFIG_NOSYSTEM="1", no_proxy="*")


def ignore_signals():
    """A second Ctrl-C must not cut the cleaning short."""
    for number in STOPS:
        signal.signal(number, signal.SIG_IGN)


def stop(number, frame):
    ignore_signals()
    sys.exit(128 + number)


def run():
    tell(
        "This is the real `stopgap serve`, with signed webhooks and a git repository. Only GitHub is a stand-in, "
        "and nothing leaves this machine."
    )
    with TemporaryDirectory(prefix="stopgap-demo-") as folder:
        isolate(folder)
        with serve(Hub(), batches=False) as hub, fleet_of(hub, Path(folder), f"sqlite:///{folder}/stopgap.db") as fleet:
            try:
                story = Story(fleet)
                for step in (
                    story.start,
                    story.link,
                    story.close,
                    story.reopen,
                    story.answer,
                    story.patch,
                    story.merge,
                ):
                    step()
            finally:
                ignore_signals()
    tell("Every step was checked. To see what Stopgap finds in your own code, with no account and no network:")
    code("script/run sweep PATH --offline")


def main():
    sys.stdout.reconfigure(errors="replace")
    for number in STOPS:
        signal.signal(number, stop)
    try:
        run()
    except (Failed, requests.RequestException) as failure:
        sys.exit(f"error: the demo failed. {failure}")
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # or the flush at exit would complain
        sys.exit(1)


if __name__ == "__main__":
    main()
