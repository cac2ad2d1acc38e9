"""Trials with the real RSpec and Minitest."""

import subprocess

import pytest

from tests.support.tools import program
from tests.support.trials import groups, whys

pytestmark = pytest.mark.tool

LOG = """\
def ran(name)
  File.write(ENV["RUN_LOG"], "#{name}\\n", mode: "a")
  File.read(ENV["RUN_LOG"]).split.count(name)
end
"""
MINITEST = f"""\
require "minitest/autorun"
{LOG}
class CacheTest < Minitest::Test
  def test_stale
    skip "broken"
    ran "stale"
  end

  def test_broken
    skip "broken"
    assert_equal 3, ran("broken")
  end

  def test_crashing
    skip "broken"
    exit! 1
  end

  def test_ordinary
    ran "ordinary"
  end
end

# As some plugins do
class Minitest::Test
  alias_method :plain_run, :run
  def run = plain_run
end

describe "A cache" do
  it "is flaky (at times)" do
    skip "broken"
    assert_equal 1, ran("flaky")
  end
end
"""
RSPEC = f"""\
{LOG}
RSpec.describe String do
  xdescribe "#size" do
    it("is stale") {{ ran "stale" }}
    it {{ ran "untitled" }}
  end

  it "is broken" do
    pending
    expect(ran("broken")).to eq 3
  end

  it("is ordinary") {{ ran "ordinary" }}
end
"""
RAKEFILE = 'require "rake/testtask"\nRake::TestTask.new { |task| task.pattern = "test/*_test.rb" }\n'


@pytest.mark.parametrize("command", [("ruby", "test/cache_test.rb"), ("rake", "test")])
def test_minitest_tells_stale_broken_flaky_and_crashing_tests_apart(project, trial, ran, command):
    program(command[0])
    project.commit({"test/cache_test.rb": MINITEST, "Rakefile": RAKEFILE})
    done = trial("--", *command)
    assert groups(done) == {
        "can_go": ["CacheTest#test_stale"],
        "still_fails": ["CacheTest#test_broken", "CacheTest#test_crashing"],
        "flaky": ["A cache > is flaky (at times)"],
    }
    assert whys(done)["CacheTest#test_broken"] == "Expected: 3 Actual: 1"
    assert "ordinary" not in ran()


def test_rspec_runs_only_the_lifted_examples_behind_bundler(project, trial, stopgap, ran):
    project.commit({"spec/a_spec.rb": RSPEC, "Gemfile": 'gem "rspec"\n'})
    done = trial("--", program("bundle"), "exec", "rspec", "--fail-fast")
    assert groups(done) == {"can_go": ["String > #size"], "still_fails": ["String > is broken"]}
    assert ran() == {"stale": 2, "untitled": 2, "broken": 1}
    stopgap("remove", "--all", "--write")
    assert (project.path / "spec/a_spec.rb").read_text() == RSPEC.replace("xdescribe", "describe")


@pytest.mark.parametrize(
    ("group", "options", "outcome"),
    [
        ('xit("a", retry: 3) { expect(ran("a")).to be_even }', ["-r", "rspec/retry"], "still_fails"),
        ('after(:context) { raise "no" }\nxit("a") { ran "a" }', [], "still_fails"),
        ('xit("a") { ran "a" }', ["--dry-run"], "not_tried"),
        ('xit("a") { ran "a" }', ["--tag", "fast"], "not_tried"),
    ],
)
def test_what_rspec_calls_a_pass_may_be_none(project, trial, group, options, outcome):
    project.commit({"spec/a_spec.rb": f'{LOG}RSpec.describe "A" do\n{group}\nend\n'})
    assert groups(trial("--", program("rspec"), *options)) == {outcome: ["A > a"]}


def test_a_file_that_does_not_load_is_an_error(project, trial):
    project.commit({"spec/a_spec.rb": f'require "no_such_gem"\n{RSPEC}'})
    done = trial("--", program("rspec"))
    assert (done.code, "no_such_gem" in done.err) == (2, True)


@pytest.mark.parametrize(("gemfile", "is_proven"), [("", True), ('gem "rspec-retry"', False)])
def test_the_report_of_a_probe_proves_a_skip_unless_it_may_hide_retries(project, stopgap, tmp_path, gemfile, is_proven):
    project.commit({"spec/a_spec.rb": RSPEC, "Gemfile": gemfile})
    manifest = tmp_path / "probe.json"
    probe = stopgap("probe", "--write", "--manifest", manifest, "--format", "json").json
    reports = [tmp_path / "1.xml", tmp_path / "2.xml"]
    for report in reports:
        options = ["-E", probe["filters"]["rspec"], "--format", "RspecJunitFormatter", "--out", report]
        subprocess.run([program("rspec"), *options], capture_output=True, check=False)
    project.git("checkout", ".")
    assert stopgap("evidence", "add", *reports, "--platform", "linux", "--manifest", manifest).code == 0
    proven = stopgap("scan", "--verdict", "removable", "--format", "json").json["markers"]
    assert [marker["name"] for marker in proven] == ["xdescribe"] * is_proven
