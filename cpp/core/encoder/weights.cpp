#include "core/encoder/weights.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ielm::encoder {
namespace {

constexpr int kWidest = 4096;  // of the states, and of the heads' outputs
constexpr double kLog2E = 1.4426950408889634;

// A linear layer as it is stored, with the scale of its input bytes folded in.
struct Linear {
  const int8_t* cells;  // [depth][columns]
  int depth, columns;
  std::vector<double> scales, biases;
  std::vector<double> limits;  // no input can make a column larger than this

  void rescale(int column, double factor) {
    scales[column] *= factor;
    biases[column] *= factor;
  }
};

class Packer {
 public:
  Packer(const StoredWeights& stored, Arena& arena) : stored_(stored), arena_(arena) {}

  bool has(const std::string& name) const { return stored_.count(name); }

  int size(const std::string& name, size_t axis, int most = kWidest) const {
    const std::vector<int64_t>& shape = find(name).shape;
    if (axis >= shape.size() || shape[axis] < 1) fail(name, "has the wrong shape");
    if (shape[axis] > most) throw Unsupported(name + " is too large");
    return static_cast<int>(shape[axis]);
  }

  const int8_t* whole_numbers(const std::string& name, int rows, int columns) const {
    return reinterpret_cast<const int8_t*>(checked(name, "I8", size_t{1} * rows * columns));
  }

  const float* floats(const std::string& name, size_t count) {
    const char* data = checked(name, "F32", count * sizeof(float));
    float* values = arena_.make<float>(count);
    memcpy(values, data, count * sizeof(float));
    if (!std::all_of(values, values + count, [](float value) { return std::isfinite(value); })) {
      fail(name, "holds a NaN or an infinity");
    }
    return values;
  }

  // What one step of the layer's input bytes stands for. After a ReLU they have no sign.
  double step(const std::string& name, bool after_relu = false) {
    const float range = *floats(name + ".range", 1);
    if (range <= 0) fail(name + ".range", "is not positive");
    return range / (after_relu ? 255.0 : 127.0);
  }

  Norm norm(const std::string& name, int width, const std::string& reader) {
    return {floats(name + ".weight", width), floats(name + ".bias", width),
            static_cast<float>(1 / step(reader))};
  }

  Linear linear(const std::string& name, int depth, int columns, double input_step, int zero) {
    Linear result{whole_numbers(name + ".matrix", depth, columns), depth, columns, {}, {}, {}};
    std::vector<int> sums(columns), sizes(columns);
    for (int row = 0; row < depth; ++row) {
      const int8_t* cells = result.cells + row * columns;
#pragma omp simd
      for (int column = 0; column < columns; ++column) {
        sums[column] += cells[column];
        sizes[column] += std::abs(cells[column]);
      }
    }
    const float *scales = floats(name + ".scales", columns),
                *biases = floats(name + ".bias", columns);
    for (int column = 0; column < columns; ++column) {
      const double scale = scales[column] * input_step;
      result.scales.push_back(scale);
      result.biases.push_back(biases[column] - scale * zero * sums[column]);
      result.limits.push_back(std::abs(biases[column]) + std::abs(scale) * 128 * sizes[column] +
                              1e-9);
    }
    return result;
  }

  Matrix dense(const Linear& linear) {
    int8_t* packed = nullptr;
    const Matrix matrix = empty(linear, packed);
    for (int first = 0; first < linear.columns; first += kPanel) {
      const int count = std::min(kPanel, linear.columns - first), stride = linear.columns;
      for (int row = 0; row < linear.depth; row += 4, packed += 4 * kPanel) {
        const int8_t* cells = linear.cells + row * stride + first;
#pragma omp simd
        for (int column = 0; column < count; ++column) {
          packed[4 * column] = cells[column];
          packed[4 * column + 1] = cells[column + stride];
          packed[4 * column + 2] = cells[column + 2 * stride];
          packed[4 * column + 3] = cells[column + 3 * stride];
        }
      }
    }
    return matrix;
  }

  Matrix sparse(const Linear& linear, int lanes) {
    int8_t* packed = nullptr;
    const Matrix matrix = empty(linear, packed);
    for (int run = 0; run < linear.depth * linear.columns; run += 4 * lanes) {
      for (int a = 0; a < lanes / 4; ++a) {
        for (int b = 0; b < 4; ++b) {
          memcpy(packed + run + 16 * a + 4 * b, linear.cells + run + lanes * b + 4 * a, 4);
        }
      }
    }
    return matrix;
  }

  // The stored biases go by key minus query; a `direction` of -1 turns them round.
  const float* distances(const std::string& name, int heads, int direction, double factor) {
    const float* biases = floats(name, heads * (2 * kReach + 1));
    float* table = arena_.make<float>(heads * kBiasStride);
    for (int head = 0; head < heads; ++head, biases += 2 * kReach + 1) {
      for (int index = 0; index < kBiasStride; ++index) {
        const int distance = std::clamp(direction * (index - kLogitStride), -kReach, kReach);
        table[head * kBiasStride + index] = static_cast<float>(biases[kReach + distance] * factor);
      }
    }
    return table;
  }

  Layer layer(const std::string& name, int width, int hidden, const std::string& reader,
              int lanes) {
    Layer result = attention(name, width);
    result.mix = dense(linear(name + "mix", width, width, step(name + "mix"), 128));
    result.mix_norm = norm(name + "mix_norm", width, name + "up");
    const double hidden_step = step(name + "down", true);
    Linear up = linear(name + "up", width, hidden, step(name + "up"), 128);
    for (int column = 0; column < hidden; ++column) up.rescale(column, 1 / hidden_step);
    result.up = dense(up);
    result.down = sparse(linear(name + "down", hidden, width, hidden_step, 0), lanes);
    result.down_norm = norm(name + "down_norm", width, reader);
    return result;
  }

