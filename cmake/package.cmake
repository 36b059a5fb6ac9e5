# What `cmake --install`, the Debian package and a wheel hold.
if(SKBUILD)
  install(TARGETS headroom DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()
include(GNUInstallDirs)

install(TARGETS headroom)
install(FILES NOTICE README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs scenarios TYPE DOC)

set(CPACK_PACKAGE_CONTACT "The Headroom authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Replays a job trace against a scheduler's configuration on modelled hosts.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata) # Read at run time, so no library names it.
include(CPack)
