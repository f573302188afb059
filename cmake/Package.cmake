# The .deb.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The voxstage authors")
set(CPACK_PACKAGE_DESCRIPTION "Fly through voxel scenes and meshes, path trace them, cast your own rays, and
watch what divergence does to the GPU's warps. It runs on NVIDIA cards, where
it needs the driver but not the CUDA Toolkit, and otherwise on the CPU.

This package holds the program, the C++ library and its CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libglm-dev) # The public headers include it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg) # For GIF and MP4.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
