"""Ruby's skips: found, lifted, placed and joined to their results."""

import pytest

from bot.results.records import Result
from tests.support.annotated import versions
from tests.support.samples import described
from tests.support.skips import Skip

PATCHES = {
    "test/cache_test.rb": """
        class Store::CacheTest < Minitest::Test
          def test_expires
        -   # Hangs: #71
        -   skip @@ skip | Store::CacheTest#test_expires | debt | #71
        -   skip "flaky" if Gem.win_platform? && ENV["CI"] @@ skip | Store::CacheTest#test_expires | debt |
        -   unless jruby?
        -     skip <<~WHY @@ skip | Store::CacheTest#test_expires | debt | #72
        -       It's broken, see #72
        -     WHY
        -   end
        -   return omit("crashes") if arm? @@ omit | Store::CacheTest#test_expires | debt |
            skip "needs fork" unless Process.respond_to?(:fork) @@ skip | Store::CacheTest#test_expires | gate |
            skip "broken" unless start_server @@ skip | Store::CacheTest#test_expires | debt |
            pend "not on Windows" if Gem.win_platform? @@ pend | Store::CacheTest#test_expires | gate |
            pend("broken") { expire } @@ pend | Store::CacheTest#test_expires | debt |
            assert expired?
          rescue Timeout::Error
            skip "flaky" @@ skip | Store::CacheTest#test_expires | debt |
          end

          test "is unwritten" do
            skip @@ skip | Store::CacheTest#test_is_unwritten | debt |
          end

          def test_only_looks_like_it
            rows.skip(4)
            skip = rows.size / 2 # it's "/"
            find(skip: 1, pending: pending)
            words = %w[
              skip
            ] + [?", %q(skip "a"), <<-'CODE']
              skip "data"
            CODE
        =begin
            skip "old"
        =end
            skip
          end
        end
        __END__
        skip "data"
    """,
    "spec/cache_spec.rb": """
        RSpec.describe Cache do
        - before { skip "broken" } @@ skip | | debt |
        - # Leaks: #73
        - xit "evicts" do @@ xit | Cache > evicts | debt | #73
        + it "evicts" do
        -   pending "#74" @@ pending | Cache > evicts | debt | #74
            expect(cache).to be_empty
          end
        - xcontext "when full", :slow do @@ xcontext | Cache > when full | debt |
        + context "when full", :slow do
        -   it("grows", skip: "see #75") { grow } @@ skip: | Cache > when full > grows | debt | #75
        +   it("grows") { grow }
        -   it "shrinks", :pending, js: true do @@ pending: | Cache > when full > shrinks | debt |
        +   it "shrinks", js: true do
              shrink(skip: true)
            end
        -   pending "spills" do @@ pending | Cache > when full > spills | debt |
        +   it "spills" do
              spill
            end
            it("forks", :skip => !fork?) { fork } @@ skip: | Cache > when full > forks | gate |
            it("waits", skip: false) { wait }
        -   it("links", if: !buggy?) { link(if: true) } @@ if: | Cache > when full > links | debt |
        +   it("links") { link(if: true) }
        -   it "locks", :db, unless: broken? do @@ unless: | Cache > when full > locks | debt |
        +   it "locks", :db do
              lock
            end
            pending "is unwritten" @@ pending | Cache > when full > is unwritten | debt |
          end
        end
    """,
    "test/helped_test.rb": """
        class HelpedTest < Minitest::Test
          def without_fork!
            skip "needs fork" unless fork?
          end

          def test_forks
            without_fork! @@ without_fork | HelpedTest#test_forks | gate |
        -   without_fork! # Hangs: #76 @@ without_fork | HelpedTest#test_forks | debt | #76
            assert fork
          end
        end
    """,
    "lib/lexer.rb": """
        class Lexer
          def advance
            skip " "
            pending
          end
        end
    """,
}


@pytest.mark.parametrize("path", PATCHES)
def test_each_form_is_found_and_lifted_or_left(scan, stopgap, code, path):
    before, expected, after = versions(PATCHES[path])
    assert described(scan({path: before}), path) == expected
    stopgap("probe", code.path, "--write")
    assert (code.path / path).read_text() == after


