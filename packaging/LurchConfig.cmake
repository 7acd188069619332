# Checks state charts from CTest:
#
#     find_package(Lurch REQUIRED)
#     lurch_add_test(NAME door CHARTS door.scxml
#                    [SETTINGS_FILE file] [SETTINGS flag...] [OPTIONS option...]
#                    [SOURCES c_file...] [SOURCE_FLAGS flag...]
#                    [REPORTS json|junit|sarif|html...])
#
# The checker is built with the project, by the build machine's C compiler: LURCH_CC, or else cc.
# It and its reports go in lurch/ under the current binary folder.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(Lurch_FOUND FALSE)
  set(Lurch_NOT_FOUND_MESSAGE "lurch_add_test() needs CMake 3.20 or later")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# The real path, since /lib may be a link to /usr/lib.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _lurch_folder)
get_filename_component(Lurch_EXECUTABLE "${_lurch_folder}/../../../bin/lurch" ABSOLUTE)
get_filename_component(_lurch_runner "${_lurch_folder}/../../lurch/run-checker" ABSOLUTE)
set_property(GLOBAL PROPERTY LURCH_EXECUTABLE "${Lurch_EXECUTABLE}")
set_property(GLOBAL PROPERTY LURCH_RUNNER "${_lurch_runner}")
unset(_lurch_folder)
unset(_lurch_runner)

set(LURCH_CC "$ENV{LURCH_CC}" CACHE STRING "The build machine's C compiler, for lurch's checkers")

function(lurch_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;SETTINGS_FILE"
    "CHARTS;SOURCES;SOURCE_FLAGS;SETTINGS;OPTIONS;REPORTS")
  set(charts ${arg_UNPARSED_ARGUMENTS} ${arg_CHARTS})
  if(NOT charts)
    message(FATAL_ERROR "lurch_add_test() needs CHARTS")
  endif()
  list(GET charts 0 first)
  if(NOT arg_NAME)
    cmake_path(GET first STEM LAST_ONLY arg_NAME)
  endif()
  get_property(lurch GLOBAL PROPERTY LURCH_EXECUTABLE)
  get_property(runner GLOBAL PROPERTY LURCH_RUNNER)

  # Full paths, so that the dependency file means the same from any folder.
  set(inputs)
  foreach(input IN LISTS charts arg_SOURCES)
    cmake_path(ABSOLUTE_PATH input NORMALIZE)
    list(APPEND inputs "${input}")
  endforeach()
  foreach(flag IN LISTS arg_SOURCE_FLAGS)
    if(flag MATCHES "^-I(.+)")
      set(folder "${CMAKE_MATCH_1}")
      cmake_path(ABSOLUTE_PATH folder NORMALIZE)
      set(flag "-I${folder}")
    endif()
    string(REPLACE "'" "'\\''" flag "${flag}")
    list(APPEND arg_SETTINGS --cflags "'${flag}'")
  endforeach()
  if(arg_SETTINGS_FILE)
    cmake_path(ABSOLUTE_PATH arg_SETTINGS_FILE NORMALIZE OUTPUT_VARIABLE settings_file)
  else()
    list(GET inputs 0 side_file)
    cmake_path(REPLACE_EXTENSION side_file LAST_ONLY lurch)
    string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${side_file}")
    file(GLOB settings_file CONFIGURE_DEPENDS "${pattern}")
  endif()
  if(settings_file)
    list(APPEND arg_SETTINGS --settings "${settings_file}")
  endif()

  string(REGEX REPLACE "[^A-Za-z0-9_.+-]" "_" plain_name "${arg_NAME}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/lurch/${plain_name}")
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lurch")

  # The command goes in a script, because the generators let $(...) in an argument through to Make.
  # The script is rewritten only when it changes, and so a change of flags rebuilds the checker.
  set(script "")
  foreach(word IN ITEMS "LURCH_CC=${LURCH_CC}" "${lurch}" build ${arg_SETTINGS}
                        -o "${stem}.checker" --depfile "${stem}.d" -- ${inputs})
    string(REPLACE "'" "'\\''" word "${word}")
    string(APPEND script " '${word}'")
  endforeach()
  file(CONFIGURE OUTPUT "${stem}.sh" CONTENT "exec env CC=@script@\n" @ONLY)

  # The Makefile generators add each dependency file to those before it, so that one removed include
  # would cause a rebuild every time. Without their record, they read the new file alone.
  set(record "CMakeFiles/lurch-${plain_name}.dir/compiler_depend.internal")
  add_custom_command(OUTPUT "${stem}.checker"
    COMMAND /bin/sh "${stem}.sh"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${CMAKE_CURRENT_BINARY_DIR}/${record}"
    DEPENDS "${stem}.sh" "${lurch}" ${inputs} ${settings_file}
    DEPFILE "${stem}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "lurch build ${plain_name}"
    VERBATIM)
  add_custom_target("lurch-${plain_name}" ALL DEPENDS "${stem}.checker")

  list(JOIN arg_REPORTS " " formats)
  add_test(NAME "${arg_NAME}" COMMAND "${runner}" "${lurch}" "${stem}" "${formats}" ${arg_OPTIONS})
  set_tests_properties("${arg_NAME}" PROPERTIES LABELS lurch)
endfunction()

cmake_policy(POP)
