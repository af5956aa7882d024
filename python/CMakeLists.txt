# The Python module. pip builds it through pyproject.toml; scripts/test builds it beside the program, from the same
# library. There the system's Python goes first, because its packages include NumPy and pytest.
if(KTOUR_TESTS AND NOT Python_EXECUTABLE)
    set(Python_EXECUTABLE ${KTOUR_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

ktour_sources(sources core)
Python_add_library(ktour_module MODULE WITH_SOABI ${sources})
ktour_configure(ktour_module)
target_link_libraries(ktour_module PRIVATE ktour pybind11::headers)
# It sees only the public headers, and shows the process no symbol of the library's.
set_target_properties(ktour_module PROPERTIES INCLUDE_DIRECTORIES "" CXX_VISIBILITY_PRESET hidden
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ktour)
target_link_options(ktour_module PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
    install(TARGETS ktour_module LIBRARY DESTINATION ktour)
    return()
endif()

# Links make this folder of the build a whole package, for PYTHONPATH.
file(GLOB package_files CONFIGURE_DEPENDS ktour/*.py ktour/*.pyi ktour/py.typed)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/ktour)
foreach(path ${package_files})
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${path} ${CMAKE_CURRENT_BINARY_DIR}/ktour/${name} SYMBOLIC)
endforeach()

if(KTOUR_TESTS)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/python tests)
endif()
