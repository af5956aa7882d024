# Gives a target the language level, warnings and private headers that all our code is built with.
function(ktour_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD ${KTOUR_UNITY} UNITY_BUILD_BATCH_SIZE 0)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
    # Fused multiply-adds would make estimates, and so the choice of engine, differ between processors.
    target_compile_options(${target} PRIVATE -ffp-contract=off)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # GCC 12 reports overlapping copies inside std::string's operator+ that cannot happen (GCC bug 105329).
        target_compile_options(${target} PRIVATE -Wno-restrict)
    endif()
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        # A project that includes us and names no build type should still get fast engines.
        target_compile_options(${target} PRIVATE -O2)
    endif()
    if(KTOUR_WERROR)
        target_compile_options(${target} PRIVATE -Werror)
    endif()
    if(KTOUR_SANITIZE)
        target_compile_options(${target} PRIVATE -fsanitize=${KTOUR_SANITIZE} -fno-sanitize-recover=all)
        target_compile_definitions(${target} PRIVATE KTOUR_SANITIZED)
        target_link_options(${target} PRIVATE -fsanitize=${KTOUR_SANITIZE})
    endif()
endfunction()

# Sets `variable` to the C++ sources in `folder` and below it.
function(ktour_sources variable folder)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    set(${variable} ${found} PARENT_SCOPE)
endfunction()
