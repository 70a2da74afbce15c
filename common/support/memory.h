#pragma once

namespace hindsight {

// In bytes: the machine's memory, or the limit on this process's address space if that is lower.
double available_memory();

}  // namespace hindsight
