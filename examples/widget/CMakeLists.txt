# A made-up project for trying Stopgap. It is only scanned, never built.
cmake_minimum_required(VERSION 3.20)
project(widget CXX)

# The GPU tests time out when they share a device.
option(WORKAROUND_ISSUE_12 "Run the tests one at a time" ON)

add_executable(widget_test src/conv.cpp test/conv_test.cpp)
add_test(NAME conv COMMAND widget_test)
if(WORKAROUND_ISSUE_12)
  set_tests_properties(conv PROPERTIES RUN_SERIAL TRUE)
endif()
