# Defines hindsight::common, ::hierq, ::hac and ::app. They are static libraries, so a program
# links what they use.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(PNG)
find_dependency(TBB)
find_dependency(Threads)
find_dependency(tomlplusplus 3)
find_dependency(yaml-cpp)

include(${CMAKE_CURRENT_LIST_DIR}/hindsight-targets.cmake)
set_property(TARGET hindsight::hac APPEND PROPERTY
  INTERFACE_LINK_LIBRARIES $<LINK_ONLY:tomlplusplus::tomlplusplus>)
