# lockstep-analysis, the companion that `lockstep` starts for view, render, export, analyze and report.
find_package(VTK 9 QUIET COMPONENTS CommonCore CommonDataModel InteractionStyle IOCore IOXML RenderingOpenGL2 RenderingUI)
find_package(X11 QUIET)
pkg_check_modules(cairo QUIET IMPORTED_TARGET cairo)
if(NOT (VTK_FOUND AND X11_Xau_FOUND AND cairo_FOUND))
  message(WARNING "Without VTK 9, Xlib and Cairo, there is no view, render, export, analyze or report.")
  return()
endif()

lockstep_layer(source USES cli deck series PRIVATE Eigen3::Eigen)
lockstep_layer(plot USES core PRIVATE PkgConfig::cairo)
lockstep_layer(measure USES source plot series engine PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
lockstep_layer(exports USES source PRIVATE PkgConfig::netcdf ${VTK_LIBRARIES})
lockstep_layer(scene USES measure PUBLIC ${VTK_LIBRARIES} PRIVATE X11::X11 X11::Xau OpenMP::OpenMP_CXX)
lockstep_layer(commands USES exports scene)
# GCC warns of a member with a type of no linkage, unless its class is in the main file.
set_source_files_properties(scene/renderer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(lockstep-analysis commands/main.cpp)
target_link_libraries(lockstep-analysis PRIVATE lockstep_commands OpenMP::OpenMP_CXX)
vtk_module_autoinit(TARGETS lockstep_scene MODULES ${VTK_LIBRARIES})
add_dependencies(lockstep lockstep-analysis)
