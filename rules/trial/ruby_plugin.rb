# frozen_string_literal: true

# Loaded by `stopgap trial` through RUBYOPT. It picks the tests of RSpec and Minitest, and notes what becomes of each.
# It requires nothing, since Bundler has yet to choose the versions.
module StopgapTrial
  ORDERS = "TRIAL_ORDERS_OF_STOPGAP"

  class << self
    def install(orders)
      journal, *patterns = File.read(orders, encoding: "UTF-8").split("\n")
      @journal = File.open(journal, "ab")
      @wanted = /\A(?:#{patterns.join("|")})\z/m
      @wrapped = {}
      @tries = Hash.new(0).compare_by_identity
      TracePoint.new(:end) { |point| patch(point.self) }.enable
    end

    private

    def patch(loaded)
      case Module.instance_method(:name).bind(loaded).call
      when "RSpec::Core::FilterManager" then pick_examples(loaded)
      when "RSpec::Core::Example" then before(loaded, :run_before_example) { |example| @tries[example] += 1 }
      when "RSpec::Core::Reporter" then follow_rspec(loaded)
      when "Minitest::Test" then pick_tests(loaded)
      when "Minitest::CompositeReporter" then follow_minitest(loaded)
      end
    end

    def pick_examples(filters)
      after(filters, :prune) { |_, examples| examples.select { |example| wants?(example.full_description) } }
    end

    def follow_rspec(reporter)
      before(reporter, :start) { begin_run }
      before(reporter, :example_started) { |_, example| note("start", names_of(example)) }
      before(reporter, :example_passed) { |_, example| note_pass(example) }
      before(reporter, :example_failed) { |_, one| note("failed", names_of(one), one.exception&.message) }
      before(reporter, :example_pending) { |_, one| note("skipped", names_of(one), one.execution_result.pending_message) }
      before(reporter, :notify_non_example_exception) { note("error") }
      before(reporter, :finish) { note("end") unless $! || RSpec.world.wants_to_quit }
      after(reporter, :fail_fast_limit_met?) { false }
    end

    def note_pass(example)
      case @tries[example]
      when 0 then note("skipped", names_of(example), "Its body did not run.")
      when 1 then note("passed", names_of(example))
      else note("failed", names_of(example), "It passed only on a retry.")
      end
    end

    def names_of(example)
      file = example.example_group.parent_groups.last.metadata[:file_path]
      [file.sub(/\.rb\z/, "").tr("/", ".").sub(/\A\.+/, ""), example.full_description, file]
    end

    def pick_tests(base)
      after(base.singleton_class, :runnable_methods) { |owner, names| names.select { |one| wants?("#{owner.name}##{one}") } }
      # A plugin may run a test again, and report only its last try.
      after(base, :run) do |test, result|
        note("try", [test.class.name, test.name, ""], test.failure.message) if test.failure && !test.skipped?
        result
      end
    end

    # Plugins nest one such reporter in another.
    def follow_minitest(reporter)
      before(reporter, :start) { |one| @outermost ||= one.tap { begin_run } }
      before(reporter, :prerecord) { |one, owner, name| note("start", [owner.name, name, ""]) if one.equal?(@outermost) }
      before(reporter, :record) { |one, result| note_result(result) if one.equal?(@outermost) }
      before(reporter, :report) { |one| note("end") if one.equal?(@outermost) }
    end

    def note_result(result)
      outcome = result.failures.all?(Minitest::Skip) ? "skipped" : "failed"
      outcome = "passed" if result.passed?
      note(outcome, [result.klass, result.name, ""], result.failure&.message)
    end

    # A runner that a test starts is that test's own affair.
    def begin_run
      ENV.delete(ORDERS)
      note("begin")
    end

    def wants?(name)
      @wanted.match?(utf8(name))
    end

    def note(event, names = ["", "", ""], message = "")
      fields = [event, *names, utf8(message).strip[0, 300]].map { |field| utf8(field).gsub(/\s*[\t\r\n]\s*/, " ") }
      @journal.syswrite("#{fields.join("\t")}\n")
    end

    def utf8(text)
      text.to_s.dup.force_encoding("UTF-8").scrub
    end

    def before(owner, name)
      wrap(owner, name) do |receiver, original, arguments|
        yield receiver, *arguments
        original.call(*arguments)
      end
    end

    def after(owner, name)
      wrap(owner, name) { |receiver, original, arguments| yield receiver, original.call(*arguments) }
    end

    # With `prepend`, a plugin that wraps the same method by an alias would call itself without end.
    def wrap(owner, name, &wrapper)
      own = owner.instance_methods(false) + owner.private_instance_methods(false)
      return if @wrapped[[owner, name]] || !own.include?(name)

      original = @wrapped[[owner, name]] = owner.instance_method(name)
      owner.remove_method(name)
      owner.define_method(name) { |*arguments| wrapper.call(self, original.bind(self), arguments) }
    end
  end

  install(ENV[ORDERS]) if ENV[ORDERS]
end
