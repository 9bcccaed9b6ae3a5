include(GNUInstallDirs)

# The binary writes its own man page and completions, so they cannot fall behind it.
set(SHELL_FILES ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${SHELL_FILES}/prcheck.1.gz ${SHELL_FILES}/prcheck.bash ${SHELL_FILES}/_prcheck
  COMMAND prcheck manual > ${SHELL_FILES}/prcheck.1
  COMMAND gzip -9nf ${SHELL_FILES}/prcheck.1
  COMMAND prcheck completion bash > ${SHELL_FILES}/prcheck.bash
  COMMAND prcheck completion zsh > ${SHELL_FILES}/_prcheck
  DEPENDS prcheck)
add_custom_target(shell_files ALL DEPENDS ${SHELL_FILES}/prcheck.1.gz)

install(TARGETS prcheck)
install(FILES ${SHELL_FILES}/prcheck.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${SHELL_FILES}/prcheck.bash RENAME prcheck
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY rules DESTINATION ${CMAKE_INSTALL_DATADIR}/prcheck)
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# Under /usr, Debian's zsh looks in a folder of its own. The prefix is known only when installing.
install(CODE "
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr$\" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
  cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${CMAKE_INSTALL_DATADIR}\" zsh \${zsh_folder}
             OUTPUT_VARIABLE zsh_folder)
  file(INSTALL \"${SHELL_FILES}/_prcheck\" DESTINATION \"\${zsh_folder}\")")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "prcheck maintainers <maintainers@prcheck.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "checklist review of git changes to device kernels")
set(CPACK_PACKAGE_DESCRIPTION
    "prcheck reviews a merge request to a PyTorch back end or to Paddle's kernels
against a checklist, from source alone, and reports with a verdict.")
set(CPACK_PACKAGE_FILE_NAME prcheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libcurl is loaded at run time, so the scan of the binary does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4 | libcurl4t64")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
include(CPack)
