find_package(GTest REQUIRED CONFIG)

ktour_sources(sources support)
add_library(test_support STATIC ${sources})
ktour_configure(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC KTOUR_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC ktour TBB::tbb fmt::fmt nlohmann_json::nlohmann_json GTest::gmock GTest::gtest)

function(ktour_add_tests name)
    add_executable(${name}_tests)
    foreach(folder ${ARGN})
        ktour_sources(sources ${folder})
        target_sources(${name}_tests PRIVATE ${sources})
    endforeach()
    ktour_configure(${name}_tests)
    # Optimising GoogleTest's macros takes longer than running them.
    target_compile_options(${name}_tests PRIVATE -O0)
    target_link_libraries(${name}_tests PRIVATE test_support GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

# One program for each of these folders of the library. The others are tested through the jobs that use them.
set(folders board run files formats read ask search order frontier sample solve stream benchmark jobs)
if(KTOUR_FEW_UNITS)
    ktour_add_tests(library ${folders})
else()
    foreach(folder ${folders})
        ktour_add_tests(${folder} ${folder})
    endforeach()
endif()

# scripts/fuzz builds the fuzzers. This target only shows their sources to clang-tidy.
ktour_sources(sources fuzz)
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${sources})
ktour_configure(fuzz_sources)
set_target_properties(fuzz_sources PROPERTIES UNITY_BUILD OFF)

# The real program, end to end. The system's Python goes first because its packages include NumPy and pytest.
find_program(KTOUR_PYTHON python3 HINTS /usr/bin REQUIRED)
set(program ${PROJECT_BINARY_DIR}/ktour)
if(CMAKE_CROSSCOMPILING_EMULATOR)
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
    file(GENERATE OUTPUT ${program}-emulated CONTENT "#!/bin/sh\nexec '${emulator}' '${program}' \"$@\"\n"
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    string(APPEND program -emulated)
endif()
file(GLOB scripts CONFIGURE_DEPENDS program/test_*.py)
foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE "test_" "program_" name ${name})
    add_test(NAME ${name} COMMAND ${KTOUR_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "KTOUR=${program}")
endforeach()
