pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(PRCHECK_PYTHON python3 CACHE STRING "The interpreter for the end-to-end tests")

file(GLOB SUPPORT_SOURCES CONFIGURE_DEPENDS unit/support*.c)
add_library(test_support STATIC ${SUPPORT_SOURCES})
target_link_libraries(test_support PUBLIC prcheck_core PkgConfig::CMOCKA)

file(GLOB UNIT_TESTS CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS UNIT_TESTS)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME unit/${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# Programs that measure or show what the engine does; one file each.
file(GLOB TOOLS CONFIGURE_DEPENDS tools/*.c)
foreach(source IN LISTS TOOLS)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE prcheck_core)
endforeach()

file(GLOB END_TO_END_TESTS CONFIGURE_DEPENDS e2e/test_*.py)
foreach(script IN LISTS END_TO_END_TESTS)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME e2e/${name} COMMAND ${PRCHECK_PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(e2e/${name} PROPERTIES ENVIRONMENT "PRCHECK=$<TARGET_FILE:prcheck>")
endforeach()

add_subdirectory(fuzz)

add_executable(measure bench/measure.c)
add_custom_target(bench_tools DEPENDS measure cpp_measure python_outline)
