# The headers alone serve set-up code.
add_library(lockstep_language INTERFACE)
target_include_directories(lockstep_language INTERFACE .)
target_link_libraries(lockstep_language INTERFACE lockstep_core)

add_library(lockstep_cpu_runtime STATIC cpu/instruction_sets.cpp cpu/thread_number.cpp)
target_link_libraries(lockstep_cpu_runtime PUBLIC lockstep_language PRIVATE PkgConfig::highway)

lockstep_kernels(lockstep_kernels ${CMAKE_CURRENT_SOURCE_DIR})
