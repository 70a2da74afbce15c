#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include <hindsight/common/support/archive.h>
#include <hindsight/hac/nn/kernels.h>
#include <hindsight/hac/nn/mlp.h>

namespace hindsight::nn {
namespace {

constexpr double kLastLayerBound = 0.003;

void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

std::size_t product(int a, int b) { return static_cast<std::size_t>(a) * b; }

}  // namespace

Mlp::Mlp(std::vector<int> sizes, Random& random, float initial_output)
    : sizes_(std::move(sizes)), offsets_{0} {
  require(layers() >= 2 && *std::min_element(sizes_.begin(), sizes_.end()) > 0,
          "a network needs a hidden layer, and positive sizes");
  for (int layer = 0; layer < layers(); ++layer) {
    offsets_.push_back(offsets_.back() + product(sizes_[layer] + 1, sizes_[layer + 1]));
  }
  parameters_.resize(offsets_.back());
  last_weights_.resize(product(sizes_[layers() - 1], outputs()));
  for (int layer = 0; layer < layers(); ++layer) {
    const double bound = layer + 1 == layers() ? kLastLayerBound : 1 / std::sqrt(sizes_[layer]);
    for (std::size_t i = offsets_[layer]; i < offsets_[layer + 1]; ++i) {
      parameters_[i] = static_cast<float>(random.uniform(-bound, bound));
    }
  }
  std::fill(parameters_.end() - outputs(), parameters_.end(), initial_output);
  refresh_last_weights();
}

void Mlp::move_toward(const Mlp& other, float rate) {
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    parameters_[i] = (1 - rate) * parameters_[i] + rate * other.parameters_[i];
  }
  refresh_last_weights();
}

void Mlp::set_parameters(std::span<const float> parameters) {
  require(parameters.size() == parameters_.size(), "wrong number of parameters");
  std::copy(parameters.begin(), parameters.end(), parameters_.begin());
  refresh_last_weights();
}

void Mlp::refresh_last_weights() {
  const int last = layers() - 1;
  kernels().transpose(sizes_[last], outputs(), weights(last), last_weights_.data());
}

std::span<const float> Mlp::forward(std::span<const float> inputs, Workspace& workspace) const {
  const int batch = static_cast<int>(inputs.size() / sizes_.front());
  require(inputs.size() == product(sizes_.front(), batch) && batch <= workspace.capacity_,
          "the inputs are not a batch that fits the workspace");
  require(workspace.sizes_ == sizes_, "the workspace is for a network of other sizes");
  workspace.batch_ = batch;
  workspace.inputs_ = inputs.data();
  const Kernels& run = kernels();
  const float* x = inputs.data();
  for (int layer = 0; layer < layers(); ++layer) {
    const LayerShape shape{batch, sizes_[layer], sizes_[layer + 1]};
    const float* bias = &parameters_[bias_offset(layer)];
    float* y = workspace.outputs_[layer].data();
    if (layer + 1 < layers()) {
      run.relu_layer(shape, x, weights(layer), bias, y);
    } else {
      run.narrow_layer(shape, x, last_weights_.data(), bias, y);
    }
    x = y;
  }
  return {x, product(outputs(), batch)};
}

// From the gradient at a layer's linear output to that at the previous layer's.
const float* Mlp::through_layer(int layer, const float* gradient, Workspace& workspace) const {
  // Each thread transposes for itself, which costs less than fetching a shared copy from the
  // cache of the core that made it.
  float* transposed = workspace.transposed_.data();
  kernels().transpose(sizes_[layer], sizes_[layer + 1], weights(layer), transposed);
  float* previous = workspace.gradients_[layer % 2].data();
  kernels().gated_layer({workspace.batch_, sizes_[layer + 1], sizes_[layer]}, gradient, transposed,
                        workspace.outputs_[layer - 1].data(), previous);
  return previous;
}

void Mlp::backward(std::span<const float> output_gradient, Workspace& workspace,
                   std::span<float> gradient) const {
  const int batch = workspace.batch_;
  require(
      output_gradient.size() == product(outputs(), batch) && gradient.size() == parameters_.size(),
      "a gradient has the wrong size");
  const Kernels& run = kernels();
  const float* dy = output_gradient.data();
  for (int layer = layers() - 1; layer >= 0; --layer) {
    const int inputs = sizes_[layer];
    const int outputs = sizes_[layer + 1];
    const float* x = layer > 0 ? workspace.outputs_[layer - 1].data() : workspace.inputs_;
    float* dw = &gradient[offsets_[layer]];
    if (layer + 1 < layers()) {
      run.outer_sum({batch, inputs, outputs}, x, dy, dw);
    } else {
      // The outputs are too few to fill a vector, so the inputs do.
      run.outer_sum({batch, outputs, inputs}, dy, x, workspace.transposed_.data());
      run.transpose(outputs, inputs, workspace.transposed_.data(), dw);
    }
    run.sum_rows(batch, outputs, dy, &gradient[bias_offset(layer)]);
    if (layer > 0) dy = through_layer(layer, dy, workspace);
  }
}

void Mlp::backward_to_inputs(std::span<const float> output_gradient, Workspace& workspace,
                             int first, int count, std::span<float> gradient) const {
  const int batch = workspace.batch_;
  require(output_gradient.size() == product(outputs(), batch) && first >= 0 &&
              first + count <= inputs() && gradient.size() == product(count, batch),
          "a gradient has the wrong size");
  const float* dy = output_gradient.data();
  for (int layer = layers() - 1; layer > 0; --layer) dy = through_layer(layer, dy, workspace);
  kernels().narrow_layer({batch, sizes_[1], count}, dy, weights(0) + product(first, sizes_[1]),
                         nullptr, gradient.data());
}

void Mlp::serialize(const Archive& archive) {
  for (int layer = 0; layer < layers(); ++layer) {
    const std::size_t inputs = sizes_[layer];
    const std::size_t outputs = sizes_[layer + 1];
    const std::span all(parameters_);
    const std::string name = std::to_string(layer);
    archive.array(name + ".weight", all.subspan(offsets_[layer], inputs * outputs),
                  {inputs, outputs});
    archive.array(name + ".bias", all.subspan(bias_offset(layer), outputs));
  }
  if (archive.loading()) refresh_last_weights();
}

Workspace::Workspace(const Mlp& network, int capacity)
    : sizes_(network.sizes()), capacity_(capacity) {
  require(capacity > 0, "a workspace needs a positive capacity");

  for (int layer = 0; layer < network.layers(); ++layer) {
    outputs_.emplace_back(product(sizes_[layer + 1], capacity));
  }
  const int widest = *std::max_element(sizes_.begin() + 1, sizes_.end() - 1);
  for (Floats& gradient : gradients_) gradient.resize(product(widest, capacity));
  transposed_.resize(product(widest, std::max(widest, sizes_.back())));
}

}  // namespace hindsight::nn
