find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(_engine MODULE NO_EXTRAS engine.cpp)
target_link_libraries(_engine PRIVATE lockstep_api)

# With build/python on PYTHONPATH, the package works where it was built.
set(package ${CMAKE_CURRENT_BINARY_DIR}/lockstep)
set_target_properties(_engine PROPERTIES UNITY_BUILD OFF LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lockstep/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
