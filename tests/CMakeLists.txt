find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(NOT (TARGET GTest::gmock AND rapidcheck_FOUND))
  message(WARNING "Without GoogleTest, GoogleMock and RapidCheck, there are no tests.")
  return()
endif()

# The example is for an installed library. Here it is only listed, for the linters.
add_executable(example_melt EXCLUDE_FROM_ALL ../examples/library/melt.cpp)
target_link_libraries(example_melt PRIVATE lockstep_library)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(app|fuzz|module)/")
if(NOT TARGET lockstep_measure)
  list(FILTER test_sources EXCLUDE REGEX "/tests/analysis/")
endif()
add_executable(lockstep_tests ${test_sources})
target_include_directories(lockstep_tests PRIVATE .)
target_compile_definitions(lockstep_tests PRIVATE LOCKSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(lockstep_tests PRIVATE lockstep_run
                      $<TARGET_NAME_IF_EXISTS:lockstep_measure> GTest::gmock rapidcheck PkgConfig::yaml_cpp)

# PoCL compiles twice over unless it is told not to specialise.
set(environment POCL_WORK_GROUP_SPECIALIZATION=0 OMP_WAIT_POLICY=passive)

# Each folder is a test with its name as its label. Its cases on OpenCL, which mostly wait for the
# compiler, are another test with the further label "opencl".
list(TRANSFORM test_sources REPLACE ".*/([^/]*)/[^/]*$" "\\1" OUTPUT_VARIABLE modules)
list(REMOVE_DUPLICATES modules)
list(REMOVE_ITEM modules support)
foreach(module ${modules})
  set(command lockstep_tests --gtest_brief=1 --module=${module})
  add_test(NAME ${module} COMMAND ${command} --gtest_filter=-*/opencl_*)
  add_test(NAME ${module}/opencl COMMAND ${command} --gtest_filter=*/opencl_*)
  set_tests_properties(${module} ${module}/opencl PROPERTIES TIMEOUT 5000 ENVIRONMENT "${environment}")
  set_tests_properties(${module} PROPERTIES LABELS ${module})
  set_tests_properties(${module}/opencl PROPERTIES LABELS "${module};opencl" COST 1)
endforeach()

add_subdirectory(module)

# The parsers and the core alone, which build quickly under the sanitizers.
if(LOCKSTEP_FUZZ)
  file(GLOB input_sources CONFIGURE_DEPENDS core/*.cpp deck/*.cpp formats/*.cpp model/*.cpp support/inputs.cpp support/main.cpp)
  add_executable(lockstep_input_tests ${input_sources})
  target_include_directories(lockstep_input_tests PRIVATE .)
  target_compile_definitions(lockstep_input_tests PRIVATE LOCKSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(lockstep_input_tests PRIVATE lockstep_deck GTest::gmock rapidcheck)
endif()

# Without the option they are only listed, for the linters.
foreach(parser deck import lammps molecule potential xyz)
  add_executable(fuzz_${parser} EXCLUDE_FROM_ALL fuzz/${parser}_fuzzer.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE lockstep_import -fsanitize=fuzzer)
  target_compile_definitions(fuzz_${parser} PRIVATE LOCKSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()

# scripts/test makes this environment. It has the programs that read our output in these tests.
set(python ${PROJECT_BINARY_DIR}/venv/bin/python)
file(GLOB app_tests CONFIGURE_DEPENDS app/test_*.py)
foreach(file ${app_tests})
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "app/\\1" name ${file})
  add_test(NAME ${name} COMMAND ${python} -m pytest -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 3000 LABELS app ENVIRONMENT
                       "${environment};LOCKSTEP=$<TARGET_FILE:lockstep>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  if(NOT EXISTS ${python})
    set_tests_properties(${name} PROPERTIES DISABLED TRUE)
  endif()
endforeach()
