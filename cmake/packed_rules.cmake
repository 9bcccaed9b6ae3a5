# Parses the YAML of rules/ during the build instead of on every run (engine/config/packed.h).
# A cross build cannot run the program that does it, so there the rules are parsed at start-up.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(base arena buf error file heap map path str vec)
list(TRANSFORM base REPLACE ".+" "engine/base/\\0.c")
add_executable(pack_rules cmake/pack_rules.c engine/config/yaml_read.c engine/config/yaml_tree.c
               ${base})
target_include_directories(pack_rules PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(pack_rules PRIVATE PkgConfig::LIBRARIES Threads::Threads m)

file(GLOB_RECURSE YAML_FILES CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} rules/*.yaml)
set(PACKED_RULES ${PROJECT_BINARY_DIR}/generated/packed_rules.c)
add_custom_command(OUTPUT ${PACKED_RULES}
                   COMMAND pack_rules ${PACKED_RULES} ${YAML_FILES}
                   WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                   DEPENDS pack_rules ${YAML_FILES}
                   VERBATIM)
target_sources(prcheck_core PRIVATE ${PACKED_RULES})
set_source_files_properties(engine/config/builtin.c PROPERTIES
                            COMPILE_DEFINITIONS PRCHECK_PACKED_RULES)
