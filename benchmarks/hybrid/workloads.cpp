#include "workloads.hpp"

#include "../programs/programs.hpp"

#include <asterism/asterism.hpp>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <stdexcept>

namespace ast = asterism;

namespace benchmark {
namespace {

ASTERISM_FUNCTION(float, same, (float x), { return x; });
ASTERISM_FUNCTION(float, saxpy, (float x, float y, float a), { return a * y + x; });
ASTERISM_FUNCTION(float, five_point, (ast::Region2D<float> r),
                  { return 0.5f * r(0, 0) + 0.125f * (r(-1, 0) + r(0, -1) + r(0, 1) + r(1, 0)); });

ASTERISM_FUNCTION(float, escape_time, (ast::Index2D at, float left, float top, float across, float down, int limit), {
  const float cx = left + (float)at.col * across;
  const float cy = top + (float)at.row * down;
  float x = 0;
  float y = 0;
  int step = 0;
  for (; step < limit && x * x + y * y < 4; ++step) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  return (float)step;
});

// Along x, on a body from all bodies. Each is three coordinates and a mass.
ASTERISM_FUNCTION(float, attraction, (size_t body, ast::Vec<float> all), {
  float force = 0;
  for (size_t other = 0; other < all.size; other += 4) {
    const float dx = all(other) - all(4 * body);
    const float dy = all(other + 1) - all(4 * body + 1);
    const float dz = all(other + 2) - all(4 * body + 2);
    const float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 1);
    force += all(other + 3) * dx * inverse * inverse * inverse;
  }
  return force;
});

constexpr std::size_t checked_elements = 257;

// Small wholes or halves that sum to 0 over each period, so that sums are exact in any order.
float wave(std::size_t index, std::size_t period) {
  return static_cast<float>(index % period) - static_cast<float>(period - 1) / 2;
}

template <class Container>
Container waves(Container container, std::size_t period) {
  const auto host = container.write();
  for (std::size_t index = 0; index < std::min(period, host.size()); ++index) host[index] = wave(index, period);
  for (std::size_t done = period; done < host.size(); done *= 2)
    std::copy_n(host.begin(), std::min(done, host.size() - done), host.begin() + done);
  return container;
}

std::vector<std::size_t> places_to_check(std::size_t size) {
  std::vector<std::size_t> places(checked_elements);
  for (std::size_t index = 0; index < checked_elements; ++index)
    places[index] = (size - 1) * index / (checked_elements - 1);
  return places;
}

// x is an input, and y the output or a second input.
template <class Container>
class OnTwo : public Workload {
public:
  OnTwo(Container x, Container y, bool reads_y, std::size_t period = 7)
      : x_(waves(std::move(x), period)), y_(waves(std::move(y), 5)), reads_y_(reads_y) {}

  void touch_inputs() override {
    static_cast<void>(x_.write());
    if (reads_y_) static_cast<void>(y_.write());
  }
  void read_result() override { static_cast<void>(y_.read()); }
  void move_inputs_to(ast::Device kind) override {
    for (Container* container : {&x_, &y_}) ast::Map(same).on(kind)(*container, *container);
  }
  void pin() override {
    x_.pin();
    y_.pin();
  }

protected:
  [[nodiscard]] auto shared(const auto& skeleton) const { return split ? skeleton.split(*split) : skeleton; }

  // How many of the checked results are not as expected.
  [[nodiscard]] std::size_t misses(const auto& expected, float tolerance = 0) const {
    const auto result = y_.read();
    return static_cast<std::size_t>(std::ranges::count_if(places_to_check(y_.size()), [&](std::size_t index) {
      return !(std::abs(result[index] - expected(index)) <= tolerance);
    }));
  }

  Container x_, y_;
  bool reads_y_;
};

using OnVectors = OnTwo<ast::Vector<float>>;
using OnMatrices = OnTwo<ast::Matrix<float>>;

ast::Vector<float> vector_of(std::size_t size) { return ast::Vector<float>(size); }

ast::Matrix<float> square_of(std::size_t size) {
  const std::size_t rows = std::size_t{1} << std::bit_width(size - 1) / 2;
  return {rows, size / rows};
}

struct Saxpy : OnVectors {
  // With an even period no x is 0, under which y would dwindle into slow subnormal numbers.
  explicit Saxpy(std::size_t size) : OnVectors(vector_of(size), vector_of(size), true, 6) {}
  void call() override { shared(ast::Map(saxpy))(y_, x_, y_, 0.5f); }
  // Repeated calls bring y to 2 x, where a call that did nothing would pass.
  bool call_is_right() override {
    {
      const auto y = y_.write();
      for (const std::size_t index : places_to_check(y.size())) y[index] = 100;
    }
    call();
    return misses([](std::size_t index) { return 50 + wave(index, 6); }) == 0;
  }
};

struct Dot : OnVectors {
  explicit Dot(std::size_t size) : OnVectors(vector_of(size), vector_of(size), true) {}
  void call() override { value = shared(ast::MapReduce(std::multiplies<>{}, std::plus<>{}))(x_, y_); }
  void read_result() override {}
  bool call_is_right() override {
    float expected = 0;
    for (std::size_t index = 0; index < x_.size() % 35; ++index) expected += wave(index, 7) * wave(index, 5);
    call();
    return value == expected;
  }

