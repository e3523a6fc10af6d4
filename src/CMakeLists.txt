# From the lowest up. Each layer sees only those that it USES, and what they use.
lockstep_layer(core USES options PUBLIC fmt::fmt PRIVATE PkgConfig::xxhash)
lockstep_layer(device USES core kernels PRIVATE PkgConfig::highway OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
lockstep_layer(series USES core PRIVATE Eigen3::Eigen)
lockstep_layer(model USES language PRIVATE PkgConfig::muparser)
lockstep_layer(reference USES model)
lockstep_layer(formats USES model PUBLIC HDF5::HDF5 Threads::Threads PRIVATE PkgConfig::netcdf PkgConfig::pugixml ZLIB::ZLIB)
lockstep_layer(schema USES formats PRIVATE PkgConfig::yaml_cpp)
lockstep_layer(cli USES formats PUBLIC nlohmann_json::nlohmann_json CLI11::CLI11)
lockstep_layer(state USES device model)
lockstep_layer(parallel USES state)
lockstep_layer(neighbor USES state)
lockstep_layer(forces USES neighbor reference schema PRIVATE PkgConfig::yaml_cpp)
lockstep_layer(dynamics USES forces)
lockstep_layer(engine USES dynamics)
lockstep_layer(deck USES dynamics)
lockstep_layer(run USES cli deck engine parallel series)
lockstep_layer(import USES deck)
lockstep_layer(app USES import run)
lockstep_layer(api USES run)

set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS
                            LOCKSTEP_VERSION="${PROJECT_VERSION}")
target_include_directories(lockstep_core PUBLIC ../include)
target_include_directories(lockstep_formats SYSTEM PRIVATE ${GEMMI_HEADERS})
# From version 0.7, a part of gemmi is a library.
find_library(GEMMI_LIBRARY gemmi_cpp)
if(GEMMI_LIBRARY)
  target_link_libraries(lockstep_formats PRIVATE ${GEMMI_LIBRARY})
endif()
# Clang cannot compile the headers of Debian 12's gemmi as C++20.
set_source_files_properties(formats/structure/cif_syntax.cpp formats/structure/space_group.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -std=c++17)
target_include_directories(lockstep_device SYSTEM PRIVATE ${OPENCL_HEADERS})

lockstep_embed(FUNCTION lockstep::embedded_files HEADER app/embedded_files.hpp ROOT ${PROJECT_SOURCE_DIR}
               PATTERNS inputs/*.* packaging/completion.bash EXCEPT __pycache__)
target_sources(lockstep_app PRIVATE embedded_sources.cpp)

add_library(lockstep_library SHARED $<TARGET_OBJECTS:lockstep_api>)
target_link_libraries(lockstep_library PRIVATE lockstep_run)
target_include_directories(lockstep_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(lockstep_library INTERFACE cxx_std_17)
set_target_properties(lockstep_library PROPERTIES OUTPUT_NAME lockstep EXPORT_NAME lockstep
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_library(lockstep_main OBJECT app/main.cpp)
target_link_libraries(lockstep_main PUBLIC lockstep_app)
add_executable(lockstep)
target_link_libraries(lockstep PRIVATE lockstep_main)

if(LOCKSTEP_MPI)
  add_subdirectory(mpi)
endif()
