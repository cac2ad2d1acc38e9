"""The build of a gtest program under AddressSanitizer."""

# Indented as the text that each test adds to it.
CMAKE_LISTS = """\
        cmake_minimum_required(VERSION 3.21)
        project(widget CXX)
        enable_testing()
        find_package(GTest REQUIRED)
        include(GoogleTest)
        add_executable(conv_test conv_test.cpp)
        target_compile_options(conv_test PRIVATE -fsanitize=address -Wall -Werror)
        target_link_options(conv_test PRIVATE -fsanitize=address)
        target_link_libraries(conv_test GTest::gtest_main)
        gtest_discover_tests(conv_test)
        add_test(NAME smoke COMMAND conv_test --gtest_list_tests)
"""
