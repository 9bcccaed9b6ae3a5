cmake_minimum_required(VERSION 3.20)
project(prcheck VERSION 0.1.0 LANGUAGES C)

option(PRCHECK_TESTS "Build the tests" OFF)
option(PRCHECK_WERROR "Treat warnings as errors" OFF)
option(PRCHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions guard invariants that a wrong verdict could hide behind, so releases keep them.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers)
add_compile_definitions(_GNU_SOURCE PRCHECK_VERSION="${PROJECT_VERSION}")
if(PRCHECK_WERROR)
  add_compile_options(-Werror)
endif()
if(PRCHECK_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libgit2>=1.1 libpcre2-8 yaml-0.1 jansson zlib)
# Only libcurl's headers are needed: it is loaded when a forge is called.
pkg_check_modules(CURL REQUIRED libcurl)

include(cmake/generated.cmake)

file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS engine/*.c checks/*.c report/*.c)
add_library(prcheck_core STATIC ${LIBRARY_SOURCES} ${CHECK_TABLE} ${EMBEDDED_RULES})
target_include_directories(prcheck_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(prcheck_core SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(prcheck_core PUBLIC PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS} m)

include(cmake/packed_rules.cmake)

file(GLOB CLI_SOURCES CONFIGURE_DEPENDS cli/*.c)
add_executable(prcheck ${CLI_SOURCES})
# Libraries outside the system's folders must still be found after installing.
set_target_properties(prcheck PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(prcheck PRIVATE prcheck_core)

include(cmake/install.cmake)

if(PRCHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
