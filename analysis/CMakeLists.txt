# lockstep-analysis, the companion that `lockstep` starts for view, render, export, analyze and report.
pkg_check_modules(cairo IMPORTED_TARGET cairo)
if(NOT cairo_FOUND)
  message(WARNING "Without Cairo, there is no view, render, export, analyze or report.")
  return()
endif()
if(LOCKSTEP_VTK)
  find_package(VTK 9 QUIET COMPONENTS CommonCore CommonDataModel InteractionStyle RenderingOpenGL2 RenderingUI)
  find_package(X11 QUIET)
endif()

lockstep_layer(source USES cli deck series PRIVATE Eigen3::Eigen)
lockstep_layer(plot USES core PRIVATE PkgConfig::cairo)
lockstep_layer(measure USES source plot series engine PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
lockstep_layer(exports USES source PRIVATE PkgConfig::netcdf PkgConfig::pugixml PkgConfig::yaml_cpp ZLIB::ZLIB)
lockstep_layer(scene USES measure PRIVATE OpenMP::OpenMP_CXX)
if(LOCKSTEP_VTK AND VTK_FOUND AND X11_Xau_FOUND)
  lockstep_layer(drawing USES scene EXCEPT without_vtk PUBLIC ${VTK_LIBRARIES}
                 PRIVATE X11::X11 X11::Xau OpenMP::OpenMP_CXX)
  # GCC warns of a member with a type of no linkage, unless its class is in the main file. Xlib's macros break
  # VTK's headers.
  set_source_files_properties(drawing/display.cpp drawing/renderer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  vtk_module_autoinit(TARGETS lockstep_drawing MODULES ${VTK_LIBRARIES})
else()
  if(LOCKSTEP_VTK)
    message(WARNING "Without VTK 9 and Xlib, there is no view or render. ${VTK_NOT_FOUND_MESSAGE}")
  endif()
  lockstep_layer(drawing USES scene ONLY without_vtk)
endif()
lockstep_layer(commands USES exports drawing PRIVATE PkgConfig::yaml_cpp)

add_executable(lockstep-analysis commands/main.cpp)
target_link_libraries(lockstep-analysis PRIVATE lockstep_commands OpenMP::OpenMP_CXX)
add_dependencies(lockstep lockstep-analysis)