def test_comments_keep_the_ids_that_they_had_when_ruby_was_read_as_a_script(scan):
    text = in_a_test("# TODO(#7): mend\n    skip\n    eval <<~A\n      # FIXME #8\n    A")
    as_script = scan({"a.unknown": text, "a_test.rb": ""})
    assert len(as_script) == 2
    assert set(as_script) < set(scan({"a.unknown": "", "a_test.rb": text}))


def in_a_test(statement):
    return f"class ATest < Minitest::Test\n  def test_a\n    {statement}\n    run_it\n  end\nend\n"


@pytest.mark.parametrize(
    ("statement", "platforms"),
    [
        ("skip if Gem.win_platform?", "windows"),
        ("skip unless !windows?", "windows"),
        ("skip if RUBY_PLATFORM =~ /mswin|mingw|darwin/", "macos, windows"),
        ("RUBY_PLATFORM.include?('darwin') and skip", "macos"),
        ("omit_if windows?", "windows"),
        ("skip if RUBY_PLATFORM =~ /mingw/", None),
        ("skip if windows? && RUBY_VERSION < '3'", None),
        ("if windows? then run_it else skip end", None),
        ("return if slow?\n    skip", None),
        ("drives.each { skip }", None),
    ],
)
def test_where_it_applies(statement, platforms):
    assert Skip({"a_test.rb": in_a_test(statement)}).platforms == platforms


@pytest.mark.parametrize("metadata", ["unless: windows?", "if: !windows?"])
def test_where_a_filter_in_metadata_applies(metadata):
    spec = f'describe Cache do\n  it("forks", {metadata}) {{ fork }}\nend\n'
    assert Skip({"a_spec.rb": spec}).platforms == "windows"


SPEC = 'describe Cache do\n  describe "#get" do\n    xit("finds #{key}") { get }\n  end\nend\n'


@pytest.mark.parametrize(
    ("text", "result", "is_its_own"),
    [
        (in_a_test("skip"), ("ATest", "test_a", ""), True),
        (in_a_test("skip"), ("ATest", "test_a", "test/other.rb"), False),
        (in_a_test("skip"), ("Other::ATest", "test_a", ""), False),
        (in_a_test("skip"), ("ATest", "test_ab", ""), False),
        (SPEC, ("spec.a", "Store::Cache#get finds one", "./spec/a.rb"), True),
        (SPEC, ("spec.b", "Cache#get finds one", "./spec/b.rb"), False),
        (SPEC, ("Cache::#get", "test_0001_finds one", ""), True),
        (SPEC, ("Cache::#set", "test_0001_finds one", ""), False),
    ],
)
def test_which_results_are_its_own(text, result, is_its_own):
    (selector,) = Skip({"gem/spec/a.rb": text}).selectors()
    assert bool(selector.match(Result(*result[:2], "passed", result[2]))) == is_its_own


def test_a_skip_in_a_hook_needs_every_test_of_its_class():
    text = "class ATest < Test\n  def setup\n    skip\n  end\n  def test_a; end\n  test('b c') {}\nend\n"
    assert Skip({"a_test.rb": text}).required == ["ATest#test_a", "ATest#test_b_c"]


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({"a_test.rb": in_a_test("skip"), "b_test.rb": "class BTest < ATest; end"}, "b_test.rb has a class"),
        ({"a_test.rb": "module Shared\n  def test_a\n    skip\n  end\nend\n"}, "are shared"),
        ({"a_spec.rb": "shared_examples 'a' do\n  xit('b') { b }\nend\n"}, "are shared"),
        ({"a_spec.rb": "describe 'a' do\n  xit { is_expected.to be }\nend\n"}, "only when it runs"),
    ],
)
def test_tests_that_run_under_other_names_prove_nothing_until_they_are_named(files, doubt):
    assert doubt in Skip(files).doubt()
    assert Skip(files).doubt("BTest.test_a") == ""
