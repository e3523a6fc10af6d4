file(GLOB gpu_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     physics/* common/* gpu/* cuda/* opencl/*)
add_custom_command(
  OUTPUT embedded_sources.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DFILES=${gpu_sources}"
          -DOUTPUT=embedded_sources.cpp -P ${PROJECT_SOURCE_DIR}/cmake/EmbedSources.cmake
  DEPENDS ${gpu_sources} ${PROJECT_SOURCE_DIR}/cmake/EmbedSources.cmake
  VERBATIM)

add_library(lockstep_kernels STATIC cpu/instruction_sets.cpp cpu/thread_number.cpp embedded_sources.cpp)
target_include_directories(lockstep_kernels PUBLIC .)
target_link_libraries(lockstep_kernels PUBLIC lockstep_options PRIVATE PkgConfig::highway OpenMP::OpenMP_CXX)
# No result changes, and loops with selects can be vectorised.
target_compile_options(lockstep_kernels PRIVATE -fno-trapping-math)
