# Programs that use the library. This folder builds as part of ktour's tests, and also as a project of its own.
cmake_minimum_required(VERSION 3.22)
project(ktour_examples LANGUAGES CXX)

if(KTOUR_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(ktour GIT_REPOSITORY ${KTOUR_REPOSITORY} GIT_TAG ${KTOUR_TAG})
    FetchContent_MakeAvailable(ktour)
elseif(NOT TARGET ktour::ktour)
    find_package(ktour 1.0 REQUIRED)
endif()

foreach(name count_tours visit_tours take_batches write_and_verify)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ktour::ktour)
    if(COMMAND ktour_configure AND KTOUR_TESTS)
        ktour_configure(${name})
    endif()
endforeach()