  const float* rotations() {
    float* table = arena_.make<float>(kLongestWindow * kHeadWidth);
    for (int pair = 0; pair < kHeadWidth / 2; ++pair) {
      const double rate = std::pow(kRotaryBase, -2.0 * pair / kHeadWidth);
      for (int position = 0; position < kLongestWindow; ++position) {
        float* row = table + position * kHeadWidth;
        row[pair] = static_cast<float>(std::cos(position * rate));
        row[pair + kHeadWidth / 2] = static_cast<float>(std::sin(position * rate));
      }
    }
    return table;
  }

 private:
  [[noreturn]] static void fail(const std::string& name, const char* fault) {
    throw std::invalid_argument(name + " " + fault);
  }

  const Stored& find(const std::string& name) const {
    if (!has(name)) fail(name, "is missing");
    return stored_.at(name);
  }

  const char* checked(const std::string& name, const char* dtype, size_t bytes) const {
    const Stored& tensor = find(name);
    if (tensor.dtype != dtype || tensor.bytes != bytes) fail(name, "has the wrong type or size");
    return tensor.data;
  }

  Matrix empty(const Linear& linear, int8_t*& cells) {
    const int columns = (linear.columns + kPanel - 1) / kPanel * kPanel;
    float *scales = arena_.make<float>(columns), *biases = arena_.make<float>(columns);
    for (int column = 0; column < linear.columns; ++column) {
      scales[column] = static_cast<float>(linear.scales[column]);
      biases[column] = static_cast<float>(linear.biases[column]);
    }
    cells = arena_.make<int8_t>(linear.depth * columns);
    return {cells, scales, biases, linear.depth, columns};
  }

  // A head's queries share one scale, as do its keys. Each column of the values has its own.
  Layer attention(const std::string& name, int width) {
    const int heads = width / kHeadWidth;
    if (size(name + "distance", 0) != heads) throw Unsupported("a head is not 32 wide");
    Linear qkv = linear(name + "qkv", width, 3 * width, step(name + "qkv"), 128);
    const auto shorten = [&](int first, int count) {
      const auto limits = qkv.limits.begin() + first;
      const double short_step = *std::max_element(limits, limits + count) / kLargestShort;
      for (int index = 0; index < count; ++index) qkv.rescale(first + index, 1 / short_step);
      return short_step;
    };
    float *logit_scales = arena_.make<float>(heads), *context_scales = arena_.make<float>(width);
    for (int head = 0; head < heads; ++head) {
      const double query_step = shorten(head * kHeadWidth, kHeadWidth);
      const double key_step = shorten(width + head * kHeadWidth, kHeadWidth);
      logit_scales[head] =
          static_cast<float>(query_step * key_step * kLog2E / std::sqrt(kHeadWidth));
    }
    const double context_step = step(name + "mix");
    for (int column = 0; column < width; ++column) {
      context_scales[column] = static_cast<float>(shorten(2 * width + column, 1) / context_step);
    }
    Layer result{};
    result.qkv = dense(qkv);
    result.logit_scales = logit_scales;
    result.distances = distances(name + "distance", heads, -1, kLog2E);
    result.context_scales = context_scales;
    return result;
  }

  const StoredWeights& stored_;
  Arena& arena_;
};

std::string layer_name(int index) { return "layers." + std::to_string(index) + "."; }

}  // namespace

Weights::Weights(const StoredWeights& stored, int lanes) {
  Packer packer(stored, arena_);
  const int width = network.width = packer.size("pieces.rows", 1);
  const int hidden = packer.size("layers.0.up.matrix", 1, kWidestFeedForward);
  if (width % kPanel || hidden % kPanel) throw Unsupported("a width is no multiple of 64");
  network.feed_forward = hidden;
  vocabulary = packer.size("pieces.rows", 0, INT32_MAX);
  shapes = packer.size("shapes.weight", 0);
  network.pieces = packer.whole_numbers("pieces.rows", vocabulary, width);
  network.piece_scales = packer.floats("pieces.scales", vocabulary);
  network.shapes = packer.floats("shapes.weight", shapes * width);
  network.positions = packer.floats("positions.weight", kLongestWindow * width);
  network.norm = packer.norm("norm", width, "layers.0.qkv");

  for (std::string reader; reader != "scores"; ++network.depth) {
    reader = layer_name(network.depth + 1) + "qkv";
    if (!packer.has(reader + ".matrix")) reader = "scores";
    layers_.push_back(packer.layer(layer_name(network.depth), width, hidden, reader, lanes));
  }
  network.layers = layers_.data();

  const double step = packer.step("scores");  // the heads all read the same bytes
  columns = packer.size("scores.matrix", 1);
  network.scores = packer.dense(packer.linear("scores", width, columns, step, 128));
  pointer_heads = packer.size("distance", 0, kWidest / kHeadWidth);
  Linear query = packer.linear("query", width, pointer_heads * kHeadWidth, step, 128);
  for (int column = 0; column < query.columns; ++column) {
    query.rescale(column, 1 / std::sqrt(kHeadWidth));
  }
  network.query = packer.dense(query);
  network.key = packer.dense(packer.linear("key", width, query.columns, step, 128));
  network.distances = packer.distances("distance", pointer_heads, 1, 1);
  network.rotations = packer.rotations();
}

}  // namespace ielm::encoder