  float value = 0;
};

struct Scan : OnVectors {
  explicit Scan(std::size_t size) : OnVectors(vector_of(size), vector_of(size), false) {}
  void call() override { shared(ast::Scan(std::plus<>{}))(y_, x_); }
  bool call_is_right() override {
    call();
    const auto expected = [](std::size_t index) {
      float sum = 0;
      for (std::size_t term = 0; term <= index % 7; ++term) sum += wave(term, 7);
      return sum;
    };
    return misses(expected) == 0;
  }
};

struct Stencil : OnMatrices {
  explicit Stencil(std::size_t size) : OnMatrices(square_of(size), square_of(size), false) {}
  void call() override { step(); }
  void step() { shared(ast::MapOverlap(five_point).radius(1, 1))(y_, x_); }
  bool call_is_right() override {
    step();
    const auto x = x_.read();
    const std::size_t rows = x_.rows();
    const std::size_t cols = x_.cols();
    const auto expected = [&](std::size_t index) {
      const std::size_t i = index / cols;
      const std::size_t j = index % cols;
      return 0.5f * x(i, j) + 0.125f * (x(i - (i > 0 ? 1 : 0), j) + x(i, j - (j > 0 ? 1 : 0)) +
                                        x(i, std::min(j + 1, cols - 1)) + x(std::min(i + 1, rows - 1), j));
    };
    return misses(expected, 1e-6f) == 0;
  }
};

struct Heat : Stencil {
  using Stencil::Stencil;
  void call() override {
    for (int count = 0; count < 200; ++count) {
      if (count > 0) swap(x_, y_);
      step();
    }
  }
};

// The set lies in the rows between `top` + 1.2 and `top` - 1.2, which are by far the costliest.
struct Mandelbrot : OnMatrices {
  Mandelbrot(std::size_t size, float rows_height, int step_limit)
      : OnMatrices({}, square_of(size), false), across(2.5f / static_cast<float>(y_.cols())),
        down(rows_height / static_cast<float>(y_.rows())), top(-rows_height / 2), limit(step_limit) {}
  void call() override { draw(); }
  void draw() { shared(ast::Map(escape_time))(y_, ast::indices(y_.rows(), y_.cols()), -2.f, top, across, down, limit); }
  // Devices round differently, which changes a few points on the set's edge.
  bool call_is_right() override {
    draw();
    return misses([&](std::size_t index) {
             return escape_time({index / y_.cols(), index % y_.cols()}, -2.f, top, across, down, limit);
           }) < checked_elements / 50;
  }

  float across, down, top;
  int limit;
};

// The set fills a fifth of the rows, and moves from the first of them to the last.
struct Frames : Mandelbrot {
  explicit Frames(std::size_t size) : Mandelbrot(size, 10, 2000) {}
  void call() override {
    for (int frame = 0; frame < 16; ++frame) {
      top = -1 - 8 * static_cast<float>(frame) / 15;
      draw();
      read_result();
    }
  }
};

struct NBody : OnVectors {
  explicit NBody(std::size_t size) : OnVectors(vector_of(4 * size), vector_of(size), false) {}
  void call() override { shared(ast::Map(attraction))(y_, ast::indices(y_.size()), ast::whole(x_)); }
  bool call_is_right() override {
    call();
    const auto x = x_.read();
    const auto expected = [&](std::size_t body) { return attraction(body, {x.data(), x.size()}); };
    return misses(expected, 1e-4f * static_cast<float>(y_.size())) == 0;
  }
};

// Its containers are its jobs' own.
class Jobs : public Workload {
public:
  Jobs(std::size_t largest_side, bool in_a_farm)
      : jobs_(uneven_jobs(largest_side)), results_(jobs_.size()), in_a_farm_(in_a_farm) {}

  void call() override {
    if (in_a_farm_) results_ = ast::Farm(run_with_skeletons)(jobs_);
    else std::ranges::transform(jobs_, results_.begin(), run_with_skeletons);
  }
  bool call_is_right() override {
    call();
    return are_right(jobs_, results_);
  }

private:
  std::vector<FarmJob> jobs_;
  std::vector<float> results_;
  bool in_a_farm_;
};

} // namespace

std::unique_ptr<Workload> make_workload(const std::string& name, std::size_t size) {
  if (name == "saxpy") return std::make_unique<Saxpy>(size);
  if (name == "dot") return std::make_unique<Dot>(size);
  if (name == "scan") return std::make_unique<Scan>(size);
  if (name == "stencil") return std::make_unique<Stencil>(size);
  if (name == "heat") return std::make_unique<Heat>(size);
  if (name == "mandelbrot") return std::make_unique<Mandelbrot>(size, 2.4f, 64);
  if (name == "frames") return std::make_unique<Frames>(size);
  if (name == "nbody") return std::make_unique<NBody>(size);
  if (name == "farm" || name == "jobs") return std::make_unique<Jobs>(size, name == "farm");
  throw std::runtime_error("there is no workload named " + name);
}

double bus_bandwidth() {
  double best = 0;
#ifdef __CUDACC__
  constexpr std::size_t bytes = std::size_t{256} << 20;
  void* host = nullptr;
  void* device = nullptr;
  const bool has_memory = cudaMallocHost(&host, bytes) == cudaSuccess && cudaMalloc(&device, bytes) == cudaSuccess;
  for (int trial = 0; has_memory && trial < 8; ++trial) {
    const auto began = std::chrono::steady_clock::now();
    if (cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice) != cudaSuccess) break;
    best = std::max(best, bytes / std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  }
  cudaFree(device);
  cudaFreeHost(host);
#endif
  return best;
}

} // namespace benchmark
