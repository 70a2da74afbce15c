#pragma once

#include <hindsight/common/support/archive.h>

#include "support/scratch.h"

namespace hindsight::test {

// What `save` puts into an archive, written to a file and opened again.
template <class Save>
Archive stored(const Save& save) {
  const Scratch scratch;
  const Archive archive = Archive::create("checkpoint");
  save(archive);
  archive.write(scratch / "file");
  return Archive::open(scratch / "file", "checkpoint");
}

}  // namespace hindsight::test
