find_package(benchmark REQUIRED)

add_library(hindsight_bench_support STATIC support/fma_peak.cpp)
hindsight_configure(hindsight_bench_support)
target_compile_options(hindsight_bench_support PRIVATE -O2 -ffp-contract=fast)
target_link_libraries(hindsight_bench_support PRIVATE hindsight::hac)

# hindsight_benchmark(<name> <libraries>...) builds <name>.cpp as bench_<name>.
function(hindsight_benchmark name)
  add_executable(bench_${name} ${name}.cpp)
  hindsight_configure(bench_${name})
  target_link_libraries(bench_${name} PRIVATE hindsight_bench_support fmt::fmt ${ARGN})
endfunction()

hindsight_benchmark(peak hindsight::hac)
hindsight_benchmark(update hindsight::hac)
hindsight_benchmark(inference hindsight::hac benchmark::benchmark_main)
hindsight_benchmark(grids hindsight::hierq)
hindsight_benchmark(interfaces hindsight::hierq hindsight::hac)
