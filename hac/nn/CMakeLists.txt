target_sources(hindsight_hac PRIVATE adam.cpp dispatch.cpp mlp.cpp)

# One build of kernels.cpp, with the remaining arguments as its compiler options.
function(hindsight_kernels name)
  set(target hindsight_kernels_${name})
  add_library(${target} OBJECT kernels.cpp)
  hindsight_configure(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/include/hac)
  target_link_libraries(${target} PRIVATE Eigen3::Eigen)
  target_compile_definitions(${target} PRIVATE Eigen=hindsight_eigen_${name}
    HINDSIGHT_BUILD=${name} HINDSIGHT_BUILD_NAME="${name}")
  # Optimised in every build type, or inline functions would be emitted for the linker to share.
  target_compile_options(${target} PRIVATE -O2 -Wno-ignored-attributes ${ARGN})
  target_sources(hindsight_hac PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

hindsight_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  hindsight_kernels(avx2 -mavx2 -mfma)
  target_compile_definitions(hindsight_hac PRIVATE HINDSIGHT_HAS_AVX2_KERNELS)
endif()
