"""A repository whose sweeps run on the pure core alone: no git, no HTTP and no database.

Its issues are those of the GitHub stand-in, which nothing serves. Markers come from `tests.support.markers`.
"""

from dataclasses import replace
from datetime import timedelta

from bot.assess import assess
from bot.assess.facts import Facts
from bot.assess.floors import Floor, Floors
from bot.commands import answer
from bot.commands.call import CommandContext
from bot.commands.queue import pending
from bot.config import Config
from bot.config.parse import parse_config
from bot.model import Filing, IssueRef, Scan, Ticket, is_jira_key, local_number
from bot.plan import make_plan, observed
from bot.plan.memory import remembered_in
from bot.plan.proposals import BranchChange, ChangedFile, Delivery, Removal
from bot.policy import resolve_policy
from bot.render.markdown import Place
from tests.support.hub import APP_LOGIN, ROLES, Hub

NAME = "acme/widget"
PLACE = Place(NAME, f"https://github.com/{NAME}")
_ACCOUNTS = frozenset({APP_LOGIN})
_MOST_ROUNDS = 10


class Story:
    def __init__(self):
        self.hub = Hub()
        self.repo = self.hub.repo(NAME)
        self.issue = self.repo.issue
        self.wait = self.hub.wait
        self.policy = resolve_policy(Config().policy)
        self.branches = Branches(self.repo)
        self.scans = {}  # by commit, oldest first
        self.tickets = {}  # by ref, those of other repositories and trackers
        self.unreadable = set()  # the numbers of the issues that GitHub fails to give just now
        self.rights_unknown = set()  # of these logins
        self.runs = {}
        self.floors = Floors()
        self.inferred_links = None

    @property
    def place(self):
        return Place(self.repo.name, f"https://github.com/{self.repo.name}")

    def configure(self, policy):
        self.policy = resolve_policy(parse_config(f"policy: {policy}".encode(), "stopgap.yml").policy)

    def support(self, name, minimum):
        self.floors = Floors({name: Floor(name, minimum=minimum, path="pyproject.toml", line=3)})

    def commit(self, *markers, **fields):
        commit = str(len(self.scans) + 1).ljust(40, "c")
        self.scans[commit] = Scan(self.repo.name, commit, markers, **{"dated": True} | fields)
        return commit

    def sweep(self, **options):
        """Applies plans until one is empty, so every sweep shows that it settles. Gives what it did but edit."""
        done = []
        for _ in range(_MOST_ROUNDS):
            actions = self.plan(**options).actions
            if not actions:
                return [(action.type, action.issue) for action in done if action.type != "update_dashboard"]
            for action in _next_round(actions):
                self._carry_out(action)
                done.append(action)
        raise AssertionError(f"The plans never settle: {actions}")

    def ask(self, issue, text, by="alice"):
        """Comments and sweeps. Gives the visible text of the one reply."""
        comment = issue.say(text, by)
        self.sweep()
        (reply,) = (other for other in issue.comments if f" reply:{comment.id} " in other.body)
        return visible(reply)

    @property
    def assessments(self):
        seen = self.observe()
        return assess(self._facts(seen, self.answers(seen).decisions))

    @property
    def verdicts(self):
        return {item.marker.id: item.verdict for item in self.assessments}

    @property
    def remembered(self):
        return self._facts(self.observe(), ()).remembered

    def plan(self, **options):
        seen = self.observe()
        answers = self.answers(seen)
        facts = self._facts(seen, answers.decisions)
        return make_plan(
            facts.scan,
            assess(facts),
            seen,
            baseline=seen.first_run and self.scans.get(seen.first_run.commit),
            scan_at=self.scans.get,
            policy=self.policy,
            place=self.place,
            now=self.hub.now,
            replies=answers.actions,
            decisions=answers.decisions,
            inferred_links=self.inferred_links,
            **options,
        )

    def answers(self, seen):
        comments = {number: _comments(issue) for number, issue in self.repo.issues.items() if not issue.deleted}
        queue = pending(comments, _ACCOUNTS, self.hub.now, self._has_rights, ())
        context = CommandContext(
            observed=seen,
            place=self.place,
            facts=self._facts(seen, seen.decisions),
            read_ref=lambda text: _read_ref(text, self.repo.name),
            faltered=lambda: bool(self.unreadable),
            can_write=lambda login: ROLES[login] == "admin",
            branch_changes=self.branches,
            policy=self.policy,
        )
        return answer(queue, context)

    def observe(self):
        issues = self.repo.issues
        lost = {number for number, issue in issues.items() if issue.deleted}
        threads = {
            number: _thread(issues[number], self.repo.name) for number in sorted(issues.keys() - lost - self.unreadable)
        }
        own = [thread.issue for thread in threads.values() if thread.issue.key and not thread.issue.is_pull]
        opened = tuple(issue for issue in own if issue.description.author.login == APP_LOGIN)
        return observed.Observed(opened, threads, frozenset(self.unreadable), frozenset(lost))

    def _has_rights(self, login):
        return None if login in self.rights_unknown else login in ROLES

    def _facts(self, seen, decisions):
        scan = list(self.scans.values())[-1]
        remembered = remembered_in(seen, self.inferred_links or seen.dashboard_record.twins, scan)
        tickets = {str(thread.issue.ref): self._ticket(thread) for thread in seen.threads.values()}
        if self.repo.name != NAME:  # it was renamed, and the old name leads to the new
            tickets |= {ref.replace(self.repo.name, NAME): ticket for ref, ticket in tickets.items()}
        return Facts(
            scan,
            self.hub.now,
            idle_after=self.policy.remind_after,
            floors=self.floors,
            decisions=tuple(decisions),
            remembered=remembered,
            tickets=tickets | self.tickets,
            runs=self.runs,
        )

    def _ticket(self, thread):
        issue, labels = thread.issue, self.policy.all_labels
        filed = self.repo.issues[issue.ref.number].filed or issue.description.created_at
        ticket = Ticket(str(issue.ref), "open", touched_at=thread.touched_at(labels), filing=Filing(filed))
        ticket = replace(ticket, title=issue.title)
        if closing := thread.unanswered_closing(labels):
            return replace(ticket, state="closed", closed_at=closing.at, closed_by=closing.actor.login)
        if issue.open:
            return ticket
        ticket = replace(ticket, closed_by=issue.closed_by.login if issue.closed_by else "")
        return replace(ticket, state="closed", closed_at=issue.closed_at, declined=issue.declined)

    def _carry_out(self, action):
        issue = self.repo.issues.get(action.issue)
        post = next((comment for comment in issue.comments if comment.id == action.post), issue) if issue else None
        match action.type:
            case "push_branch" | "open_pull" | "update_pull":
                self.branches.deliver(action)
            case "open_dashboard" | "open_follow_up" | "open_tracking":
                self.issue(by=APP_LOGIN, title=action.title, body=action.body, labels=list(action.labels))
            case "comment" | "reply":
                issue.say(action.body, APP_LOGIN)
            case "edit" | "update_dashboard":
                post.body = action.body
            case "add_label":
                issue.label(action.labels[0], APP_LOGIN)
            case "remove_label":
                issue.unlabel(action.labels[0], APP_LOGIN)
            case "reopen":
                issue.reopen(APP_LOGIN)
            case "close":
                issue.close(by=APP_LOGIN)
            case "retire" if action.post:
                issue.comments.remove(post)
            case "retire":
                issue.close("not_planned", APP_LOGIN).body = action.body


