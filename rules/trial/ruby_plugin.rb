# frozen_string_literal: true

# Loaded by `stopgap trial` through RUBYOPT. It picks the tests of RSpec and Minitest, and notes what becomes of each.
# It requires nothing, since Bundler has yet to choose the versions.
module StopgapTrial
  ORDERS = "STOPGAP_TRIAL_ORDERS"

  class << self
    def install(orders)
      journal, *patterns = File.read(orders, encoding: "UTF-8").split("\n")
      @journal = File.open(journal, "ab")
      @wanted = /\A(?:#{patterns.join("|")})\z/m
      TracePoint.new(:end) { |point| patch(point.self) }.enable
    end

    def wants?(name)
      @wanted.match?(utf8(name))
    end

    # A runner that a test starts is that test's own affair.
    def begin_run
      ENV.delete(ORDERS)
      note("begin")
    end

    def note(event, names = ["", "", ""], message = "")
      fields = [event, *names, utf8(message).strip[0, 300]].map { |field| utf8(field).gsub(/\s*[\t\r\n]\s*/, " ") }
      @journal.syswrite("#{fields.join("\t")}\n")
    end

    def of_example(example)
      file = example.example_group.parent_groups.last.metadata[:file_path]
      [file.sub(/\.rb\z/, "").tr("/", ".").sub(/\A\.+/, ""), example.full_description, file]
    end

    private

    def utf8(text)
      text.to_s.dup.force_encoding("UTF-8").scrub
    end

    def patch(loaded)
      case Module.instance_method(:name).bind(loaded).call
      when "RSpec::Core::FilterManager" then loaded.prepend(RSpecFilter)
      when "RSpec::Core::Example" then loaded.prepend(RSpecExample)
      when "RSpec::Core::Reporter" then loaded.prepend(RSpecReporter)
      when "Minitest::CompositeReporter" then loaded.prepend(MinitestReporter)
      when "Minitest::Test" then loaded.prepend(MinitestTest).singleton_class.prepend(MinitestFilter)
      end
    end
  end

  module RSpecFilter
    def prune(*)
      super.select { |example| StopgapTrial.wants?(example.full_description) }
    end
  end

  module RSpecExample
    attr_reader :stopgap_tries

    private

    def run_before_example
      @stopgap_tries = @stopgap_tries.to_i + 1
      super
    end
  end

  module RSpecReporter
    def start(*)
      StopgapTrial.begin_run
      super
    end

    def example_started(example)
      StopgapTrial.note("start", StopgapTrial.of_example(example))
      super
    end

    def example_passed(example)
      names = StopgapTrial.of_example(example)
      case example.stopgap_tries
      when nil then StopgapTrial.note("skipped", names, "Its body did not run.")
      when 1 then StopgapTrial.note("passed", names)
      else StopgapTrial.note("failed", names, "It passed only on a retry.")
      end
      super
    end

    def example_failed(example)
      StopgapTrial.note("failed", StopgapTrial.of_example(example), example.execution_result.exception.message)
      super
    end

    def example_pending(example)
      StopgapTrial.note("skipped", StopgapTrial.of_example(example), example.execution_result.pending_message)
      super
    end

    def notify_non_example_exception(*)
      StopgapTrial.note("error")
      super
    end

    def fail_fast_limit_met?
      false
    end

    def finish
      StopgapTrial.note("end") unless $! || RSpec.world.wants_to_quit
      super
    end
  end

  module MinitestFilter
    def runnable_methods
      super.select { |method| StopgapTrial.wants?("#{name}##{method}") }
    end
  end

  # A plugin may run a test again, and report only its last try.
  module MinitestTest
    def run(*)
      super.tap { StopgapTrial.note("try", [self.class.name, name, ""], failure.message) if failure && !skipped? }
    end
  end

  # Plugins nest one such reporter in another.
  module MinitestReporter
    class << self
      attr_accessor :outermost
    end

    def start
      MinitestReporter.outermost ||= tap { StopgapTrial.begin_run }
      super
    end

    def prerecord(klass, name)
      StopgapTrial.note("start", [klass.name, name, ""]) if equal?(MinitestReporter.outermost)
      super
    end

    def record(result)
      if equal?(MinitestReporter.outermost)
        outcome = result.failures.all?(Minitest::Skip) ? "skipped" : "failed"
        outcome = "passed" if result.passed?
        StopgapTrial.note(outcome, [result.klass, result.name, ""], result.failure&.message)
      end
      super
    end

    def report
      StopgapTrial.note("end") if equal?(MinitestReporter.outermost)
      super
    end
  end

  install(ENV[ORDERS]) if ENV[ORDERS]
end
