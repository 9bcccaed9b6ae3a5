# The two sources that the build writes: CHECK_TABLE and EMBEDDED_RULES.

file(GLOB CHECK_SOURCES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/checks/*/*.c)
set(declarations "")
set(entries "")
foreach(source IN LISTS CHECK_SOURCES)
  get_filename_component(name ${source} NAME_WE)
  string(APPEND declarations "extern const Check check_${name};\n")
  string(APPEND entries "    &check_${name},\n")
endforeach()
set(CHECK_TABLE ${PROJECT_BINARY_DIR}/generated/check_table.c)
file(CONFIGURE OUTPUT ${CHECK_TABLE} CONTENT "#include \"checks/table.h\"

${declarations}
const Check *const check_table[] = {
${entries}    NULL,
};
")

# The assembler includes each file as it is, which costs no compile time.
file(GLOB_RECURSE RULE_FILES CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/rules
     ${PROJECT_SOURCE_DIR}/rules/*)
set(declarations "")
set(entries "")
set(index 0)
foreach(path IN LISTS RULE_FILES)
  string(APPEND declarations "EMBED(rule_file_${index}, \"${PROJECT_SOURCE_DIR}/rules/${path}\");\n")
  string(APPEND entries "    {\"${path}\", rule_file_${index}, rule_file_${index}_end},\n")
  math(EXPR index "${index} + 1")
endforeach()
set(EMBEDDED_RULES ${PROJECT_BINARY_DIR}/generated/embedded_rules.c)
configure_file(${CMAKE_CURRENT_LIST_DIR}/embedded_rules.c.in ${EMBEDDED_RULES} @ONLY)
list(TRANSFORM RULE_FILES PREPEND ${PROJECT_SOURCE_DIR}/rules/)
set_source_files_properties(${EMBEDDED_RULES} PROPERTIES OBJECT_DEPENDS "${RULE_FILES}")
