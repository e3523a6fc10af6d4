lockstep_layer(core USES language PUBLIC fmt::fmt PRIVATE PkgConfig::xxhash)
lockstep_layer(model USES core PRIVATE PkgConfig::muparser)
lockstep_layer(device USES core kernels PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
lockstep_layer(step USES device model)
lockstep_layer(engine USES step)
lockstep_layer(series USES core)
lockstep_layer(reference USES model)
lockstep_layer(io USES model PUBLIC HDF5::HDF5 Threads::Threads PRIVATE PkgConfig::netcdf PkgConfig::yaml_cpp ZLIB::ZLIB)
lockstep_layer(cli USES io PUBLIC nlohmann_json::nlohmann_json CLI11::CLI11)
lockstep_layer(app USES cli engine reference series)

set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS
                            LOCKSTEP_VERSION="${PROJECT_VERSION}")
target_include_directories(lockstep_series SYSTEM PUBLIC ${KISSFFT_HEADERS})
target_include_directories(lockstep_device SYSTEM PRIVATE ${OPENCL_HEADERS})

add_executable(lockstep app/main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_app)

if(LOCKSTEP_MPI)
  add_subdirectory(mpi)
endif()
