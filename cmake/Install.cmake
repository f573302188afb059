# What `cmake --install` and the .deb hold.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/voxstage)
install(TARGETS voxstage_library EXPORT voxstage FILE_SET HEADERS)
install(EXPORT voxstage NAMESPACE voxstage:: FILE voxstage-targets.cmake DESTINATION ${package_folder})
# Code that is written for one release builds with every later one.
write_basic_package_version_file(voxstage-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/voxstage-config.cmake ${PROJECT_BINARY_DIR}/voxstage-config-version.cmake
        DESTINATION ${package_folder})

install(FILES README.md LICENSE packaging/copyright TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# Libraries outside the system's folders, such as those of a conda environment, must still be found.
set_target_properties(voxstage_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH $ORIGIN/voxstage)
voxstage_install_laszip(DESTINATION ${CMAKE_INSTALL_LIBDIR}/voxstage)

if(VOXSTAGE_PROGRAM)
    set_target_properties(voxstage PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                                              INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/voxstage)
    install(TARGETS voxstage)
    set(data ${CMAKE_INSTALL_DATADIR})
    install(FILES ${PROJECT_BINARY_DIR}/app/voxstage.1 OPTIONAL DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES packaging/completion.bash RENAME voxstage DESTINATION ${data}/bash-completion/completions)
    install(FILES packaging/completion.fish RENAME voxstage.fish DESTINATION ${data}/fish/vendor_completions.d)
    # Debian's zsh looks in the first folder under /usr, and in the second under /usr/local.
    set(zsh_folder $<IF:$<STREQUAL:${CMAKE_INSTALL_PREFIX},/usr>,vendor-completions,site-functions>)
    install(FILES packaging/completion.zsh RENAME _voxstage DESTINATION ${data}/zsh/${zsh_folder})
endif()

if(VOXSTAGE_VIEWER)
    install(FILES packaging/voxstage.desktop DESTINATION ${data}/applications)
    install(FILES packaging/voxstage.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
    install(FILES packaging/mime.xml RENAME voxstage.xml DESTINATION ${data}/mime/packages)
endif()
