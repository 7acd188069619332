# Checks state charts from CTest:
#
#     find_package(Lurch REQUIRED)
#     lurch_add_test(NAME door CHARTS door.scxml
#                    [SETTINGS_FILE file] [SETTINGS flag...] [OPTIONS option...]
#                    [SOURCES c_file...] [SOURCE_FLAGS flag...]
#                    [REPORTS json|junit|sarif|html...] [BASELINE run.json] [EACH])
#
# The checker is built with the project, by the build machine's C compiler: LURCH_CC, or else cc.
# It and its reports go in lurch/ under the current binary folder.
# With EACH the charts are no system: the test is one `lurch check --each`, which builds nothing ahead.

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
get_filename_component(_lurch_home "${_lurch_folder}/../../lurch" ABSOLUTE)
set_property(GLOBAL PROPERTY LURCH_EXECUTABLE "${Lurch_EXECUTABLE}")
set_property(GLOBAL PROPERTY LURCH_HOME "${_lurch_home}")
unset(_lurch_folder)
unset(_lurch_home)

set(LURCH_CC "$ENV{LURCH_CC}" CACHE STRING "The build machine's C compiler, for lurch's checkers")

function(lurch_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "EACH" "NAME;SETTINGS_FILE;BASELINE"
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
  get_property(home GLOBAL PROPERTY LURCH_HOME)

  # Full paths, so that a report means the same from any folder.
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
    list(APPEND arg_SETTINGS --settings "${settings_file}")
  endif()
  if(arg_BASELINE)
    cmake_path(ABSOLUTE_PATH arg_BASELINE NORMALIZE)
    list(APPEND arg_OPTIONS --baseline "${arg_BASELINE}")
  endif()
  list(JOIN arg_REPORTS " " formats)

  string(REGEX REPLACE "[^A-Za-z0-9_.+-]" "_" plain_name "${arg_NAME}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/lurch/${plain_name}")

  # Here the paths stay as they were given, so that a report serves as a baseline in any checkout.
  if(arg_EACH)
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lurch")
    add_test(NAME "${arg_NAME}"
      COMMAND env CC= "LURCH_CC=${LURCH_CC}" "${home}/check-each" "${lurch}" "${stem}" "${formats}"
              ${arg_SETTINGS} ${arg_OPTIONS} -- ${charts} ${arg_SOURCES}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties("${arg_NAME}" PROPERTIES LABELS lurch)
    return()
  endif()

  # The command goes in a script, because the generators let $(...) in an argument through to Make.
  # The script brings the checker up to date, and then runs its own arguments, if it has any.
  set(words "")
  foreach(word IN ITEMS "${home}/update-checker" "${stem}" "${lurch}" "${LURCH_CC}"
                        ${arg_SETTINGS} -- ${inputs})
    string(REPLACE "'" "'\\''" word "${word}")
    string(APPEND words " '${word}'")
  endforeach()
  string(REPLACE "'" "'\\''" folder "${CMAKE_CURRENT_SOURCE_DIR}")
  file(WRITE "${stem}.sh" "(cd '${folder}' &&${words}) && exec \"$@\"\n")

  # This runs in every build. It depends on the inputs only for those that the project generates.
  # CMake refuses a custom target in some folders, and the test then builds the checker.
  if(NOT CMAKE_CURRENT_BINARY_DIR MATCHES "[#<>]")
    add_custom_target("lurch-${plain_name}" ALL
      COMMAND /bin/sh "lurch/${plain_name}.sh"
      DEPENDS ${inputs} ${settings_file}
      COMMENT "Updating lurch/${plain_name}.checker"
      VERBATIM)
    set_property(TARGET "lurch-${plain_name}" PROPERTY ADDITIONAL_CLEAN_FILES "${stem}.checker")
  endif()

  # The test goes through the script too, so it never runs an old checker after a failed build.
  add_test(NAME "${arg_NAME}" COMMAND /bin/sh "${stem}.sh"
    "${home}/run-checker" "${lurch}" "${stem}" "${formats}" ${arg_OPTIONS})
  set_tests_properties("${arg_NAME}" PROPERTIES LABELS lurch)
endfunction()

cmake_policy(POP)
