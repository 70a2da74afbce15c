"""From Gymnasium's spaces and observations to what the C++ library takes."""
