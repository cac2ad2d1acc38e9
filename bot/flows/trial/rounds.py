"""Runs the lifted tests again and again. One that fails drops out, and one that crashes or hangs is singled out.

A test that may have hung is run alone first, since the others may only have used up the time.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from bot.assess.counting_runs import Match
from bot.evidence.joining import Index
from bot.flows.trial.attempts import Attempt, Bench
from bot.flows.trial.entrants import Entrant
from bot.flows.trial.processes import CommandFailed
from bot.render.words import count
from bot.results.cases import Case, first_line, write_junit
from bot.results.records import Result

_MOST_IN_VAIN = 3  # markers that may break a command alone, before any test has been seen to run
# SIGILL, SIGABRT, SIGFPE and SIGSEGV, also as a shell gives them.
_CRASHES = [status for number in (4, 6, 8, 11) for status in (-number, 128 + number)]


class Rounds:
    def __init__(
        self,
        bench: Bench,
        entrants: Sequence[Entrant],
        keep: Callable[[bytes], None],
        tick: Callable[[int, int], None],
    ) -> None:
        """`keep` takes each report that is evidence. `tick` is told the run, and how many markers it tries."""
        self._bench, self._entrants, self._keep, self._tick = bench, entrants, keep, tick
        self._index = Index({entrant.marker.id: entrant.selectors for entrant in entrants})
        self._most = len(entrants)  # at once. Too many may not fit in the time allowed.
        self._in_vain: list[Attempt] = []
        self._unstored: Counter[tuple[str, str]] = Counter()  # passes in broken runs, which still show what is flaky
        self.number = 0  # of the current run
        self.has_begun = False  # some test has been seen to run

    def run(self, runs: int) -> None:
        """Raises CommandFailed if the command breaks before any test runs."""
        while self.number < runs and (running := [one for one in self._entrants if one.is_running]):
            self.number += 1
            most = self._most
            for start in range(0, len(running), most):
                self._settle(running[start : start + most])
            if not self.has_begun and self._in_vain:
                raise self._broken(self._in_vain[0])

    def _settle(self, batch: Sequence[Entrant]) -> bool:
        """Gives each one result for this run. True if one of them was found to break the command."""
        batch = [one for one in batch if one.is_running]
        if not batch:
            return False
        tests = list(dict.fromkeys(test for one in batch for test in one.tests))
        attempt = self._bench.attempt(tests, partial(self._tick, self.number, len(batch)))
        if not self.has_begun and attempt.began is False and (attempt.exit.status or not attempt.is_whole):
            raise self._broken(attempt)
        self.has_begun |= bool(attempt.began or attempt.results or attempt.unfinished)
        found = self._index.join(attempt.results)
        if not attempt.is_whole:
            self._keep_failures(attempt, found)
            return self._single_out(batch, attempt)
        lost = [one for one in batch if one.passes and one.marker.id not in found]  # as when one of many programs dies
        self._count([one for one in batch if one not in lost], attempt, found)
        return bool(lost) and self._single_out(lost, attempt)

    def _count(self, batch: Sequence[Entrant], attempt: Attempt, found: dict[str, list[Match]]) -> None:
        for report in attempt.reports:
            self._keep(report)
        self._note(found, attempt)
        for one in (one for one in batch if one.is_running):
            results = [match.result for match in found.get(one.marker.id, ())]
            one.is_quick |= attempt.seconds < self._bench.timeout / 2
            if any(result.is_pass for result in results):
                one.passes += 1
            elif results:
                one.untried = f"Its test is still skipped. {_message(results[0], attempt)}".strip()
            else:
                whys = (attempt.unrun[test] for test in one.tests if test in attempt.unrun)
                one.untried = next(whys, "The command did not run its test.")

    def _note(self, found: dict[str, list[Match]], attempt: Attempt) -> None:
        """A filter may take more tests than were asked for, and their results count too."""
        for one in self._entrants:
            for selector, _, result, outcome in found.get(one.marker.id, ()):
                one.present.add(selector)
                one.sample = one.sample or result
                if outcome == "failed" and not one.failure:
                    one.failure = _message(result, attempt) or _outside(attempt)
                    one.passes += self._unstored[result.suite, result.name]

    def _keep_failures(self, attempt: Attempt, found: dict[str, list[Match]]) -> None:
        """The passes of a broken run may lack the very variant that broke it."""
        failed = {id: [match for match in matches if match.outcome == "failed"] for id, matches in found.items()}
        if results := dict.fromkeys(match.result for matches in failed.values() for match in matches):
            self._keep(write_junit(failure_of(result, _message(result, attempt)) for result in results))
            self._note(failed, attempt)
        self._unstored.update({(result.suite, result.name) for result in attempt.results if result.is_pass})

    def _single_out(self, batch: Sequence[Entrant], attempt: Attempt) -> bool:
        stopped = self._index.join(Result(case.suite, case.name, "failed", case.file) for case in attempt.unfinished)
        suspects = [one for one in batch if one.marker.id in stopped]
        is_only_slow = attempt.exit.timed_out and len(batch) > 1 and not all(one.is_quick for one in batch)
        if suspects and not is_only_slow:
            for one in suspects:
                one.sample = stopped[one.marker.id][0].result
                self._blame(one, attempt)
        is_doubtful = any(one.is_running for one in suspects)
        if not is_doubtful and not all(one.is_running for one in batch):
            self._settle(batch)
            return True
        if len(batch) == 1:
            self._alone(batch[0], attempt)
            return True
        parts = [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
        if 0 < len(suspects) < len(batch):
            parts = [suspects, [one for one in batch if one not in suspects]]
        if any(list(map(self._settle, parts))):
            return True
        if is_only_slow:
            self._most = min(self._most, (len(batch) + 1) // 2)
            return False
        if attempt.began is False or attempt.unfinished:  # none of these tests broke it
            return False
        for one in (one for one in batch if not one.untried):
            self._blame(one, attempt, f"Run with {count(len(batch) - 1, 'other')}, and not again with fewer, it")
        return True

    def _alone(self, one: Entrant, attempt: Attempt) -> None:
        if not self.has_begun and attempt.exit.status in _CRASHES:
            self.has_begun = len(self._entrants) < _MOST_IN_VAIN
        if not self.has_begun:
            self._in_vain.append(attempt)
        if len(self._in_vain) >= _MOST_IN_VAIN and not self.has_begun:
            raise self._broken(self._in_vain[0])
        if attempt.unfinished:
            one.untried = f"Another test that its filter takes broke the run: {attempt.unfinished[0].name}."
        elif attempt.began is False:
            one.untried = f"The command {attempt.ending} before its test ran. {_last_line(attempt)}".strip()
        else:
            self._blame(one, attempt)

    def _blame(self, one: Entrant, attempt: Attempt, subject: str = "It") -> None:
        if one.failure:
            return
        one.has_crashed = True
        if attempt.exit.timed_out:
            one.failure = f"{subject} hung: no end after {self._bench.timeout:g} s."
            return
        said = next((case.message for case in attempt.unfinished if case.message), "")
        one.failure = f"{subject} crashed: the command {attempt.ending}. {first_line(said)}".strip()

    def _broken(self, attempt: Attempt) -> CommandFailed:
        return CommandFailed(
            f"The command {attempt.ending}, and no test was seen to run, so no evidence was stored. "
            "Make it work by itself first. If it does, a lifted skip breaks it: name the others.",
            attempt.exit.output,
        )


def failure_of(result: Result, message: str) -> Case:
    return Case(result.suite, result.name, "failed", message, result.file)


def _message(result: Result, attempt: Attempt) -> str:
    """The reader of reports gives some results other names than their elements have."""
    if exact := attempt.messages.get((result.suite, result.name)):
        return exact
    full = f"{result.suite}.{result.name}"
    return next((message for (_, name), message in attempt.messages.items() if name and full.endswith(name)), "")


def _outside(attempt: Attempt) -> str:
    """For a test whose own element shows no failure."""
    failures = (_message(result, attempt) for result in attempt.results if result.outcome == "failed")
    if message := next(filter(None, failures), ""):
        return f"Something around it failed: {message}"
    return "The report gives no message."


def _last_line(attempt: Attempt) -> str:
    return first_line(attempt.exit.output.strip().rpartition("\n")[2])