class Branches:
    """Stands in for the rewriter and for GitHub's branches. A test sets what they are to answer."""

    def __init__(self, repo):
        self.login = APP_LOGIN
        self.change = BranchChange({"src/conv.cpp": ChangedFile(b"slow();\n", b"", "100644")})
        self.delivery = Delivery("made")
        self.asked = []  # the ids of the markers of each change
        self.unsafe = set()  # and of those that a group's removal has to leave
        self.proposals = []
        self.pulls = {}  # by branch
        self._repo, self._delivered = repo, {}

    def probe(self, scan, markers, tests):
        self.asked = [marker.id for marker in markers]
        return self.change

    def removal(self, scan, markers, keep):
        return self.probe(scan, markers, "")

    def as_many_as_can_go(self, scan, items):
        return replace(self.change, left=frozenset(self.unsafe))

    def open_removals(self):
        return list(self.pulls.values())

    def delivered(self, key):
        return self._delivered.get(key)

    def deliver(self, action):
        proposal, before = action.proposal, self.pulls.get(action.proposal.branch)
        self.proposals.append(proposal)
        if proposal.record and self.delivery.branch in ("made", "moved") and not self.delivery.refusal:
            number = before.number if before else self._repo.issue(by=APP_LOGIN, pull="unmerged").number
            record = replace(proposal.record, asked=(before or proposal).record.asked)
            self.pulls[proposal.branch] = Removal(number, True, proposal.branch, action.body, record)
        self._delivered[action.key] = replace(self.delivery, pull=self.pulls.get(proposal.branch))


def visible(post):
    return post.body.partition("\n\n<!-- stopgap:v1")[0]


def keys(issue):
    """Of the hidden blocks in its comments, in order."""
    return [post.block.key for post in _comments(issue) if post.block]


def _next_round(actions):
    """As a real sweep orders them: what others rest on first, and the dashboard's update last."""
    for types in (("push_branch", "open_pull", "update_pull"), ("open_dashboard",), ("reply", "open_tracking")):
        if first := [action for action in actions if action.type in types]:
            return first
    return [action for action in actions if action.type != "update_dashboard"] or actions


def _read_ref(text, name):
    if issue := IssueRef.parse(text):
        return f"{name}#{issue.number}" if local_number(text, "") else text
    return text if is_jira_key(text) else None


def _account(login):
    return observed.Account(login, is_bot=login.endswith("[bot]"))


def _comments(issue):
    return tuple(
        observed.Post(one.id, _account(one.author), one.at, one.body, (one.edited or one.at) - one.at)
        for one in issue.comments
    )


def _thread(issue, name):
    seen = observed.Issue(
        ref=IssueRef(name, issue.number),
        title=issue.title,
        description=observed.Post(None, _account(issue.author), issue.at, issue.body, timedelta()),
        open=issue.open,
        state_reason=issue.reason,
        closed_at=issue.closed_at,
        closed_by=issue.closed_by and _account(issue.closed_by),
        labels=tuple(issue.labels),
        locked=issue.locked,
        is_pull=bool(issue.pull),
        merged=issue.pull == "merged",
        comment_count=len(issue.comments),
        updated_at=issue.updated_at,
    )
    events = tuple(observed.Event(one.name, _account(one.actor), one.at, one.label or "") for one in issue.events)
    return observed.Thread(seen, _comments(issue), events, _ACCOUNTS)
