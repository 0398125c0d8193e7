# `cmake --install` and the Debian package.

include(GNUInstallDirs)

# hone puts its own folder first on a build's PATH, so that folder holds nothing else.
set(HOME_FOLDER ${CMAKE_INSTALL_LIBEXECDIR}/hone)
file(RELATIVE_PATH WAY_HOME ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/hone)
set_target_properties(hone PROPERTIES INSTALL_RPATH ${LLVM_libdir})
install(TARGETS hone hone-cc resident DESTINATION ${HOME_FOLDER})
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hone-c++ ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hone-fc
        DESTINATION ${HOME_FOLDER})
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/links)
foreach(name hone hone-cc hone-c++ hone-fc)
  file(CREATE_LINK ${WAY_HOME}/${name} ${CMAKE_BINARY_DIR}/links/${name} SYMBOLIC)
  install(FILES ${CMAKE_BINARY_DIR}/links/${name} TYPE BIN)
endforeach()

add_custom_target(manual COMMAND ${CMAKE_SOURCE_DIR}/packaging/write-manual $<TARGET_FILE:hone>
                                 ${CMAKE_BINARY_DIR}/man1)
install(DIRECTORY ${CMAKE_BINARY_DIR}/man1 TYPE MAN)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES packaging/hone.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME hone)
# zsh looks in the first under /usr/local, and Debian's in the second under /usr.
foreach(folder site-functions vendor-completions)
  install(FILES packaging/hone.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _hone)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The hone project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "adaptive optimising compiler for C, C++ and Fortran")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "hone finds the LLVM passes that suit one program, and replays them in later builds.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_major}, libllvm${LLVM_major}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-${LLVM_major}, libclang-rt-${LLVM_major}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "flang-${LLVM_major}, lld-${LLVM_major}, qemu-user")
include(CPack)
