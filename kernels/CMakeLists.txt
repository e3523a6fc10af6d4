file(GLOB gpu_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     physics/* common/* gpu/* cuda/* opencl/*)
add_custom_command(
  OUTPUT embedded_sources.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DFILES=${gpu_sources}"
          -DOUTPUT=embedded_sources.cpp -P ${PROJECT_SOURCE_DIR}/cmake/EmbedSources.cmake
  DEPENDS ${gpu_sources} ${PROJECT_SOURCE_DIR}/cmake/EmbedSources.cmake
  VERBATIM)

# The headers alone serve set-up code.
add_library(lockstep_language INTERFACE)
target_include_directories(lockstep_language INTERFACE .)
target_link_libraries(lockstep_language INTERFACE lockstep_options)

file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
add_library(lockstep_kernels STATIC ${cpu_sources} embedded_sources.cpp)
target_link_libraries(lockstep_kernels PUBLIC lockstep_language PRIVATE PkgConfig::highway OpenMP::OpenMP_CXX)
# No result changes, and loops with selects can be vectorised.
target_compile_options(lockstep_kernels PRIVATE -fno-trapping-math)
# Highway has each file include itself.
set_target_properties(lockstep_kernels PROPERTIES UNITY_BUILD OFF)
