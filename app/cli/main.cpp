#include <hindsight/app/command_line.h>

int main(int argc, char** argv) {
  return hindsight::app::run_command_line({argv + 1, argv + argc});
}
