# Makes the folder FOLDER a library of kernels, NAME. Its .cpp files are the CPU's kernels, and its
# other files are embedded for GPUs. Both register themselves, so all its objects are always linked.
function(lockstep_kernels name folder)
  lockstep_embed(ADD_TO lockstep::kernel::embedded_sources HEADER sources.hpp ROOT ${folder}
                 PATTERNS *.h *.cu *.cl EXCEPT "(^|/)cpu/")
  # The parsers' checks launch nothing, and build much sooner without the CPU's kernels.
  if(NOT LOCKSTEP_FUZZ)
    file(GLOB_RECURSE cpu_sources CONFIGURE_DEPENDS ${folder}/*kernels.cpp)
  endif()
  add_library(${name}_objects OBJECT ${cpu_sources} embedded_sources.cpp)
  target_include_directories(${name}_objects PRIVATE ${folder})
  target_link_libraries(${name}_objects PRIVATE lockstep_language PkgConfig::highway)
  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} INTERFACE $<TARGET_OBJECTS:${name}_objects> lockstep_cpu_runtime)
  # No result changes, and loops with selects can be vectorised. A source's own options come last,
  # and -fno-fast-math would undo this one.
  set_source_files_properties(${cpu_sources} PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
  # Highway has each file include itself.
  set_target_properties(${name}_objects PROPERTIES UNITY_BUILD OFF)
  # With a sanitizer's checks in each inlined copy, one file would take many minutes to compile.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    target_compile_definitions(${name}_objects PRIVATE always_inline=unused flatten=unused)
  endif()
endfunction()
