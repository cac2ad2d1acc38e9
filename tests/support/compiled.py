"""Projects in C++, lit, Rust and Java. Each has a stale, a broken, a flaky, a crashing and a hanging test.

The flaky one fails on its third try, which it counts in the file that COUNTER names.
"""

THREE_PASSES = {".github/stopgap.yml": "evidence: {passes: 3}\n"}
CMAKE_HEAD = """\
cmake_minimum_required(VERSION 3.21)
project(widget CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(checks checks.cpp)
target_link_libraries(checks GTest::gtest_main)
"""
GTEST = {
    ".gitignore": "build/\n",
    "CMakeLists.txt": CMAKE_HEAD + "gtest_discover_tests(checks)\n",
    "checks.cpp": """\
        #include <gtest/gtest.h>
        #include <fstream>
        #include <unistd.h>

        TEST(Conv, broken) {
            GTEST_SKIP() << "fails";
            EXPECT_EQ(1 + 1, 3);
        }

        TEST(Conv, crashing) {
            GTEST_SKIP() << "crashes";
            abort();
        }

        TEST(Conv, flaky) {
            GTEST_SKIP() << "flaky";
            std::ofstream counter(getenv("COUNTER"), std::ios::app);
            counter << "x";
            EXPECT_NE(int(counter.tellp()) % 3, 0) << "third try";
        }

        TEST(Conv, hanging) {
            GTEST_SKIP() << "hangs";
            pause();
        }

        TEST(Conv, DISABLED_stale) {}

        TEST(Conv, other) { std::ofstream(getenv("BYSTANDER")) << "ran"; }
    """,
}
_UNSUPPORTED = "# UNSUPPORTED: true\n# UNSUPPORTED-TRACKER: #7\n"
LIT = {
    ".gitignore": "Output/\n.lit_test_times.txt\n",
    "test/lit.cfg.py": """\
        import os
        import lit.formats

        config.name, config.suffixes, config.test_format = "widget", [".test"], lit.formats.ShTest()
        config.substitutions += [("%counter", os.environ["COUNTER"]), ("%bystander", os.environ["BYSTANDER"])]
    """,
    "test/stale.test": "# RUN: true\n# XFAIL: *\n",
    "test/conv/broken.test": "# RUN: test 2 = 3\n# XFAIL: *\n",
    "test/conv/crashing.test": "# RUN: sh -c 'kill -s ABRT $$'\n" + _UNSUPPORTED,
    "test/conv/flaky.test": "# RUN: echo x >> %counter\n# RUN: awk 'END { exit NR == 3 }' %counter\n" + _UNSUPPORTED,
    "test/conv/hanging.test": "# RUN: tail -f /dev/null\n" + _UNSUPPORTED,
    "test/other.test": "# RUN: touch %bystander\n",
}
CARGO = {
    ".gitignore": "target/\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "my-widget"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": """\
        #[cfg(test)]
        mod tests {
            #[test]
            #[ignore = "fails"]
            fn broken() { assert!(1 + 1 == 3, "not three"); }

            #[test]
            #[ignore = "crashes"]
            fn crashing() { std::process::abort(); }

            #[test]
            #[should_panic]
            #[ignore = "fails"]
            fn stale() { panic!("as it should"); }

            #[test]
            fn stale_neighbour() { std::fs::write(std::env::var("BYSTANDER").unwrap(), "ran").unwrap(); }
        }
    """,
    "tests/conv.rs": """\
        #[test]
        #[ignore = "flaky"]
        fn flaky() {
            let counter = std::env::var("COUNTER").unwrap();
            let tries = std::fs::read_to_string(&counter).unwrap_or_default() + "x";
            std::fs::write(&counter, &tries).unwrap();
            assert!(tries.len() % 3 != 0, "third try");
        }

        #[test]
        #[ignore = "hangs"]
        fn hanging() { loop { std::thread::park(); } }
    """,
}
_JAVA = """\
    package acme;

    import java.nio.file.*;
    import FRAMEWORK.*;

    public class ConvTest {
      @SKIP("fails") @Test
      public void broken() { throw new AssertionError("not three"); }

      @SKIP("crashes") @Test
      public void crashing() { Runtime.getRuntime().halt(3); }

      @SKIP("hangs") @Test
      public void hanging() throws Exception { Thread.currentThread().join(); }

      @SKIP("fails") @Test
      public void stale() {}

      @Test
      public void other() throws Exception { Files.writeString(Path.of(System.getenv("BYSTANDER")), "ran"); }
    }
"""
_FLAKY_JAVA = """\
    package acme;

    import java.nio.file.*;
    import FRAMEWORK.*;

    public class PoolTest {
      @SKIP("flaky") @Test
      public void flaky() throws Exception {
        Path counter = Path.of(System.getenv("COUNTER"));
        Files.writeString(counter, "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        if (Files.size(counter) % 3 == 0) throw new AssertionError("third try");
      }
    }
"""


def _java(framework, skip):
    files = {"src/test/java/acme/ConvTest.java": _JAVA, "src/test/java/acme/PoolTest.java": _FLAKY_JAVA}
    return {path: text.replace("FRAMEWORK", framework).replace("SKIP", skip) for path, text in files.items()}


MAVEN = {
    ".gitignore": "target/\n",
    "pom.xml": """\
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>acme</groupId><artifactId>widget</artifactId><version>1</version>
          <properties>
            <maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target>
            <surefire.rerunFailingTestsCount>2</surefire.rerunFailingTestsCount>
          </properties>
          <dependencies>
            <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
          </dependencies>
          <build><plugins>
            <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
            <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
            <plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin>
          </plugins></build>
        </project>
    """,
    **_java("org.junit", "Ignore"),
}
GRADLE = {
    ".gitignore": "build/\n.gradle/\n",
    "settings.gradle": "",
    "gradle.properties": "org.gradle.caching=true\norg.gradle.configuration-cache=true\n",
    "build.gradle": """\
        plugins { id 'java' }
        dependencies {
          testImplementation fileTree(System.getenv('JARS')) {
            include 'junit-jupiter-api.jar', 'junit-jupiter-engine.jar', 'opentest4j.jar', 'apiguardian-api.jar'
            include 'junit-platform-commons.jar', 'junit-platform-engine.jar', 'junit-platform-launcher.jar'
          }
        }
        test { useJUnitPlatform(); failFast = true }
    """,
    **_java("org.junit.jupiter.api", "Disabled"),
}
