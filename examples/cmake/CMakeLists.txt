# cmake -S . -B build && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.20)
project(print_shop NONE)

enable_testing()
find_package(Lurch REQUIRED)

lurch_add_test(NAME printing
  CHARTS spooler.scxml printer.scxml
  OPTIONS --require exact
  REPORTS junit html)
