#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <hindsight/common/support/random.h>
#include <hindsight/hac/nn/floats.h>

namespace hindsight {
class Archive;
}

namespace hindsight::nn {

class Workspace;

// A perceptron with ReLU hidden layers and a linear output. Batches are packed with one sample a
// column: sample i is elements [i * size, (i + 1) * size). A const Mlp serves any number of
// threads, each with its own Workspace.
class Mlp {
 public:
  // `sizes` runs from the input, through at least one hidden layer, to the output. Hidden layers
  // start at U(±1/√inputs) and the last at U(±0.003) (Lillicrap et al. 2016, section 7), so that
  // outputs start near `initial_output`.
  Mlp(std::vector<int> sizes, Random& random, float initial_output = 0);

  const std::vector<int>& sizes() const { return sizes_; }
  int inputs() const { return sizes_.front(); }
  int outputs() const { return sizes_.back(); }
  int layers() const { return static_cast<int>(sizes_.size()) - 1; }

  // For each layer in turn, its row-major (inputs, outputs) weights and then its biases.
  std::span<const float> parameters() const { return parameters_; }
  void set_parameters(std::span<const float> parameters);
  // Moves each parameter by `rate` of the way to that of a network of the same sizes.
  void move_toward(const Mlp& other, float rate);

  // The outputs for a batch of up to the workspace's capacity; valid until its next forward().
  // A sample's output has the same bits in any batch and at any position.
  std::span<const float> forward(std::span<const float> inputs, Workspace& workspace) const;

  // The two backward passes take the loss's gradient with respect to the outputs of the
  // workspace's last forward(), whose inputs must still be in place.

  // Overwrites `gradient`, laid out like parameters(), with the sum over the batch.
  void backward(std::span<const float> output_gradient, Workspace& workspace,
                std::span<float> gradient) const;

  // Overwrites `gradient` (count, batch) for the inputs [first, first + count).
  void backward_to_inputs(std::span<const float> output_gradient, Workspace& workspace, int first,
                          int count, std::span<float> gradient) const;

  // Layer i is `x @ <i>.weight + <i>.bias` in NumPy. Loading expects this network's sizes.
  void serialize(const Archive& archive);

 private:
  friend class Adam;

  const float* weights(int layer) const { return &parameters_[offsets_[layer]]; }
  std::size_t bias_offset(int layer) const { return offsets_[layer + 1] - sizes_[layer + 1]; }

  void refresh_last_weights();
  const float* through_layer(int layer, const float* gradient, Workspace& workspace) const;

  std::vector<int> sizes_;
  std::vector<std::size_t> offsets_;  // where each layer starts, and where the last ends
  Floats parameters_;
  Floats last_weights_;  // a copy of the last layer's, as (outputs, inputs)
};

// The memory of one thread's passes through networks of one shape.
class Workspace {
 public:
  Workspace(const Mlp& network, int capacity);

  int capacity() const { return capacity_; }

 private:
  friend class Mlp;

  std::vector<int> sizes_;
  int capacity_;
  int batch_ = 0;
  const float* inputs_ = nullptr;
  std::vector<Floats> outputs_;  // of each layer
  Floats gradients_[2];          // with respect to the outputs of even and odd layers
  Floats transposed_;            // one layer's weights or their gradient, as (outputs, inputs)
};

}  // namespace hindsight::nn
