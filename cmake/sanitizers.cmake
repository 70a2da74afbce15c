# For scripts/sanitize and scripts/fuzz. The standard library's assertions catch an index that is
# past a span's end, but still inside its allocation.
add_compile_options(-fsanitize=${HINDSIGHT_SANITIZE} -fno-sanitize-recover=all
  -fno-omit-frame-pointer -gline-tables-only)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${HINDSIGHT_SANITIZE})
