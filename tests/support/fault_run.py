"""Three workers, a stream of events, and everything going wrong. `benchmarks/faults.py` runs it at full length."""

import random
import re
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress

import requests
from sqlalchemy import select

from bot.store import tables
from bot.store.totals import Totals
from tests.support.hub import APP_LOGIN, Fault
from tests.support.repos import Code, macro
from tests.support.webhooks import delivery

POLICY = "policy: {reopen_after_days: 0, max_notifications: 1000}"


class FaultRun:
    def __init__(self, fleet, postgres, repositories, seed=1):
        self.fleet, self.hub, self.postgres = fleet, fleet.hub, postgres
        self.dice, self.hub_dice = random.Random(seed), random.Random(-seed)
        self.repos = [self.hub.repo(f"acme/r{number}") for number in range(repositories)]
        self.code = {repo.name: Code(fleet.folder / "git" / repo.name) for repo in self.repos}
        self.accepted, self.commands, self.closed, self.marked = [], [], [], []
        self.counts, self.takeovers = Counter(), []
        for repo in self.repos:
            self.code[repo.name].configure(POLICY)
            self.mark(repo)

    def run(self, events, kills):
        fleet = self.fleet
        self.front, self.workers = fleet.serve("--no-worker"), {machine: fleet.worker(machine) for machine in "abc"}
        fleet.until(lambda: all(worker.name for worker in self.workers.values()))
        fleet.until(lambda: all(issue.labels for issue in self.marked) and not fleet.waiting)
        self.hub.chaos = self.chaos
        faults = [self.pause_one, *[self.kill_one] * kills, self.restart_database, self.lose_one]
        faults.insert(len(faults) // 2, self.kill_front)
        for done, fault in enumerate(faults, 1):
            while len(self.accepted) < events * done // len(faults):
                self.event()
            fault()
        fleet.until(lambda: not fleet.waiting, 600)
        self.counts["takeovers"] = int(Totals(fleet.engine).all().get("takeovers", 0))

    def chaos(self, line):
        roll, writes = self.hub_dice.random(), not line.startswith("GET") and " /repos/" in line
        if roll < (0.02 if writes else 0.003):
            fault = Fault("", 429, headers={"Retry-After": "1"}, stored=writes and roll < 0.01)
        elif roll < (0.12 if writes else 0.02):
            fault = Fault("", 502, stored=writes and roll < 0.08)
        else:
            return None
        self.counts[f"{fault.status}{' after storing' * fault.stored}"] += 1
        return fault

    def mark(self, repo):
        with self.hub.changed:
            issue = repo.issue(sum(number < 1000 for number in repo.issues) + 1)
        self.code[repo.name].commit({f"{issue.number}.c": macro(f"WORKAROUND_ISSUE_{issue.number}")})
        self.marked.append(issue)

    def event(self):
        repo, roll = self.dice.choice(self.repos), self.dice.random()
        with self.hub.changed:
            issue = self.dice.choice([issue for issue in repo.issues.values() if issue.number < 1000])
        if roll < 0.1:
            self.mark(repo)
            self.send(repo, "push", ref="refs/heads/main")
        elif roll < 0.25 and not any(issue is other for other in self.closed):
            with self.hub.changed:
                self.closed.append(issue.close())
            self.send(repo, "issues", action="closed")
        else:
            self.announce(repo, issue, self.say(issue))

    def say(self, issue):
        with self.hub.changed:
            comment = issue.say(self.dice.choice(["/stopgap help", "/stopgap status", "/stopgap note It is slow"]))
        self.commands.append((issue, comment))
        return comment

    def announce(self, repo, issue, comment):
        details = {"issue": {"number": issue.number}, "comment": {"body": comment.body}}
        self.send(repo, "issue_comment", action="created", **details)

    def try_to_send(self, request):
        with suppress(requests.ConnectionError):
            return requests.post(f"{self.fleet.url}/webhook", **request, timeout=30).status_code

    def send(self, repo, event, **details):
        id = f"event-{len(self.accepted)}"
        request = delivery(event, id, repository={"full_name": repo.name, "default_branch": "main"}, **details)
        for _ in range(2 if len(self.accepted) % 10 == 9 else 1):
            self.fleet.until(lambda: self.try_to_send(request) == 202)
            self.counts["deliveries"] += 1
        self.accepted.append(id)

    def strike(self, number):
        """Signals a worker between two writes that it has planned. Gives its machine, and a wait for the second."""
        repo = self.dice.choice(self.repos)
        issue, struck, names = repo.issues[1], [], {worker.name: machine for machine, worker in self.workers.items()}

        def send_signal():
            struck.append(names[self.fleet.holder(f"sweeps:{repo.name}")])
            self.workers[struck[0]].signal(number)

        with self.hub.changed:
            _, second = self.say(issue), self.say(issue)
            self.hub.fail(f"POST /repos/{repo.name}/issues/1/comments", first=send_signal)
        self.announce(repo, issue, second)
        self.fleet.until(lambda: struck)
        return struck[0], repo, lambda: self.replies(issue, second)

    def kill_one(self):
        if self.counts["kills"] % 2:
            machine = self.strike(signal.SIGKILL)[0]
        else:  # wherever it happens to be
            machine, seen = self.dice.choice(sorted(self.workers)), len(self.hub.requests) + self.dice.randrange(99)
            self.fleet.until(lambda: len(self.hub.requests) > seen or not self.fleet.waiting)
        self.workers[machine].kill()
        self.workers[machine] = self.fleet.worker(machine)
        self.counts["kills"] += 1

    def kill_front(self):
        self.front.kill()
        self.front = self.fleet.serve("--no-worker")

    def taken_over(self, machine, repo, answered):
        began, name = time.monotonic(), self.workers[machine].name
        self.fleet.until(lambda: self.fleet.holder(f"sweeps:{repo.name}") != name)
        self.takeovers.append(time.monotonic() - began)
        self.fleet.until(answered, 300)

    def lose_one(self):
        machine, *job = self.strike(signal.SIGKILL)
        self.taken_over(machine, *job)
        del self.workers[machine]

    def pause_one(self):
        machine, *job = self.strike(signal.SIGSTOP)
        while not self.postgres and any(map(self.is_locked, ("", ".jobs"))):  # SQLite would wait for it
            self.workers[machine].signal(signal.SIGCONT)
            machine, *job = self.strike(signal.SIGSTOP)
        self.taken_over(machine, *job)
        self.workers[machine].signal(signal.SIGCONT)

    def is_locked(self, suffix):
        with closing(sqlite3.connect(self.fleet.engine.url.database + suffix, timeout=3)) as connection:
            with suppress(sqlite3.OperationalError):
                connection.execute("BEGIN IMMEDIATE")
            return not connection.in_transaction

    def restart_database(self):
        """SQLite has no server, so it is locked instead, for longer than anyone waits."""
        self.fleet.until(lambda: all(worker.name for worker in self.workers.values()))
        if self.postgres:
            self.postgres.crash()
            self.check_outage()
            self.postgres.start()
        else:
            with closing(sqlite3.connect(self.fleet.engine.url.database, timeout=60)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                self.check_outage()
        self.fleet.until(lambda: requests.get(f"{self.fleet.url}/readyz", timeout=30).ok)

    def check_outage(self):
        statuses = [
            requests.get(f"{self.fleet.url}/{route}", timeout=30).status_code for route in ("readyz", "healthz")
        ]
        assert statuses == [503, 200]

    @staticmethod
    def replies(issue, comment):
        return sum(f" reply:{comment.id} " in other.body for other in list(issue.comments))

    def lost(self):
        """The events that had no effect."""
        with self.fleet.engine.connect() as connection:
            done = {key.partition(":")[0] for key in connection.scalars(select(tables.inbox.c.key))}
        return [
            *(id for id in self.accepted if id not in done),
            *(f"command {comment.id}" for issue, comment in self.commands if not self.replies(issue, comment)),
            *(f"closing of #{issue.number}" for issue in self.closed if not issue.reopenings),
            *(f"marker of #{issue.number}" for issue in self.marked if "workaround" not in issue.labels),
        ]

    def repeated(self):
        """The writes that were made twice, even if Stopgap has since retired one."""
        made = Counter()
        for repo in self.repos:
            for issue in repo.issues.values():
                made.update((repo.name, key) for key in re.findall(r"<!-- stopgap:v1 (\S+)", issue.body))
                own = (comment.body for comment in issue.comments if comment.author == APP_LOGIN)
                made.update((repo.name, issue.number, re.findall(r"<!-- stopgap:v1 (\S+)", body)[-1]) for body in own)
                made.update((repo.name, issue.number, e.name, e.label) for e in issue.events if e.actor == APP_LOGIN)
        retired = [line for line in self.hub.requests if re.match("DELETE .*/comments/", line)]
        return [write for write, times in made.items() if times > 1 or "retired" in write] + retired
